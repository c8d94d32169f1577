// `interfaces NAME` uses one of CUDA's wider interfaces correctly, and `interfaces NAME MISTAKE` makes a mistake in it.
#include <cublas_v2.h>
#include <cuda.h>
#include <cusolverDn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

constexpr int kCount = 16;
constexpr size_t kBytes = kCount * sizeof(float);

static std::string mistake;

__global__ void add(float* values, float amount) { values[threadIdx.x] += amount; }

static float* filled(float value) {
  const std::vector<float> values(kCount, value);
  float* block = nullptr;
  cudaMalloc(&block, kBytes);
  cudaMemcpy(block, values.data(), kBytes, cudaMemcpyHostToDevice);
  return block;
}

static float lastOfAndFree(float* block) {
  float values[kCount] = {};
  cudaMemcpy(values, block, kBytes, cudaMemcpyDeviceToHost);
  cudaFree(block);
  return values[kCount - 1];
}

static cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

static bool graph() {
  cudaStream_t stream = newStream();
  float* block = filled(0);
  float* pinned = nullptr;
  float* scratch = nullptr;
  cudaMallocHost(&pinned, kBytes);
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&scratch, kBytes, stream);
  cudaMemsetAsync(scratch, 0, kBytes, stream);
  add<<<1, kCount, 0, stream>>>(scratch, 1);
  add<<<1, kCount, 0, stream>>>(block, 2);
  cudaLaunchHostFunc(stream, [](void* values) { *static_cast<float*>(values) = -1; }, pinned);
  cudaMemcpyAsync(pinned, block, kBytes, cudaMemcpyDeviceToHost, stream);
  cudaFreeAsync(scratch, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  float last = 0;
  for (int pass = 0; pass < 50; ++pass) {
    cudaGraphLaunch(runnable, stream);
    if (mistake != "early") cudaStreamSynchronize(stream);
    last = pinned[0];
  }
  cudaStreamSynchronize(stream);
  cudaFree(block);
  if (mistake == "freed") cudaGraphLaunch(runnable, stream), cudaStreamSynchronize(stream);
  cudaFreeHost(pinned);
  return last == 100;
}

static bool pool() {
  cudaStream_t stream = newStream();
  const cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice}};
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &properties);
  float* block = nullptr;
  std::vector<float> values(2 * kCount, 3);
  cudaMallocFromPoolAsync(&block, kBytes, pool, stream);
  cudaMemcpyAsync(block, values.data(), mistake == "long" ? 2 * kBytes : kBytes, cudaMemcpyHostToDevice, stream);
  add<<<1, kCount, 0, stream>>>(block, 1);
  if (mistake == "freed") cudaFreeAsync(block, stream);
  cudaMemcpyAsync(values.data(), block, kBytes, cudaMemcpyDeviceToHost, stream);
  if (mistake != "freed") cudaFreeAsync(block, stream);
  cudaStreamSynchronize(stream);
  return values[0] == 4;
}

static bool array() {
  const auto format = cudaCreateChannelDesc<float>();
  cudaArray_t image;
  cudaMallocArray(&image, &format, 4, 4);
  std::vector<float> texels(mistake == "short" ? 8 : 16, 5);
  cudaMemcpy2DToArray(image, 0, 0, texels.data(), 16, 16, 4, cudaMemcpyHostToDevice);
  float corner[2][2] = {};
  cudaMemcpy3DParms copy{.srcArray = image,
                         .srcPos = {1, 0, 0},
                         .dstPtr = {corner, 8, 8, 2},
                         .extent = {2, 2, 1},
                         .kind = cudaMemcpyDeviceToHost};
  cudaMemcpy3D(&copy);
  cudaFreeArray(image);
  return corner[1][1] == 5;
}

static bool driver() {
  cudaFree(nullptr);
  CUdeviceptr block = 0;
  size_t pitch = 0;
  cuMemAllocPitch(&block, &pitch, 16, 4, 4);
  cuMemsetD2D32(block, pitch, 0x40e00000, 4, mistake == "long" ? 5 : 4);
  float rows[4][4] = {};
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = block,
                           .srcPitch = pitch,
                           .dstMemoryType = CU_MEMORYTYPE_HOST,
                           .dstHost = rows,
                           .dstPitch = 16,
                           .WidthInBytes = 16,
                           .Height = 4};
  cuMemcpy2D(&copy);
  cuMemFree(block);
  if (mistake == "twice") cuMemFree(block);
  return rows[3][3] == 7;
}

