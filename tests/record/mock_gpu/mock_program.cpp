// `record_mock_program NAME` makes the callbacks that a CUDA program would cause, in the order seen on a real GPU.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>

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

void allocate() {
  void* block = nullptr;
  std::size_t pitch = 0;
  callWith("cudaMallocPitch_v3020", cudaMallocPitch_v3020_params{&block, &pitch, 8, 2}, [&] {
    callWith("cuMemAlloc_v2", cuMemAlloc_v2_params{});
    block = deviceMemory;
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

}  // namespace
}  // namespace mock

int main(int /*count*/, char** arguments) {
  using namespace mock;
  const std::map<std::string, void (*)()> scenarios{{"copies", copies}, {"slowKernels", slowKernels}, {"graph", graph}};
  driver.cuptiIsTaken = !scenarios.contains(arguments[1]);
  reinterpret_cast<int (*)()>(dlsym(dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW), "InitializeInjection"))();
  std::printf("block=%lu\n", reinterpret_cast<std::uintptr_t>(deviceMemory));
  allocate();
  scenarios.at(arguments[1])();
  return driver.disturbances;
}
