// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/run/warp.h"

#include <cfenv>

#include "core/emulator/kernel/checks/access_log.h"
#include "core/emulator/kernel/code/windows.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

constexpr std::int32_t kJumpsInTurn = 4096;
constexpr std::uint32_t kPollsBeforeYield = 16;
/// Lanes that yield no longer wait for each other, so a loop that does not visibly poll is given a long time.
constexpr std::uint32_t kTurnsBeforeYield = 256;

bool goesFirst(const Strand& a, const Strand& b) {
  // Lanes that only have to exit are got out of the way, which lets the rest write whole registers.
  if ((a.op->kind == Op::Kind::Exit) != (b.op->kind == Op::Kind::Exit)) return a.op->kind == Op::Kind::Exit;
  if (a.frame == b.frame) return a.op < b.op;
  return a.frame->depth != b.frame->depth ? a.frame->depth > b.frame->depth : a.frame->serial < b.frame->serial;
}

int hostRounding(Rounding rounding) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  return kModes[static_cast<std::size_t>(rounding)];
}

}  // namespace

Warp::Warp(ThreadBlock& block, unsigned index) : block_(block), index_(index), shared_(block.shared().bytes()) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const trace::Dim3 position = coordinatesOf(thread(lane), block.grid().launch().block);
    coordinates_[0][lane] = position.x;
    coordinates_[1][lane] = position.y;
    coordinates_[2][lane] = position.z;
  }
}

void Warp::start() {
  const Routine& routine = block_.grid().routine();
  const unsigned count = block_.grid().threadsInBlock() - thread(0);
  root_.enter(routine);
  root_.lanes = count >= kWarpSize ? kAllLanes : laneBit(count) - 1;
  current_ = {root_.lanes, &root_, routine.ops.data()};
  idle_.assign(1, current_);
  polls_ = turnsAlone_ = 0;
  accessesToLog_ = accessQuota(block_.grid(), block_.index());
  if (std::exchange(tainted_, false)) localTaints_ = {};
  std::ranges::fill(local_, 0);
  reserveLocal(routine.frameBytes);
}

Warp::Status Warp::run() {
  fuel_ = kJumpsInTurn;
  const std::uint64_t releases = block_.barriers().releases();
  do {
    while (selectStrand()) {
      interpret();
      if (current_.lanes != 0) idle_.push_back(current_);
      // The last warp to reach a barrier leaves it last too, so that output and faults come in the order of threads.
      if (block_.barriers().releases() != releases && !idle_.empty()) return Status::Blocked;
      if (fuel_ <= 0) return Status::Running;
    }
    if (wakeYielded()) return Status::Polling;
  } while (!idle_.empty() && rendezvous_.giveUpWaiting(*this));
  return idle_.empty() ? Status::Finished : Status::Blocked;
}

bool Warp::selectStrand() {
  const Strand* best = nullptr;
  for (const Strand& strand : idle_) {
    if (strand.state == Strand::State::Ready && (best == nullptr || goesFirst(strand, *best))) best = &strand;
  }
  if (best == nullptr) return false;
  current_ = *best;
  joinAt_ = std::to_address(frame().routine->ops.end());
  std::erase_if(idle_, [this](const Strand& strand) {
    if (strand.state != Strand::State::Ready || strand.frame != current_.frame) return false;
    if (strand.op > current_.op) joinAt_ = std::min(joinAt_, strand.op);
    if (strand.op == current_.op) current_.lanes |= strand.lanes;
    return strand.op == current_.op;
  });
  return true;
}

bool Warp::wakeYielded() {
  bool any = false;
  for (Strand& strand : idle_) {
    if (strand.state != Strand::State::Yielded) continue;
    strand.state = Strand::State::Ready;
    any = true;
  }
  return any;
}

inline void Warp::compute(const Op& op) {
  Frame& here = frame();
  const bool whole = op.temporary || current_.lanes == here.lanes;
  op.compute(whole ? here.write(op.result) : &scratch_, op.operands.data(), &here.banks);
  if (!whole) write(here, op.result, &scratch_, current_.lanes);
}

/// This and branch() return false if the strand must stop for now.
inline bool Warp::jump(const Op*& op) {
  const bool back = op->distance <= 0;
  op += op->distance;
  if (!back || (--fuel_ > 0 && polls_ < kPollsBeforeYield)) return true;
  if (polls_ >= kPollsBeforeYield || ++turnsAlone_ == kTurnsBeforeYield) {
    current_.state = Strand::State::Yielded;
    polls_ = turnsAlone_ = 0;
    fuel_ = std::max(fuel_, 1);
  }
  return false;
}

inline bool Warp::branch(const Op*& op) {
  const LaneMask holds = tools_.nonZero(frame().read(op->operands[0]));
  const LaneMask taken = (op->kind == Op::Kind::BranchIf ? holds : ~holds) & current_.lanes;
  if (taken == current_.lanes) return jump(op);
  if (taken != 0) {
    idle_.push_back({taken, current_.frame, op + op->distance});
    current_.lanes &= ~taken;
  }
  ++op;
  return taken == 0;
}

