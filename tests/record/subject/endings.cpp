// Programs that end badly, or not at all.
#include <sys/wait.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <fstream>
#include <string>
#include <thread>

#include "tests/record/subject/subject.h"

namespace subject {
namespace {

void crash() { *opaque<int*>(nullptr) = 1; }

int recurse(int depth) { return opaque(depth) < 0 ? 0 : recurse(depth + 1) + 1; }

void inChild(const std::function<void()>& work) {
  if (fork() == 0) {
    work();
    _exit(0);
  }
  wait(nullptr);
}

sigjmp_buf recovery;

}  // namespace

SCENARIO(readDevice) {
  const int* block = allocate<int>(MemoryKind::Device, 4);
  show("block", block);
  opaque(+block[1]);
}

SCENARIO(followDouble) { opaque(+*std::bit_cast<int*>(opaque(0.5))); }
SCENARIO(callNull) { opaque<void (*)()>(nullptr)(); }
SCENARIO(aborts) { std::abort(); }
SCENARIO(divideByZero) { opaque(opaque(1) / opaque(0)); }
SCENARIO(endlessRecursion) { recurse(0); }
SCENARIO(endlessRecursionInThread) { std::thread(recurse, 0).join(); }

SCENARIO(endlessRecursionThroughRecorder) {
  opaque(std::malloc(8));
  char padding[16'000];
  opaque(+padding);
  call();
  if (opaque(true)) endlessRecursionThroughRecorder();
}

SCENARIO(hugeFrame) {
  char table[400'000'000];
  opaque(+table);
}

SCENARIO(smashedStack) {
  char small[16];
  char* block = allocate<char>(MemoryKind::Device, 256);
  const std::string junk(256, 'j');
  copy(block, junk.data(), junk.size());
  show("base", __builtin_dwarf_cfa());
  copy(small, block, addressOf(__builtin_dwarf_cfa()) - addressOf(small));
  call();
  crash();
}

SCENARIO(wreckedHeap) {
  auto* block = static_cast<char*>(std::malloc(24));
  copy(block, allocate<char>(MemoryKind::Device, 100'000), 100'000);
  call();
  opaque(std::malloc(120'000));
  std::free(block);
}

SCENARIO(faultInsideCall) { copy(opaque<char*>(nullptr), allocate<char>(MemoryKind::Device, 64), 64); }
SCENARIO(freeDevicePointer) {
  allocate<int>(MemoryKind::Device, 4);
  delete[] allocate<int>(MemoryKind::Device, 4);
}

SCENARIO(freeTwice) {
  void* block = std::malloc(40);
  std::free(opaque(block));
  std::free(block);
}

SCENARIO(handlerExits) {
  std::signal(SIGSEGV, [](int /*signal*/) { _exit(42); });
  crash();
}

SCENARIO(handlerRaisesAgain) {
  std::signal(SIGSEGV, [](int signal) {
    std::signal(signal, SIG_DFL);
    raise(signal);
  });
  crash();
}

SCENARIO(handlerRecovers) {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { siglongjmp(recovery, 1); };
  sigaction(SIGSEGV, &action, nullptr);
  if (sigsetjmp(recovery, 1) == 0) crash();
  call();
}

SCENARIO(badCallWithSignalsBlocked) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  record::endCall({record::beginCall("fill", trace::Fill{{8, 64}}), 1});
}

SCENARIO(exitFromThread) {
  call();
  std::thread([] {
    call();
    std::exit(5);
  }).join();
}

SCENARIO(killed) {
  for (int i = 0; i < 1000; ++i) call();
  record::beginCall("last", trace::OtherCall{});
  raise(SIGKILL);
}

SCENARIO(killedAfterDelay) {
  int values[256] = {};
  int* block = allocate<int>(MemoryKind::Device, 256);
  std::thread([] {
    usleep(static_cast<useconds_t>(std::stoul(std::getenv("DELAY"))));
    raise(SIGKILL);
  }).detach();
  for (;;) copy(block, values, sizeof values);
}

SCENARIO(endless) {
  call();
  for (;;) pause();
}

SCENARIO(endlessBeforeCuda) {
  std::printf("started");
  for (int* count = new int; opaque(true);) ++*count;
}

SCENARIO(longKernel) {
  call();
  record::reportProgress(1, 3, 10);
  while (!record::stopRequested()) usleep(1000);
  record::write(trace::Remark{"stopped here"});
  record::stopNow();
}

SCENARIO(forkBeforeCuda) {
  opaque(std::malloc(8));
  for (int status = 0; status < 3; ++status) {
    inChild([status] {
      call();
      std::exit(status);
    });
  }
}

SCENARIO(forkAfterCuda) {
  int* values = new int[4]();
  int* block = allocate<int>(MemoryKind::Device, 4);
  const auto upload = [&] { copy(block, values, 4 * sizeof(int)); };
  upload();
  inChild([] {});
  inChild([&] {
    upload();
    crash();
  });
  upload();
}

SCENARIO(leavesDaemon) {
  const pid_t daemon = fork();
  if (daemon != 0) {
    std::printf("daemon=%d\n", daemon);
    return;
  }
  setsid();
  for (;;) pause();
}

SCENARIO(wrecksRing) {
  call();
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const bool isRunHeader = line.find(" 00000000 ") != std::string::npos;
    if (line.find("memlane-ring") == std::string::npos || isRunHeader) continue;
    *record::pointerTo<Address>(std::stoul(line, nullptr, 16)) = ~0UL / 2;
    _exit(0);
  }
}

}  // namespace subject
