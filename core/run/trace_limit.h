#pragma once

#include <deque>
#include <map>
#include <set>

#include "core/trace/writer.h"

namespace memlane::run {

/// Keeps a trace within a size, counted before compression. Once half of that is used, it writes only the steps that
/// a finding could rest on: those with bytes, those in trouble with their neighbours, and the blocks that exist then.
class TraceLimit {
 public:
  TraceLimit(trace::Writer& writer, std::uint64_t limit) : writer_(writer), limit_(limit) {}

  void write(const trace::Record& record);
  void write(trace::RawBytes&& bytes);
  void end(const trace::Ending& ending);

 private:
  using Detail = std::variant<trace::Result, trace::KernelEffects, trace::KernelFault, trace::RawBytes>;

  struct Step {
    trace::Call call;
    std::vector<Detail> details;
    bool wanted = false;
  };

  /// What is known of the steps from one stack.
  struct Site {
    std::uint32_t troubles = 0;
    std::uint64_t largestCopy = 0;
  };

  void hold(const trace::Call& call);
  void hold(Detail detail);
  void noteTrouble(const trace::Call& call);
  void wantAround(trace::CallId call);

  void releaseOldest();
  void leaveOut(Step&& step);
  void closeGap(trace::CallId next);

  void emit(Step&& step);
  void emit(Detail&& detail);
  template <class Item>
  void writeIfRoom(const Item& item);
  /// Leaves two numbers free before each call, for closeGap.
  [[nodiscard]] trace::CallId spaced(trace::CallId call) const;

  trace::Writer& writer_;
  std::uint64_t limit_;
  bool thinning_ = false;
  bool full_ = false;
  trace::CallId lastWhole_ = 0;  ///< the last call before thinning began
  trace::CallId wantedUpTo_ = 0;

  std::deque<Step> held_;  ///< by consecutive ids: whether one is wanted shows only later
  std::map<trace::StackId, Site> sites_;
  std::set<trace::CallId> kept_;

  std::uint64_t leftOut_ = 0;
  bool inGap_ = false;
  bool hasStandIn_ = false;
  std::map<trace::CallId, Step> owed_;  ///< the gap's allocations and frees
  std::map<Address, trace::CallId> owedBlocks_;
  std::deque<std::pair<trace::CallId, trace::CallId>> owedLives_;  ///< of blocks that came and went within the gap
};

}  // namespace memlane::run