void Warp::interpret() {
  const Op* op = current_.op;
  const Op* const joinAt = joinAt_;
  const Banks& banks = frame().banks;
  const bool plain = current_.lanes == frame().lanes;  // no lane's registers need to be kept
  for (bool going = true; going && op < joinAt;) {
    if (tainted_) [[unlikely]] {
      block_.taints().follow(current_, *op);
    }
    if (op->kind == Op::Kind::Compute && plain && !tainted_) {
      do {
        op->compute(banks.write(op->result), op->operands.data(), &banks);
        ++op;
      } while (op->kind == Op::Kind::Compute && op != joinAt);
    } else if (op->kind == Op::Kind::Compute) {
      compute(*op++);
    } else if (op->kind == Op::Kind::Act) {
      current_.op = op;
      if (op->action->run(*this) == Action::Next::Reschedule) return;
      ++op;
    } else if (op->kind == Op::Kind::BranchIf || op->kind == Op::Kind::BranchUnless) {
      going = branch(op);
    } else if (op->kind == Op::Kind::Jump) {
      going = jump(op);
    } else if (op->kind == Op::Kind::ComputeRounded) {
      std::fesetround(hostRounding(op->rounding));
      compute(*op++);
      std::fesetround(FE_TONEAREST);
    } else {
      exit();
      return;
    }
  }
  current_.op = op;
}

Strand Warp::split(LaneMask lanes) {
  current_.lanes &= ~lanes;
  return {lanes, current_.frame, current_.op};
}

Frame& Warp::call(const Routine& routine, LaneMask lanes) {
  // How much stack a GPU needs for a call depends on its compiler, which may even make a loop of it. No GPU gets by
  // with a byte.
  constexpr std::uint64_t kDepthAlwaysAllowed = 16384;
  const std::uint64_t localEnd = frame().localEnd() + routine.frameBytes;
  if (frame().depth >= kDepthAlwaysAllowed + block_.grid().options().stackBytes || localEnd > kLocalWindow.size) {
    block_.overflowStack(*this);
  }
  reserveLocal(localEnd);
  if (spareFrames_.empty()) spareFrames_.push_back(frames_.emplace_back(std::make_unique<Frame>()).get());
  Frame& callee = *spareFrames_.back();
  spareFrames_.pop_back();
  callee.enter(routine);
  callee.lanes = lanes;
  callee.localBase = frame().localEnd();
  callee.depth = frame().depth + 1;
  callee.serial = ++calls_;
  callee.caller = &frame();
  callee.call = current_.op;
  current_.lanes &= ~lanes;
  idle_.push_back({lanes, &callee, routine.ops.data()});
  --fuel_;
  return callee;
}

std::uint32_t Warp::growFrame(std::uint64_t bytes) {
  const std::uint32_t start = frame().localEnd();
  if (start + std::min(bytes, kLocalWindow.size) >= kLocalWindow.size) block_.overflowStack(*this);
  frame().localBytes += alignUp(bytes, 16);
  reserveLocal(frame().localEnd());
  return start;
}

void Warp::returnToCaller() {
  Frame& callee = frame();
  callee.lanes &= ~current_.lanes;
  if (callee.lanes == 0) spareFrames_.push_back(&callee);
  current_.frame = callee.caller;
  current_.op = callee.call + 1;
}

void Warp::exit() {
  const LaneMask leaving = std::exchange(current_.lanes, 0);
  for (Frame* left = current_.frame; left != nullptr; left = left->caller) {
    left->lanes &= ~leaving;
    if (left->lanes == 0 && left != &root_) spareFrames_.push_back(left);
  }
  if (!idle_.empty()) rendezvous_.completeAll(*this);
  block_.barriers().retire(std::popcount(leaving));
}

void Warp::reserveLocal(std::uint64_t bytes) {
  if (bytes <= localStride_) return;
  // An odd number of cache lines, so that the lanes' frames do not crowd into a few sets.
  const std::uint32_t stride = alignUp(std::max<std::uint64_t>(bytes, 2 * localStride_), 128) + 64;
  std::vector<std::uint8_t> larger(std::size_t{stride} * kWarpSize);
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
    std::copy_n(local_.begin() + lane * localStride_, localStride_, larger.begin() + lane * stride);
    localShape_.offsets[lane] = lane * stride;
  }
  local_ = std::move(larger);
  localStride_ = stride;
}

std::span<const Place* const> Warp::callStack() {
  constexpr std::size_t kMostCalls = 64;
  callStack_.assign(1, current_.op->place);
  for (const Frame* inner = current_.frame; inner->caller != nullptr && callStack_.size() < kMostCalls;
       inner = inner->caller) {
    callStack_.push_back(inner->call->place);
  }
  return callStack_;
}

bool Warp::inspect() {
  if (idle_.empty()) return false;
  current_ = *std::ranges::min_element(
      idle_, [](const Strand& a, const Strand& b) { return a.state != b.state ? a.state < b.state : goesFirst(a, b); });
  return true;
}

}  // namespace memlane::emulator::kernel
