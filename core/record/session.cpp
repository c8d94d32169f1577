// SPDX-License-Identifier: MIT
#include "core/record/session.h"

#include <pthread.h>

#include "core/record/allocator.h"
#include "core/record/signals.h"

namespace memlane::record {
namespace {

pthread_mutex_t sessionMutex = PTHREAD_MUTEX_INITIALIZER;

void prepareFork() {
  Lock::acquire();
  if (theSession != nullptr) ++theSession->channel->header().attached;
}

void enterChild() {
  privateArena.forgetLocks();
  if (theSession != nullptr) theSession->channel->forked();
  Lock::release();
}

[[gnu::constructor]] void startSession(int argumentCount, char** arguments) {
  const Entry entry;
  pthread_atfork(prepareFork, Lock::release, enterChild);
  auto channel = Channel::open();
  if (channel == nullptr) return;
  auto session = std::make_unique<Session>(std::move(channel), argumentCount, arguments);
  catchFatalSignals(session->privacy.endOfMainStack());
  theSession = session.release();
}

[[gnu::destructor]] void endSession() { finishSession(); }

}  // namespace

Session::Session(std::unique_ptr<Channel> opened, int argumentCount, char** arguments)
    : channel(std::move(opened)), privacy(argumentCount, arguments) {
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

void Lock::acquire() {
  if (thisThread.lockDepth++ == 0) pthread_mutex_lock(&sessionMutex);
}

void Lock::release() {
  if (--thisThread.lockDepth == 0) pthread_mutex_unlock(&sessionMutex);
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
  const bool concernsUser = session.executable.isUsersOwn || session.channel->isFirstProcess();
  return concernsUser ? session.channel->claim() : session.channel->isWriter();
}

void finishSession() {
  Session* session = recording();
  if (session == nullptr) return;
  recordCrashBeingHandled();
  if (!session->channel->isFirstProcess()) return;
  const Entry entry;
  const Lock lock;
  session->channel->claim();
}

PrivateScope::PrivateScope() { ++thisThread.privateDepth; }

PrivateScope::~PrivateScope() { --thisThread.privateDepth; }

}  // namespace memlane::record
