// Streams, events, errors, launches and graphs.
#include <cuda_profiler_api.h>

#include <atomic>
#include <cassert>
#include <thread>

#include "facts.h"

__device__ int counter = 7;
__global__ void store(int* p, int value) { *p = value; }
__global__ void addDigit(int* p, int digit) { *p = *p * 10 + digit; }
__global__ void greet(int n) { printf(" device%d", n); }
__global__ void insist(int n) { assert(n == 1); }
__global__ void giveUp() { __trap(); }
__global__ void nothing() {}
__global__ void linger() {
  for (int i = 0; i < 20; ++i) __nanosleep(1000000);
}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void tiled(int* p) {
  __shared__ int tile[1000];
  tile[threadIdx.x] = 1;
  *p = tile[threadIdx.x];
}

static cudaStream_t stream(unsigned flags = 0) {
  cudaStream_t made = nullptr;
  cudaStreamCreateWithFlags(&made, flags);
  return made;
}

static cudaEvent_t event(unsigned flags = 0) {
  cudaEvent_t made = nullptr;
  cudaEventCreateWithFlags(&made, flags);
  return made;
}

static void launched() {
  say(cudaGetLastError());
  say(cudaDeviceSynchronize());
}

static void spoiledContexts() {
  isolatedFact("after a fault: sync, last, last, free, launch, stream, device, count, properties, info", [] {
    int* p = device<int>(1);
    store<<<1, 1>>>(nullptr, 1);
    say(cudaDeviceSynchronize());
    say(cudaGetLastError());
    say(cudaGetLastError());
    say(cudaFree(p));
    cudaGetLastError();
    nothing<<<1, 1>>>();
    say(cudaGetLastError());
    cudaStream_t s;
    say(cudaStreamCreate(&s));
    int n;
    say(cudaGetDevice(&n));
    say(cudaGetDeviceCount(&n));
    cudaDeviceProp properties;
    say(cudaGetDeviceProperties(&properties, 0));
    size_t available, total;
    say(cudaMemGetInfo(&available, &total));
  });
  isolatedFact("a copy after a fault, and what it left", [] {
    int* p = device<int>(1);
    int value = 5;
    store<<<1, 1>>>(nullptr, 1);
    say(cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost));
    printf(" %d", value);
  });
  isolatedFact("failed assertion", [] { insist<<<1, 1>>>(0), launched(); });
  isolatedFact("trap", [] { giveUp<<<1, 1>>>(), launched(); });
  isolatedFact("printf with no wait before exit", [] { greet<<<1, 1>>>(1); });
  isolatedFact("reset: print, old block, symbol, last error", [] {
    int* p = device<int>(1);
    int value = 1;
    cudaMemcpyToSymbol(counter, &value, 4);
    cudaFree(&value);
    greet<<<1, 1>>>(1);
    say(cudaDeviceReset());
    say(cudaGetLastError());
    say(cudaFree(p));
    cudaMemcpyFromSymbol(&value, counter, 4);
    printf(" %d", value);
  });
  isolatedFact("a child of a process that has used CUDA", [] {
    device(8);
    void* p;
    if (fork() == 0) say(cudaMalloc(&p, 8)), fflush(stdout), _exit(0);
    wait(nullptr);
  });
}

