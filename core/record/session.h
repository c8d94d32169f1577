// SPDX-License-Identifier: MIT
// The recorder lives in a program that is about to wreck its own memory. So, everywhere in this folder:
// - Allocate only inside an Entry or a PrivateScope, and destroy nothing at exit.
// - Read the program's memory only through guarded.h, and the environment only at the start.
// - Hold the Lock to use the Session, but never while calling the Device or the program: they have locks of their own.
#pragma once

#include <sys/single_threaded.h>

#include <cerrno>
#include <deque>

#include "core/record/heap_table.h"
#include "core/record/open_call.h"
#include "core/record/ordering.h"
#include "core/record/privacy.h"
#include "core/record/range_set.h"
#include "core/record/recorded_blocks.h"
#include "core/record/recorder.h"
#include "core/record/sampling.h"
#include "core/record/sites.h"
#include "core/record/thread_state.h"
#include "core/record/unwritten.h"

namespace memlane::record {

struct Session {
  Session(std::unique_ptr<Channel> opened, Executable inspected, int argumentCount, char** arguments);
  /// What follows is recorded as fully as the start of a run.
  void renewBudgets();
  /// Call in the child of a recorded process, whose own trace would know nothing of the parent's.
  void startAfterFork();

  std::unique_ptr<Channel> channel;
  const Executable executable;
  Privacy privacy;
  Sites sites{executable, *channel};
  Device* device = nullptr;

  HeapTable heap;
  CudaBlocks blocks;
  std::deque<Address> newestHeapBlocks;  ///< of those that the trace knows
  std::set<Address> holders;             ///< where allocating calls stored their pointers
  RecordedBlocks recordedBlocks;
  Ordering ordering;
  RangeSet markedPending;  ///< is suspect because work may be pending there, or has been
  UnwrittenBytes unwritten;
  std::map<std::pair<Address, trace::HostAccess::Kind>, std::uint32_t> doubts;  ///< how many each instruction raised

  Budget budget{captureBudget() + (64 * fullSize())};
  Budget heapBudget{captureBudget() / 12};
  std::atomic<std::uint32_t> smallHeapSteps = 0;
  std::atomic<std::uint32_t> largeHeapSteps = 0;
  std::atomic<std::uint32_t> wrongReleases = 0;

  std::uint32_t threads = 0;
  trace::CallId lastCall = 0;
  std::unordered_map<trace::CallId, OpenCall> openCalls;
  bool usesCuda = false;
  bool inheritedCuda = false;  ///< from a parent, so every call fails whatever its arguments
};

/// Null if memlane did not start this program.
inline constinit Session* theSession = nullptr;

/// Null unless this process is, or may yet become, a recorded one.
inline Session* recording() { return theSession != nullptr && !theSession->channel->muted() ? theSession : nullptr; }

/// The program's thread is inside the recorder.
class Entry {
 public:
  Entry() { ++thisThread.privateDepth; }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry() {
    --thisThread.privateDepth;
    errno = savedErrno_;
  }

 private:
  int savedErrno_ = errno;
};

/// May nest, so a thread that crashes with it can still say so.
class Lock {
 public:
  Lock() { acquire(); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { release(); }

  // Each malloc and free takes it, so it costs at most one atomic instruction, where a mutex costs two and their calls.
  static void acquire() {
    if (thisThread.lockDepth++ > 0) return;
    if (__libc_single_threaded != 0) return held_.store(true, std::memory_order_relaxed);
    if (held_.exchange(true, std::memory_order_acquire)) wait();
  }
  static void release() {
    if (--thisThread.lockDepth == 0) held_.store(false, std::memory_order_release);
  }

 private:
  static void wait();

  static inline constinit std::atomic<bool> held_ = false;
};

/// The site of this thread's stack. Call it without the Lock.
Site& currentSite(Session& session);

/// A fault or a crash makes this a recorded process, unless it is only some tool that a script runs.
bool claimForFault(Session& session);

/// The process is about to end. If none is recorded, the one that memlane started is.
void finishSession(int status);

}  // namespace memlane::record
