// What the emulated device does where a GPU has a choice, or where it differs. The .txt beside it states that.
// Run with 64 MiB of device memory and a pitch alignment of 64.
#include <cublas_v2.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include <thread>

#include "facts.h"

__global__ void store(int* p, int value) { *p = value; }

static void heldBack() {
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  fact("a kernel on managed memory, before and after the wait", [] {
    int* p = managed<int>(1);
    store<<<1, 1>>>(p, 1), printf(" %d", *p);
    cudaDeviceSynchronize(), printf(" %d", *p);
  });
  fact("a download, after waiting for another stream, a poll, and a second poll", [&] {
    int *onDevice = device<int>(1), *p = pinned<int>(1);
    store<<<1, 1, 0, first>>>(onDevice, 2);
    cudaMemcpyAsync(p, onDevice, 4, cudaMemcpyDeviceToHost, first);
    cudaStreamSynchronize(second), printf(" %d", *p);
    say(cudaStreamQuery(first)), printf(" %d", *p);
    say(cudaStreamQuery(first)), printf(" %d", *p);
  });
  fact("work after an event stays pending when the event is waited for", [&] {
    int *early = pinned<int>(1), *late = pinned<int>(1);
    cudaEvent_t between;
    cudaEventCreate(&between);
    store<<<1, 1, 0, first>>>(early, 3), cudaEventRecord(between, first), store<<<1, 1, 0, first>>>(late, 4);
    cudaEventSynchronize(between), printf(" %d %d", *early, *late);
    cudaDeviceSynchronize();
  });
  fact("another thread's own default stream is not waited for", [] {
    int* p = managed<int>(1);
    std::thread([p] { store<<<1, 1, 0, cudaStreamPerThread>>>(p, 5); }).join();
    cudaStreamSynchronize(cudaStreamPerThread), printf(" %d", *p);
    cudaStreamSynchronize(cudaStreamLegacy), printf(" %d", *p);
  });
  fact("more launches than the queue holds", [] {
    int* p = managed<int>(1);
    for (int i = 1; i <= 3000; ++i) store<<<1, 1>>>(p, i);
    cudaDeviceSynchronize(), printf(" %d", *p);
  });
}

static void compositions() {
  fact("a library call captured as a child graph, between a memset and a copy", [] {
    const float values[] = {1, 2, 3, 4}, one = 1;
    float *a = device<float>(4), *square = device<float>(4), *result = pinned<float>(4);
    cudaMemcpy(a, values, sizeof values, cudaMemcpyHostToDevice);
    cublasHandle_t blas;
    cudaStream_t stream;
    cudaGraph_t parent, child;
    cublasCreate(&blas), cudaStreamCreate(&stream), cublasSetStream(blas, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, CUDA_R_32F, 2, a, CUDA_R_32F, 2, &one, square,
                 CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    cudaStreamEndCapture(stream, &child);

    const cudaMemsetParams clear{square, 0, 0, 1, sizeof values, 1};
    cudaGraphNode_t first, second, third;
    cudaGraphExec_t runnable;
    cudaGraphCreate(&parent, 0);
    cudaGraphAddMemsetNode(&first, parent, nullptr, 0, &clear);
    cudaGraphAddChildGraphNode(&second, parent, &first, 1, child), cudaGraphDestroy(child);
    cudaGraphAddMemcpyNode1D(&third, parent, &second, 1, result, square, sizeof values, cudaMemcpyDeviceToHost);
    cudaGraphInstantiate(&runnable, parent);
    cudaGraphLaunch(runnable, stream), cudaGraphLaunch(runnable, stream), cudaStreamSynchronize(stream);
    for (int i = 0; i < 4; ++i) printf(" %g", result[i]);
  });
  fact("a library call that overruns its block leaves the next one alone", [] {
    const float two = 2;
    float *first = device<float>(128), *next = device<float>(128);
    cudaMemcpy(next, &two, sizeof two, cudaMemcpyHostToDevice);
    cublasHandle_t blas;
    cublasCreate(&blas), cublasSscal(blas, next - first + 1, &two, first, 1);
    printf(" %g", fetch(next));
  });
}

static void description() {
  fact("the runtime is the headers' version", [] {
    int version = 0;
    cudaRuntimeGetVersion(&version), printf(" %d", version == CUDART_VERSION);
  });
  fact("the device", [] {
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf(" %s %d.%d %zu", p.name, p.major, p.minor, p.totalGlobalMem >> 20);
  });
  fact("48 MiB twice, then once more after freeing", [] {
    void *first, *second;
    say(cudaMalloc(&first, 48 << 20)), say(cudaMalloc(&second, 48 << 20));
    cudaFree(first), say(cudaMalloc(&second, 48 << 20)), cudaFree(second);
  });
  fact("pitch for a width of 180", [] {
    void* p;
    size_t pitch;
    cudaMallocPitch(&p, &pitch, 180, 2), printf(" %zu", pitch);
  });
}

int main() {
  nvtxRangePushA("facts"), cudaProfilerStart();
  heldBack();
  compositions();
  description();
  nvtxRangePop();
}
