// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

struct KernelEnded {};

}  // namespace

ThreadBlock::ThreadBlock(const Grid& grid, AccessChecker& checker)
    : grid_(grid), checker_(checker), shared_(grid.regions().sharedBytes()) {
  for (unsigned first = 0; first < grid.threadsInBlock(); first += kWarpSize) warps_.emplace_back(*this, warps_.size());
}

void ThreadBlock::start(std::uint64_t index) {
  index_ = index;
  coordinates_ = coordinatesOf(index, grid_.launch().grid);
  barriers_.reset(grid_.threadsInBlock());
  shared_.reset();
  taints_.reset(index);
  for (Warp& warp : warps_) warp.start();
}

ThreadBlock::Status ThreadBlock::run() {
  try {
    if (grid_.routine().frameBytes > kLocalWindow.size && warps_[0].inspect()) overflowStack(warps_[0]);
    return runWarps();
  } catch (const KernelEnded&) {
    return Status::Finished;
  }
}

ThreadBlock::Status ThreadBlock::runWarps() {
  constexpr int kRoundsInTurn = 256;
  for (int round = 0; round < kRoundsInTurn; ++round) {
    for (; nextWarp_ < warps_.size(); ++nextWarp_) {
      const Warp::Status status = warps_[nextWarp_].run();
      if (status == Warp::Status::Running) return Status::Running;
      allFinished_ &= status == Warp::Status::Finished;
    }
    nextWarp_ = 0;
    const bool released = std::exchange(releasesBeforeRound_, barriers_.releases()) != barriers_.releases();
    if (std::exchange(allFinished_, true)) return Status::Finished;
    if (!released) return Status::Waiting;
  }
  return Status::Running;
}

void ThreadBlock::stop() {
  outcome_.error = KernelError::Stopped;
  Warp* chosen = nullptr;
  for (Warp& warp : warps_) {
    // A warp that is running says more than one that waits for it at a barrier.
    if (warp.inspect() && (chosen == nullptr || warp.strand().state < chosen->strand().state)) chosen = &warp;
  }
  if (warps_[nextWarp_].inspect() && nextWarp_ > 0) chosen = &warps_[nextWarp_];
  if (chosen == nullptr) return;
  report(*chosen, {.kind = trace::KernelFault::Kind::Stopped, .thread = chosen->thread(firstLane(chosen->lanes()))});
}

void ThreadBlock::reportEachLane(Warp& warp, trace::KernelFault::Kind kind, std::string_view text) {
  forEachLane(warp.lanes(), [&](unsigned lane) {
    report(warp, {.kind = kind, .thread = warp.thread(lane), .region = {.name = text}});
  });
}

void ThreadBlock::fail(KernelError error) {
  outcome_.error = error;
  throw KernelEnded();
}

void ThreadBlock::refuse(Warp& warp, std::string what) {
  outcome_.unsupported = {.what = "The emulated device lacks " + std::move(what) + ".",
                          .chain = locationsOf(warp.callStack())};
  fail(KernelError::Unsupported);
}

void ThreadBlock::overflowStack(Warp& warp) {
  reportEachLane(warp, trace::KernelFault::Kind::StackOverflow);
  fail(KernelError::IllegalAddress);
}

}  // namespace memlane::emulator::kernel
