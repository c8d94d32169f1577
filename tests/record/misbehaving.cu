// `misbehaving NAME` overruns a block on the device, which memlane must still name, and then behaves as NAME says.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <thread>

static int* block;
static int values[8];

__global__ void bump(int* cell) { ++*cell; }
__global__ void spin(volatile int* flag) {
  while (*flag == 0) continue;
}

static void upload(int count) {
  cudaMalloc(&block, 4 * sizeof(int));
  cudaMemcpy(block, values, count * sizeof(int), cudaMemcpyHostToDevice);
}

static void crash() { *static_cast<volatile int*>(nullptr) = 1; }

static void announce() { std::ofstream("started") << getpid(); }

static void waitForEver() {
  announce();
  for (;;) pause();
}

static void smashStack() {
  char small[16];
  void* (*volatile unseen)(void*, int, size_t) = memset;
  unseen(small, 'x', 200);
}

static void smashHeap() {
  char* first = static_cast<char*>(malloc(5000));
  char* second = static_cast<char*>(malloc(5000));
  memset(first, 'x', 8000);
  free(second);
}

static void flood() {
  for (announce();;) puts("a flood of output, on and on and on");
}

static void callForEver() {
  for (announce();;) {
    cudaMemset(block, 0, sizeof(int));
    bump<<<1, 1>>>(block);
  }
}

static void ignoreSignals() {
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_IGN);
  waitForEver();
}

static void leaveDaemon() {
  if (fork() != 0) return;
  setsid();
  waitForEver();
}

static void forkAfterCuda() {
  if (fork() == 0) {
    cudaMemset(block, 0, sizeof(int));
    _exit(1);
  }
  wait(nullptr);
}

/// Of three children, only the second makes the mistake.
static int forkBeforeCuda() {
  for (const int count : {4, 5, 4}) {
    if (fork() == 0) return upload(count), cudaFree(block);
    wait(nullptr);
  }
  return 0;
}

int main(int, char** words) {
  if (strcmp(words[1], "fork-before") == 0) return forkBeforeCuda();
  upload(5);
  const std::map<std::string, void (*)()> ways{
      {"well", [] {}},
      {"crash", crash},
      {"abort", abort},
      {"thread-exit", [] { std::thread(exit, 7).join(); }},
      {"endless-host", waitForEver},
      {"endless-kernel", [] { cudaMemset(block, 0, 4), spin<<<1, 1>>>(block), cudaDeviceSynchronize(); }},
      {"endless-calls", callForEver},
      {"flood", flood},
      {"input", [] { exit(getchar()); }},
      {"handler", [] { signal(SIGSEGV, [](int) { _exit(9); }), crash(); }},
      {"ignores-signals", ignoreSignals},
      {"stack", smashStack},
      {"heap", smashHeap},
      {"killed", [] { raise(SIGKILL); }},
      {"kills-its-group", [] { kill(0, SIGKILL); }},
      {"closes-all", [] { closefrom(0), cudaMemset(block, 0, 4); }},
      {"exec", [] { execlp("true", "true", nullptr); }},
      {"daemon", leaveDaemon},
      {"daemon-and-calls", [] { leaveDaemon(), callForEver(); }},
      {"fork-after", forkAfterCuda},
  };
  ways.at(words[1])();
}
