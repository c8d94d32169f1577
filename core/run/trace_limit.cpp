#include "core/run/trace_limit.h"

#include <fmt/core.h>

#include <limits>
#include <utility>

namespace memlane::run {
namespace {

constexpr std::size_t kHeldSteps = 16384;
constexpr trace::CallId kNeighbours = 32;
constexpr std::uint32_t kMostTroublesAtASite = 16;
constexpr std::size_t kMostOwedLives = 32;

constexpr trace::KernelId kStandIn = std::numeric_limits<trace::KernelId>::max();
constexpr const char* kStandInName = "steps left out";

template <class Variant>
auto& callOf(Variant& detail) {
  return std::visit([](auto& held) -> auto& { return held.call; }, detail);
}

}  // namespace

void TraceLimit::write(const trace::Record& record) {
  const auto* call = std::get_if<trace::Call>(&record);
  if (call != nullptr && !thinning_) {
    thinning_ = writer_.size() >= limit_ / 2;
    lastWhole_ = call->id - 1;
  }
  std::visit(
      [&]<class Kind>(const Kind& held) {
        if constexpr (std::is_same_v<Kind, trace::Call> || std::is_constructible_v<Detail, Kind>) {
          if (thinning_) return hold(held);
        }
        writeIfRoom(record);
      },
      record);
}

void TraceLimit::write(trace::RawBytes&& bytes) { thinning_ ? hold(std::move(bytes)) : writeIfRoom(bytes); }

void TraceLimit::end(const trace::Ending& ending) {
  if (!held_.empty()) wantAround(held_.back().call.id);
  while (!held_.empty()) releaseOldest();
  const std::string limit = fmt::format("its limit of {} MiB (--trace-limit)", limit_ >> 20U);
  if (leftOut_ > 0) {
    writer_.write(trace::Remark{fmt::format(
        "To keep the trace within {}, {} uneventful steps were left out. Findings may be counted too few times.", limit,
        leftOut_)});
  }
  // With an ending, the blocks whose frees are missing would pass for leaks.
  writer_.write(full_ ? trace::Remark{"The trace reached " + limit + ", so the rest of the run was not checked."}
                      : trace::Record(ending));
}

void TraceLimit::hold(const trace::Call& call) {
  if (held_.size() == kHeldSteps) releaseOldest();
  held_.push_back({call, {}, call.id <= wantedUpTo_});
  if (const auto* access = std::get_if<trace::HostAccess>(&call.action)) {
    noteTrouble(call);
    if (access->cause != 0) wantAround(access->cause);
  } else if (const auto* copy = std::get_if<trace::Copy>(&call.action)) {
    // It may overrun a variable, whose end the recorder does not know. Of one that keeps growing, some are kept.
    std::uint64_t& largest = sites_[call.stack].largestCopy;
    if (copy->source.byteCount() <= largest) return;
    held_.back().wanted = true;
    largest = copy->source.byteCount() + (copy->source.byteCount() / 64);
  }
}

void TraceLimit::hold(Detail detail) {
  const trace::CallId id = callOf(detail);
  const auto* result = std::get_if<trace::Result>(&detail);
  const bool isFault = std::holds_alternative<trace::KernelFault>(detail);
  if (!held_.empty() && id - held_.front().call.id < held_.size()) {
    Step& step = held_[id - held_.front().call.id];
    step.wanted |= std::holds_alternative<trace::RawBytes>(detail);
    if (isFault || (result != nullptr && result->status != 0)) noteTrouble(step.call);
    step.details.push_back(std::move(detail));
  } else if (id <= lastWhole_ || kept_.contains(id)) {
    emit(std::move(detail));
  } else if (isFault) {
    writeIfRoom(trace::Record(trace::Remark{"A kernel made a wrong access in a step that had been left out."}));
  }
}

void TraceLimit::noteTrouble(const trace::Call& call) {
  if (++sites_[call.stack].troubles <= kMostTroublesAtASite) wantAround(call.id);
}

void TraceLimit::wantAround(trace::CallId call) {
  wantedUpTo_ = std::max(wantedUpTo_, call + kNeighbours);
  for (Step& step : held_) step.wanted |= step.call.id + kNeighbours >= call && step.call.id <= call + kNeighbours;
}

void TraceLimit::releaseOldest() {
  Step step = std::move(held_.front());
  held_.pop_front();
  if (!step.wanted || full_) return leaveOut(std::move(step));
  if (inGap_) closeGap(step.call.id);
  kept_.insert(step.call.id);
  emit(std::move(step));
}

void TraceLimit::leaveOut(Step&& step) {
  ++leftOut_;
  inGap_ = true;
  const auto* result = step.details.empty() ? nullptr : std::get_if<trace::Result>(&step.details.back());
  if (result == nullptr || result->status != 0 || full_) return;
  const trace::CallId id = step.call.id;
  const auto* order = std::get_if<trace::Order>(&step.call.action);
  if (std::holds_alternative<trace::Allocate>(step.call.action)) {
    owedBlocks_[result->address] = id;
  } else if (const auto* free = std::get_if<trace::Free>(&step.call.action)) {
    if (const auto block = owedBlocks_.extract(free->address)) owedLives_.emplace_back(block.mapped(), id);
    if (free->address == 0) return;
  } else if (order == nullptr || order->kind != trace::Order::Kind::Reset) {
    return;
  }
  owed_.emplace(id, std::move(step));
  if (owedLives_.size() <= kMostOwedLives) return;
  owed_.erase(owedLives_.front().first);
  owed_.erase(owedLives_.front().second);
  owedLives_.pop_front();
}

// What was left out may have written any byte and waited for any work, and so may a kernel that cannot be looked into
// and a wait.
void TraceLimit::closeGap(trace::CallId next) {
  for (auto& [id, step] : std::exchange(owed_, {})) {
    --leftOut_;
    emit(std::move(step));
  }
  owedBlocks_.clear();
  owedLives_.clear();
  inGap_ = false;
  if (!std::exchange(hasStandIn_, true)) writeIfRoom(trace::Record(trace::Kernel{kStandIn, kStandInName}));
  trace::CallId id = spaced(next) - 2;
  for (const trace::Action& action : {trace::Action(trace::Launch{kStandIn, {1, 1, 1}, {1, 1, 1}}), {trace::Order{}}}) {
    writeIfRoom(trace::Record(trace::Call{.id = id, .name = kStandInName, .action = action}));
    writeIfRoom(trace::Record(trace::Result{id++}));
  }
}

void TraceLimit::emit(Step&& step) {
  step.call.id = spaced(step.call.id);
  if (auto* access = std::get_if<trace::HostAccess>(&step.call.action)) access->cause = spaced(access->cause);
  writeIfRoom(trace::Record(std::move(step.call)));
  for (Detail& detail : step.details) emit(std::move(detail));
}

void TraceLimit::emit(Detail&& detail) {
  callOf(detail) = spaced(callOf(detail));
  std::visit([this](const auto& held) { writeIfRoom(held); }, detail);
}

template <class Item>
void TraceLimit::writeIfRoom(const Item& item) {
  full_ = full_ || writer_.size() >= limit_ - (limit_ / 8);
  if (!full_) writer_.write(item);
}

trace::CallId TraceLimit::spaced(trace::CallId call) const {
  return call <= lastWhole_ ? call : lastWhole_ + (3 * (call - lastWhole_));
}

}  // namespace memlane::run
