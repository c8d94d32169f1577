// SPDX-License-Identifier: MIT
#include "core/record/signals.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/record/crash.h"
#include "core/record/mapping.h"
#include "core/record/session.h"

// glibc's own sigaction
extern "C" int __sigaction(int signal, const struct sigaction* action, struct sigaction* old);

namespace memlane::record {
namespace {

using SignalAction = struct sigaction;

constexpr std::array kFatalSignals{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
constexpr std::size_t kSignalStackSize = 512 * kKiB;
constexpr std::uint64_t kLargestStack = 4096 * kMiB;

bool catching = false;
std::array<SignalAction, NSIG> programsActions;
pthread_key_t signalStackKey;
/// The signal that the program's own handler is dealing with.
[[gnu::tls_model("initial-exec")]] constinit thread_local FatalSignal beingHandled;

bool isCaught(int signal) { return catching && std::ranges::find(kFatalSignals, signal) != kFatalSignals.end(); }

template <class Function>
Function* nextDefinition(const char* name) {
  const Entry entry;
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int setSignalStack(const stack_t* stack, stack_t* old) {
  return static_cast<int>(syscall(SYS_sigaltstack, stack, old));
}

void addSignalStack() {
  const auto memory = mapGuarded(kSignalStackSize);
  if (memory.empty()) return;
  const stack_t stack{memory.data(), 0, memory.size()};
  setSignalStack(&stack, nullptr);
  pthread_setspecific(signalStackKey, memory.data());
}

void removeSignalStack(void* memory) {
  const stack_t none{nullptr, SS_DISABLE, 0};
  if (setSignalStack(&none, nullptr) == 0) unmapGuarded({static_cast<std::uint8_t*>(memory), kSignalStackSize});
}

void callProgramsHandler(int signal, siginfo_t* info, void* context) {
  const SignalAction action = programsActions[signal];
  if ((action.sa_flags & SA_RESETHAND) != 0) programsActions[signal] = {};
  pthread_sigmask(SIG_BLOCK, &action.sa_mask, nullptr);
  beingHandled = {info, static_cast<ucontext_t*>(context)};
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
  beingHandled = {};
}

/// False for a handler that was left by a long jump.
bool isInProgramsHandler() {
  stack_t stack{};
  if (beingHandled.info == nullptr || setSignalStack(nullptr, &stack) != 0) return false;
  return between(addressOf(&stack), addressOf(stack.ss_sp) + stack.ss_size).contains(addressOf(beingHandled.info)) &&
         (stack.ss_flags & SS_ONSTACK) != 0;
}

void onFatalSignal(int signal, siginfo_t* info, void* context) {
  const bool isFault = info->si_code > 0;
  if (isFault && thisThread.faultExit != nullptr) siglongjmp(*thisThread.faultExit, 1);
  if (signal == kStopSignal && info->si_code == SI_USER && stopRequested()) {
    // A call that is under way says where the program is, and the recorder's own work is soon over.
    if (thisThread.privateDepth > 0 || thisThread.openCalls > 0) return;
    const Entry entry;  // the signal keeps coming
    recordStop(static_cast<ucontext_t*>(context));
    stopNow();
  }
  const auto handler = programsActions[signal].sa_handler;
  if (handler == SIG_IGN && !isFault) return;
  const bool isNested = beingHandled.info != info && isInProgramsHandler();
  const bool struckItsOwnHandler = isNested && beingHandled.info->si_signo == signal;
  if (handler != SIG_DFL && handler != SIG_IGN && !struckItsOwnHandler) {
    callProgramsHandler(signal, info, context);
    return;
  }
  const SignalAction standard{};
  if (signal == SIGABRT) __sigaction(signal, &standard, nullptr);
  recordCrash(isNested ? beingHandled : FatalSignal{info, static_cast<ucontext_t*>(context)});
  __sigaction(signal, &standard, nullptr);
  raise(signal);
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

ThreadStart prepareThread(void* start) {
  const Entry entry;
  const std::unique_ptr<ThreadStart> owned(static_cast<ThreadStart*>(start));
  const std::string_view library = moduleAt(std::bit_cast<Address>(owned->function)).value_or(Module{}).path;
  thisThread.isDrivers = library.find("libcuda.so") != std::string_view::npos;
  addSignalStack();
  if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    thisThread.stack = {addressOf(lowest), size};
  }
  return *owned;
}

void* runThread(void* start) {
  const auto [function, argument] = prepareThread(start);
  return function(argument);
}

}  // namespace

void catchFatalSignals(Address endOfMainStack) {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  const std::uint64_t size = std::min(limit.rlim_cur, kLargestStack);
  thisThread.stack = {endOfMainStack - size, size};
  pthread_key_create(&signalStackKey, removeSignalStack);
  addSignalStack();

  SignalAction action{};
  action.sa_sigaction = onFatalSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;  // looking at a crash may fault in its turn
  for (const int signal : kFatalSignals) __sigaction(signal, &action, &programsActions[signal]);
  catching = true;
}

void recordCrashBeingHandled() {
  if (isInProgramsHandler()) recordCrash(beingHandled);
}

#pragma GCC visibility push(default)
extern "C" {

int sigaction(int signal, const SignalAction* action, SignalAction* old) noexcept {
  if (!isCaught(signal)) return __sigaction(signal, action, old);
  const SignalAction previous = programsActions[signal];
  if (action != nullptr) programsActions[signal] = *action;
  if (old != nullptr) *old = previous;
  return 0;
}

sighandler_t signal(int number, sighandler_t handler) noexcept {
  if (!isCaught(number)) return ssignal(number, handler);  // the same function by another name
  SignalAction action{};
  action.sa_handler = handler;
  return std::exchange(programsActions[number], action).sa_handler;
}

// The program's handlers run on the recorder's signal stack, unless the program offers a larger one.
int sigaltstack(const stack_t* stack, stack_t* old) noexcept {
  const bool isTooSmall = catching && stack != nullptr && stack->ss_size < kSignalStackSize &&
                          pthread_getspecific(signalStackKey) != nullptr;
  return setSignalStack(isTooSmall ? nullptr : stack, old);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                   void* argument) noexcept {
  static auto* const kCreate =
      nextDefinition<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)>("pthread_create");
  if (!catching) return kCreate(thread, attributes, function, argument);
  ThreadStart* start = nullptr;
  {
    const Entry entry;
    start = new (std::nothrow) ThreadStart{function, argument};
  }
  const int error = start != nullptr ? kCreate(thread, attributes, runThread, start) : EAGAIN;
  if (error != 0) delete start;
  return error;
}

void _exit(int status) {
  finishSession(status);
  for (;;) syscall(SYS_exit_group, status);
}

void _Exit(int status) noexcept { _exit(status); }
}
#pragma GCC visibility pop

}  // namespace memlane::record
