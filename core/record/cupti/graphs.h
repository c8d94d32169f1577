// SPDX-License-Identifier: MIT
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "core/record/cupti/kernels.h"

namespace memlane::record::cupti {

/// What each instantiated graph does, as the calls that its nodes stand for. Any thread may use it.
class Graphs {
 public:
  explicit Graphs(Kernels& kernels) : kernels_(kernels) {}

  /// `runnable` has been made from `graph`, or updated to it.
  void read(CUgraphExec runnable, CUgraph graph);
  /// One of its nodes was changed in place, and the driver cannot be asked about those.
  void change(CUgraphExec runnable);
  void forget(CUgraphExec runnable);
  /// The block may be one that a graph uses, so each graph's next launch is told in full.
  void noteFree() { ++frees_; }

  /// In an order in which they could run. Graphs exist to make launches cheap, so as a loop goes on, most of its
  /// launches have one part in place of each run of kernels, copies and memsets.
  std::vector<Part> partsOfLaunch(CUgraphExec runnable);

 private:
  struct Runnable {
    std::vector<Part> whole;
    std::vector<Part> abridged;
    std::uint64_t launches = 0;
    std::uint64_t frees = 0;  ///< at its last launch
  };

  void addParts(CUgraph graph, std::vector<Part>& parts);
  Part kernelPart(CUgraphNode node);
  Part unseenPart();

  Kernels& kernels_;
  std::atomic<std::uint64_t> frees_ = 0;
  std::mutex mutex_;
  std::unordered_map<CUgraphExec, Runnable> runnables_;
};

}  // namespace memlane::record::cupti