/// As with two devices, the end of one context leaves the other's blocks alone.
static bool contexts() {
  float* kept = filled(6);
  CUcontext other;
#if CUDA_VERSION >= 13000
  cuCtxCreate(&other, nullptr, 0, 0);
#else
  cuCtxCreate(&other, 0, 0);
#endif
  cudaMemcpy(filled(1), kept, kBytes, cudaMemcpyDeviceToDevice);
  cuCtxDestroy(other);
  cudaSetDevice(0);
  return lastOfAndFree(kept) == 6;
}

static bool streams() {
  cudaStream_t first = newStream();
  cudaStream_t second = newStream();
  float* block = filled(1);
  float* copy = filled(1);
  cudaEvent_t cleared;
  cudaEventCreate(&cleared);
  cudaDeviceSynchronize();
  cudaMemsetAsync(block, 0, kBytes, first);
  cudaEventRecord(cleared, first);
  if (mistake != "race") cudaStreamWaitEvent(second, cleared);
  cudaMemcpyAsync(copy, block, kBytes, cudaMemcpyDeviceToDevice, second);
  cudaDeviceSynchronize();
  cudaFree(block);
  return lastOfAndFree(copy) == 0;
}

static bool blas() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const float one = 1;
  const float zero = 0;
  std::vector<float> onHost(kCount, 2);
  float* a = filled(2);
  float* b = filled(3);
  float* c = nullptr;
  cudaMalloc(&c, mistake == "short" ? kBytes / 2 : kBytes);
  if (mistake == "freed") cudaFree(b);
  float* first = mistake == "host" ? onHost.data() : a;
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 4, 4, 4, &one, first, 4, b, 4, &zero, c, 4);
  cudaDeviceSynchronize();
  float sum = 0;
  cublasSdot(handle, kCount, c, 1, a, 1, &sum);
  // Of this routine only the kernels are seen.
  first = mistake == "unknown-host" ? onHost.data() : c;
  cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, &one, first, 4, &zero, a, 4, a, 4);
  cudaDeviceSynchronize();
  cublasDestroy(handle);
  if (mistake != "freed") cudaFree(b);
  cudaFree(c);
  return lastOfAndFree(a) == 24 && sum == 768;
}

static bool solver() {
  cusolverDnHandle_t handle;
  cusolverDnCreate(&handle);
  float* matrix = filled(1);
  float* values = nullptr;
  float* work = nullptr;
  int* info = nullptr;
  int size = 0;
  cudaMalloc(&values, (mistake == "short" ? 3 : 4) * sizeof(float));
  cudaMalloc(&info, sizeof *info);
  cusolverDnSsyevd_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, 4, matrix, 4, values, &size);
  cudaMalloc(&work, size * sizeof(float));
  cusolverDnSsyevd(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, 4, matrix, 4, values, work, size, info);
  float sorted[3] = {};
  cudaMemcpy(sorted, values, sizeof sorted, cudaMemcpyDeviceToHost);
  for (void* block : std::vector<void*>{matrix, values, work, info}) cudaFree(block);
  cusolverDnDestroy(handle);
  return std::abs(sorted[2]) < 1e-3;
}

/// A child, forked before CUDA starts, fills a block of its parent's.
static bool sharing() {
  int ends[2];
  cudaIpcMemHandle_t handle;
  float* block = nullptr;
  if (pipe(ends) != 0) return false;
  if (fork() == 0) {
    const std::vector<float> values(kCount, 8);
    if (read(ends[0], &handle, sizeof handle) < 0) exit(1);
    cudaIpcOpenMemHandle(reinterpret_cast<void**>(&block), handle, cudaIpcMemLazyEnablePeerAccess);
    cudaMemcpy(block, values.data(), kBytes, cudaMemcpyHostToDevice);
    add<<<1, kCount>>>(block, 1);
    cudaDeviceSynchronize();
    exit(cudaIpcCloseMemHandle(block));
  }
  cudaMalloc(&block, kBytes);
  cudaIpcGetMemHandle(&handle, block);
  if (write(ends[1], &handle, sizeof handle) < 0) return false;
  wait(nullptr);
  if (mistake == "late-fork" && fork() == 0) cudaMemset(block, 0, kBytes), _exit(1);
  wait(nullptr);
  return lastOfAndFree(block) == 9;
}

int main(int count, char** words) {
  const std::map<std::string, bool (*)()> uses{{"graph", graph},   {"pool", pool},         {"array", array},
                                               {"driver", driver}, {"contexts", contexts}, {"streams", streams},
                                               {"blas", blas},     {"solver", solver},     {"sharing", sharing}};
  mistake = count > 2 ? words[2] : "";
  return uses.at(words[1])() ? 0 : 1;
}
