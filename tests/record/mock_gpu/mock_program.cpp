// `record_mock_program NAME` makes the callbacks that a CUDA program would cause, in the order seen on a real GPU.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "tests/record/mock_gpu/mock_driver.h"

namespace mock {
namespace {

int deviceMemory[256];
auto* const kStream = reinterpret_cast<cudaStream_t>(0x5000);

template <class Parameters>
void callWith(std::string_view function, Parameters parameters, const std::function<void()>& work = {},
              int status = 0) {
  call(function, &parameters, work, status);
}

void allocate(void* memory = deviceMemory) {
  void* block = nullptr;
  std::size_t pitch = 0;
  callWith("cudaMallocPitch_v3020", cudaMallocPitch_v3020_params{&block, &pitch, 8, 2}, [&] {
    callWith("cuMemAlloc_v2", cuMemAlloc_v2_params{});
    block = memory;
    pitch = 512;
  });
}

void launch(cudaStream_t stream) {
  const auto kernel = std::make_unique<Kernel>(Kernel{"scale", {8, 2}});
  int* block = deviceMemory;
  short factor = 3;
  void* arguments[] = {static_cast<void*>(&block), &factor};
  const auto* stub = reinterpret_cast<const void*>(&launch);
  callWith("cudaLaunchKernel_v7000", cudaLaunchKernel_v7000_params{stub, {4}, {32, 2}, arguments, 0, stream}, [&] {
    callWith("cuLaunchKernel",
             cuLaunchKernel_params{.f = reinterpret_cast<CUfunction>(kernel.get()), .kernelParams = arguments});
  });
}

void copies() {
  int rows[2][2] = {{1, 2}, {3, 4}};
  callWith("cudaMemcpy2DAsync_ptsz_v7000",
           cudaMemcpy2DAsync_v3020_params{deviceMemory, 512, rows, 8, 8, 2, cudaMemcpyHostToDevice, nullptr},
           [] { deviceMemory[128] = 3; });
  callWith("cudaMemcpy_v3020", cudaMemcpy_v3020_params{rows, nullptr, 8, cudaMemcpyDeviceToHost}, {},
           cudaErrorInvalidValue);
  call("cudaSetDevice_v3020", nullptr);
  call("cudaSetDevice_v3020", nullptr, {}, cudaErrorInvalidDevice);
}

void slowKernels() {
  launch(kStream);
  driver.busy = true;
  launch(kStream);
  launch(kStream);
  callWith("cudaStreamQuery_v3020", cudaStreamQuery_v3020_params{kStream}, {}, cudaErrorNotReady);
  call("cudaDeviceSynchronize_v3020", nullptr, [] {
    deviceMemory[0] = 7;
    driver.busy = false;
  });
}

void graph() {
  callWith("cudaStreamBeginCapture_v10000", cudaStreamBeginCapture_v10000_params{kStream},
           [] { driver.capturing = true; });
  launch(kStream);
  allocate();
  callWith("cudaStreamEndCapture_v10000", cudaStreamEndCapture_v10000_params{kStream},
           [] { driver.capturing = false; });
  callWith("cudaGraphLaunch_v10000", cudaGraphLaunch_v10000_params{nullptr, kStream});
}

void graphNodes() {
  const auto kernel = std::make_unique<Kernel>(Kernel{"scale", {8}});
  int* block = deviceMemory;
  void* arguments[] = {static_cast<void*>(&block)};
  int result[2] = {};
  const auto address = reinterpret_cast<CUdeviceptr>(block);
  const CUDA_KERNEL_NODE_PARAMS launch{
      .func = reinterpret_cast<CUfunction>(kernel.get()), .gridDimX = 3, .kernelParams = arguments};
  const CUDA_MEMSET_NODE_PARAMS fill{.dst = address, .value = 0x0101, .elementSize = 2, .width = 4, .height = 1};
  const CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = address,
                           .dstMemoryType = CU_MEMORYTYPE_HOST,
                           .dstHost = result,
                           .WidthInBytes = 8,
                           .Height = 1,
                           .Depth = 1};
  std::vector<Node> nodes{{CU_GRAPH_NODE_TYPE_MEM_FREE, &address},
                          {CU_GRAPH_NODE_TYPE_MEMCPY, &copy},
                          {CU_GRAPH_NODE_TYPE_KERNEL, &launch},
                          {CU_GRAPH_NODE_TYPE_MEMSET, &fill}};
  for (std::size_t place = 0; place + 1 < nodes.size(); ++place) nodes[place].after = &nodes[place + 1];
  auto* runnable = reinterpret_cast<cudaGraphExec_t>(&nodes);
  callWith("cudaGraphInstantiate_v12000",
           cudaGraphInstantiate_v12000_params{&runnable, reinterpret_cast<cudaGraph_t>(&nodes)});
  for (int pass = 1; pass <= 64; ++pass) {
    if (pass == 64) callWith("cudaGraphExecKernelNodeSetParams_v10010", runnable);
    callWith("cudaGraphLaunch_v10000", cudaGraphLaunch_v10000_params{runnable, kStream});
  }
}

void array() {
  auto* image = reinterpret_cast<cudaArray_t>(0x7000);
  const cudaChannelFormatDesc format{16, 16, 0, 0, cudaChannelFormatKindSigned};
  const int texels[2][2] = {};
  callWith("cudaMallocArray_v3020", cudaMallocArray_v3020_params{&image, &format, 5, 4});
  callWith("cudaMemcpy2DToArray_v3020",
           cudaMemcpy2DToArray_v3020_params{image, 4, 1, texels, 8, 8, 2, cudaMemcpyHostToDevice});
  callWith("cudaFreeArray_v3020", cudaFreeArray_v3020_params{image});
}

void twoDevices() {
  CUcontext first = std::exchange(driver.context, reinterpret_cast<CUcontext>(0x9000));
  static int otherMemory[256];
  allocate(otherMemory);
  call("cudaDeviceReset_v3020", nullptr);
  driver.context = first;
  call("cudaDeviceReset_v3020", nullptr);
}

void library() {
  const float factor = 1;
  auto* block = reinterpret_cast<float*>(deviceMemory);
  cublasSgemm_v2(nullptr, 0, 1, 2, 3, 4, &factor, block + 100, 5, block + 200, 6, &factor, block, 7);
  std::printf("status=%d", cublasSgemm_v2(nullptr, 0, 0, -1, 0, 0, &factor, block, 1, block, 1, &factor, block, 1));
}

}  // namespace
}  // namespace mock

int main(int /*count*/, char** arguments) {
  using namespace mock;
  const std::map<std::string, void (*)()> scenarios{
      {"copies", copies}, {"slowKernels", slowKernels}, {"graph", graph},    {"graphNodes", graphNodes},
      {"array", array},   {"twoDevices", twoDevices},   {"library", library}};
  driver.cuptiIsTaken = std::string_view(arguments[1]) == "taken";
  if (std::string_view(arguments[1]) == "oldDriver") driver.version = 12020;
  reinterpret_cast<int (*)()>(dlsym(dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW), "InitializeInjection"))();
  std::printf("block=%lu\n", reinterpret_cast<std::uintptr_t>(deviceMemory));
  allocate();
  scenarios.at(arguments[1])();
  return driver.disturbances;
}