static void ordering() {
  fact("printf appears at a sync, a copy and a free", [] {
    int* p = device<int>(1);
    greet<<<1, 1>>>(1), printf(" host1"), cudaDeviceSynchronize();
    greet<<<1, 1>>>(2), printf(" host2"), fetch(p);
    greet<<<1, 1>>>(3), printf(" host3"), cudaFree(p);
    greet<<<1, 1>>>(4), printf(" host4"), cudaStreamSynchronize(nullptr);
    cudaEvent_t e = event();
    greet<<<1, 1>>>(5), printf(" host5"), cudaEventRecord(e), cudaEventSynchronize(e);
    printf(" end");
    cudaDeviceSynchronize();
  });
  fact("printf does not appear at a launch, a memset, an allocation or a copy within the device", [] {
    int* p = device<int>(2);
    linger<<<1, 1>>>(), nothing<<<1, 1>>>(), cudaDeviceSynchronize();  // loading a kernel waits
    linger<<<1, 1>>>(), greet<<<1, 1>>>(1), nothing<<<1, 1>>>();
    cudaMemset(p, 0, 4), cudaMemcpy(p + 1, p, 4, cudaMemcpyDeviceToDevice), device(8);
    printf(" host");
    cudaDeviceSynchronize();
  });
  fact("the default stream orders blocking streams", [] {
    int* p = managed<int>(1);
    cudaStream_t a = stream(), b = stream();
    addDigit<<<1, 1, 0, a>>>(p, 1);
    addDigit<<<1, 1>>>(p, 2);
    addDigit<<<1, 1, 0, b>>>(p, 3);
    cudaStreamSynchronize(b);
    printf(" %d", *p);
  });
  fact("an event orders two streams", [] {
    int* p = managed<int>(1);
    cudaStream_t a = stream(cudaStreamNonBlocking), b = stream(cudaStreamNonBlocking);
    cudaEvent_t e = event();
    addDigit<<<1, 1, 0, a>>>(p, 1);
    cudaEventRecord(e, a);
    cudaStreamWaitEvent(b, e);
    cudaEventDestroy(e);
    cudaStreamDestroy(a);
    addDigit<<<1, 1, 0, b>>>(p, 2);
    cudaStreamSynchronize(b);
    printf(" %d", *p);
  });
  fact("pageable copies are staged going up and finished coming down", [] {
    int* p = device<int>(1);
    int value = 4;
    cudaStream_t s = stream();
    cudaMemcpyAsync(p, pinned<int>(1), 4, cudaMemcpyHostToDevice, s);
    cudaMemcpyAsync(p, &value, 4, cudaMemcpyHostToDevice, s);
    value = 9;
    addDigit<<<1, 1, 0, s>>>(p, 2);
    cudaMemcpyAsync(&value, p, 4, cudaMemcpyDeviceToHost, s);
    printf(" %d", value);
  });
  fact("polling ends, and leaves no error", [] {
    int* p = pinned<int>(2);
    cudaStream_t s = stream();
    cudaEvent_t e = event();
    store<<<1, 1, 0, s>>>(p, 1);
    cudaEventRecord(e, s);
    while (cudaEventQuery(e) == cudaErrorNotReady) continue;
    printf(" %d", p[0]);
    store<<<1, 1, 0, s>>>(p + 1, 2);
    while (cudaStreamQuery(s) == cudaErrorNotReady) continue;
    printf(" %d", p[1]);
    say(cudaGetLastError());
  });
  fact("a host function runs though nobody waits for the stream", [] {
    static std::atomic<int> seen;
    int* p = pinned<int>(1);
    cudaStream_t s = stream();
    store<<<1, 1, 0, s>>>(p, 6);
    cudaLaunchHostFunc(s, [](void* data) { seen = *static_cast<int*>(data); }, p);
    while (seen == 0) std::this_thread::yield();
    printf(" %d", seen.load());
    cudaStreamAddCallback(s, [](cudaStream_t, cudaError_t status, void*) { say(status); }, nullptr, 0);
    cudaStreamSynchronize(s);
  });
  fact("the last error belongs to its thread", [] {
    std::thread([] { cudaSetDevice(99); }).join();
    say(cudaGetLastError());
  });
  fact("stream-ordered allocation", [] {
    cudaStream_t s = stream();
    int *p, *result = pinned<int>(1);
    say(cudaMallocAsync(&p, 4, s));
    store<<<1, 1, 0, s>>>(p, 8);
    cudaMemcpyAsync(result, p, 4, cudaMemcpyDeviceToHost, s);
    say(cudaFreeAsync(p, s));
    cudaStreamSynchronize(s);
    printf(" %d", *result);
  });
}

