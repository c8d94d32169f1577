// SPDX-License-Identifier: MIT
#include "core/record/session.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

#include "core/record/allocator.h"
#include "core/record/host_access.h"
#include "core/record/signals.h"

namespace memlane::record {
namespace {

void prepareFork() {
  Lock::acquire();
  if (theSession != nullptr) ++theSession->channel->run().attached;
}

void enterChild() {
  privateArena.forgetLocks();
  if (theSession != nullptr && theSession->channel->isWriter()) {
    const Entry entry;
    theSession->startAfterFork();
  }
  Lock::release();
}

[[gnu::constructor]] void startSession(int argumentCount, char** arguments) {
  const Entry entry;
  pthread_atfork(prepareFork, Lock::release, enterChild);
  Executable executable = Executable::inspect();
  if (executable.checksInline) prepareInlineChecks();
  auto channel = Channel::open();
  if (channel == nullptr) return;
  auto session = std::make_unique<Session>(std::move(channel), std::move(executable), argumentCount, arguments);
  catchFatalSignals(session->privacy.endOfMainStack());
  theSession = session.release();
  on_exit([](int status, void* /*argument*/) { finishSession(status); }, nullptr);  // the first in, so the last to run
}

}  // namespace

Session::Session(std::unique_ptr<Channel> opened, Executable inspected, int argumentCount, char** arguments)
    : channel(std::move(opened)), executable(std::move(inspected)), privacy(argumentCount, arguments) {
  channel->send(trace::RawModule{executable.path, executable.bias, true});
}

void Session::renewBudgets() {
  budget.renew();
  heapBudget.renew();
  smallHeapSteps = largeHeapSteps = wrongReleases = 0;
  sites.forgetVisits();
  recordedBlocks.forgetAll();
  doubts.clear();
}

void Session::startAfterFork() {
  channel->forked();
  renewBudgets();
  sites.forgetStacksSent();
  heap.forgetAnnouncements();
  newestHeapBlocks.clear();
  blocks.reset();
  ordering.waitForDevice();
  unwatchPending(*this, kEverywhere);
  unwritten.forget(kEverywhere);
  openCalls.clear();
  lastCall = threads = 0;
  thisThread.number.reset();
  inheritedCuda |= usesCuda;
  if (!inheritedCuda) return;
  channel->send(trace::Remark{
      "This process was forked after CUDA had started, and so cannot use it. Fork before the first CUDA call, or start "
      "a new program, as Python's \"spawn\" does."});
}

void Lock::wait() {
  constexpr unsigned kSpins = 100;
  constexpr unsigned kYields = 1000;
  static constexpr timespec kPause{0, 50'000};
  for (unsigned tries = 0; held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire);
       ++tries) {
    if (tries < kSpins) {
      __builtin_ia32_pause();
    } else if (tries < kYields) {
      sched_yield();
    } else {
      syscall(SYS_nanosleep, &kPause, nullptr);  // unlike usleep, no point at which the thread can be cancelled
    }
  }
}

[[gnu::noinline]] Site& currentSite(Session& session) {
  const Address rsp = addressOf(__builtin_frame_address(0));
  {
    const Lock lock;
    if (Site* site = session.sites.recall(rsp)) return *site;
  }
  const auto walked = walkStack();
  const Lock lock;
  return session.sites.intern(walked, rsp);
}

bool claimForFault(Session& session) {
  Channel& channel = *session.channel;
  return session.executable.isUsersOwn || channel.isAlone() ? channel.claim() : channel.isWriter();
}

void finishSession(int status) {
  Session* session = recording();
  if (session == nullptr) return;
  recordCrashBeingHandled();
  if (session->channel->isAlone()) {
    const Entry entry;
    const Lock lock;
    session->channel->claim();
  }
  if (!stopRequested()) session->channel->noteExit(status);
}

PrivateScope::PrivateScope() { ++thisThread.privateDepth; }

PrivateScope::~PrivateScope() { --thisThread.privateDepth; }

}  // namespace memlane::record
