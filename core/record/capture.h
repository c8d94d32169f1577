// SPDX-License-Identifier: MIT
#pragma once

#include "core/record/session.h"

namespace memlane::record {

/// Gathers the bytes that show one step. Except where noted, it needs the Lock.
class Capture {
 public:
  Capture(Session& session, Budget& budget);

  /// The stack, the globals of both sides, and the host's blocks that they lead to. Tells the trace of those that it
  /// does not know.
  void addHostState(const Site& site);
  void addStack(const Site& site);
  /// With the blocks that it lies in.
  void add(const Region& region);

  /// Reads what `add` found on the device; otherwise that is left out. Call it without the Lock.
  void readDevice();
  void send(trace::CallId call, trace::Phase phase);

 private:
  void addHost(Range range);
  void addVariables(Range area);
  void addHostBlock(Range block);
  void addCudaBlock(const CudaBlock& block);
  void addPartOf(const CudaBlock& block, Range range);
  void keepOnlyPointers(const trace::RawBytes& piece);
  [[nodiscard]] bool isPointer(Address word) const;
  void follow(Address word);

  Session& session_;
  Budget& budget_;
  std::uint64_t wholeBlock_;
  std::uint64_t size_ = 0;
  std::set<Address> seenBlocks_;
  std::deque<Address> pointers_;
  std::vector<Range> deviceRanges_;
  std::vector<Address> deviceBlocks_;
  std::uint64_t deviceVersion_;
  bool deviceWasRead_ = false;
  std::vector<trace::RawBytes> pieces_;
};

}  // namespace memlane::record