static void handles() {
  float ms;
  fact("unrecorded event: query, sync, wait, elapsed", [&] {
    cudaEvent_t e = event();
    say(cudaEventQuery(e)), say(cudaEventSynchronize(e)), say(cudaStreamWaitEvent(nullptr, e));
    say(cudaEventElapsedTime(&ms, e, e));
  });
  fact("elapsed time without timing", [&] {
    cudaEvent_t e = event(cudaEventDisableTiming);
    cudaEventRecord(e), cudaEventSynchronize(e), say(cudaEventElapsedTime(&ms, e, e));
  });
  fact("null event: record, destroy", [] { say(cudaEventRecord(nullptr)), say(cudaEventDestroy(nullptr)); });
  fact("destroying the default stream", [] { say(cudaStreamDestroy(nullptr)); });
  fact("bad flags: stream, event", [] {
    cudaStream_t s;
    cudaEvent_t e;
    say(cudaStreamCreateWithFlags(&s, 64)), say(cudaEventCreateWithFlags(&e, 64));
  });
  fact("flags and priority of a stream", [] {
    cudaStream_t s;
    unsigned flags;
    int priority, least, greatest;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    cudaStreamCreateWithPriority(&s, cudaStreamNonBlocking, -100);
    cudaStreamGetFlags(s, &flags), cudaStreamGetPriority(s, &priority);
    printf(" %u %d %d", flags, least, priority == greatest);
  });
  fact("device 99: set, properties, attribute", [] {
    cudaDeviceProp properties;
    int value;
    say(cudaSetDevice(99)), say(cudaGetDeviceProperties(&properties, 99));
    say(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  });
  fact("limits: stack, heap", [] {
    size_t stack, heap;
    cudaDeviceGetLimit(&stack, cudaLimitStackSize), cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    printf(" %zu %zu", stack, heap);
  });
  fact("profiler", [] { say(cudaProfilerStart()), say(cudaProfilerStop()); });
}

static void launches() {
  fact("65 threads in z", [] { nothing<<<1, dim3(1, 1, 65)>>>(), launched(); });
  fact("33 x 32 threads", [] { nothing<<<1, dim3(33, 32)>>>(), launched(); });
  fact("over the launch bounds", [] { bounded<<<1, 65>>>(), launched(); });
  fact("static and dynamic shared memory over 48 KiB", [] { tiled<<<1, 1, 46000>>>(device<int>(1)), launched(); });
  fact("opting in to more shared memory, and to too much", [] {
    say(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    nothing<<<1, 1, 65536>>>(), launched();
    say(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  });
  fact("attributes", [] {
    cudaFuncAttributes a;
    cudaFuncGetAttributes(&a, tiled);
    printf(" %zu %d %d", a.sharedSizeBytes, a.maxDynamicSharedSizeBytes, a.maxThreadsPerBlock);
    cudaFuncGetAttributes(&a, bounded);
    printf(" %d", a.maxThreadsPerBlock);
  });
  fact("blocks on a multiprocessor, of 1 64 100 256 1024 2000 threads", [] {
    for (int threads : {1, 64, 100, 256, 1024, 2000}) {
      int blocks = -1;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, 0);
      printf(" %d", blocks);
    }
  });
  fact("launching a host function", [] { say(cudaLaunchKernel((void*)launched, 1, 1, nullptr, 0, nullptr)); });
  fact("cooperative launch: small, too large", [] {
    say(cudaLaunchCooperativeKernel((void*)nothing, 2, 32, nullptr));
    say(cudaLaunchCooperativeKernel((void*)nothing, 100000, 32, nullptr));
  });
}

static void graphs() {
  fact("a captured graph runs at each launch and not before", [] {
    int *p = device<int>(1), *result = pinned<int>(1);
    cudaStream_t a = stream(), b = stream();
    cudaEvent_t fork = event(), join = event();
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
    addDigit<<<1, 1, 0, a>>>(p, 1);
    cudaEventRecord(fork, a), cudaStreamWaitEvent(b, fork);
    addDigit<<<1, 1, 0, b>>>(p, 2);
    cudaEventRecord(join, b), cudaStreamWaitEvent(a, join);
    cudaMemcpyAsync(result, p, 4, cudaMemcpyDeviceToHost, a);
    say(cudaStreamEndCapture(a, &graph));
    size_t nodes;
    cudaGraphGetNodes(graph, nullptr, &nodes);
    cudaGraphInstantiate(&runnable, graph), cudaGraphDestroy(graph);
    printf(" %zu %d", nodes, fetch(p));
    cudaGraphLaunch(runnable, b), cudaGraphLaunch(runnable, b), cudaStreamSynchronize(b);
    printf(" %d", *result);
    say(cudaGraphExecDestroy(runnable));
  });
  fact("a graph built node by node follows its edges", [] {
    int *p = device<int>(1), digit = 1;
    void* arguments[] = {&p, &digit};
    cudaKernelNodeParams kernel{(void*)addDigit, 1, 1, 0, arguments, nullptr};
    cudaMemsetParams fill{p, 0, 300, 4, 1, 1};
    cudaGraph_t graph;
    cudaGraphNode_t first, second, third;
    cudaGraphExec_t runnable;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&second, graph, nullptr, 0, &kernel);
    digit = 2;
    cudaGraphAddKernelNode(&third, graph, &second, 1, &kernel);
    cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &fill);
#if CUDART_VERSION >= 13000
    cudaGraphAddDependencies(graph, &first, &second, nullptr, 1);
#else
    cudaGraphAddDependencies(graph, &first, &second, 1);
#endif
    cudaGraphInstantiate(&runnable, graph), cudaGraphLaunch(runnable, nullptr);
    printf(" %d", fetch(p));
    digit = 5;
    cudaGraphExecKernelNodeSetParams(runnable, third, &kernel), cudaGraphLaunch(runnable, nullptr);
    printf(" %d", fetch(p));
  });
  fact("capture: of the default stream, a sync inside, its end, an end with no beginning", [] {
    cudaStream_t s = stream();
    cudaGraph_t graph;
    say(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    say(cudaStreamSynchronize(s)), say(cudaStreamEndCapture(s, &graph)), say(cudaStreamEndCapture(s, &graph));
  });
}

int main() {
  spoiledContexts();
  ordering();
  handles();
  launches();
  graphs();
}
