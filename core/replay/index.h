// What a History holds. Only this folder's sources include it.
#pragma once

#include <mutex>
#include <unordered_map>

#include "core/replay/range_index.h"
#include "core/replay/step_table.h"
#include "core/replay/type_repair.h"
#include "core/trace/reader.h"

namespace memlane::replay {

struct History::Index {
  explicit Index(const std::filesystem::path& path) : reader(path) {}
  /// Throws FormatError.
  void build();

  [[nodiscard]] const Allocation* latestAllocationAt(Address address, When when) const;
  [[nodiscard]] const Allocation* symbolStandingAt(Address address) const;
  [[nodiscard]] std::vector<Write> writesOf(StepIndex index) const;
  [[nodiscard]] Write writeAt(const RangeIndex<std::uint32_t>::Entry& entry) const;
  /// The last kernel up to `when` that may have written anywhere, or kNoStep.
  [[nodiscard]] StepIndex lastOpaqueLaunch(When when) const;
  [[nodiscard]] std::shared_ptr<const trace::Bytes> chunk(trace::ChunkId id) const;

  trace::Reader reader;
  MemoryBudget budget{reader.file().size()};
  std::optional<trace::Run> run;
  trace::DeviceInfo device;
  std::optional<trace::Ending> ending;
  std::vector<std::string> remarks;
  std::string output;

  std::vector<trace::Source> sources;
  TypesById types;
  std::unordered_map<trace::StackId, trace::Stack> stacks;
  std::unordered_map<trace::KernelId, trace::Kernel> kernels;
  std::vector<trace::Variable> globals;

  StepTable steps{budget};
  std::vector<Allocation> allocations;  ///< the symbols first
  std::size_t symbolCount = 0;
  RangeIndex<std::size_t> allocationsByRange;
  RangeIndex<std::uint32_t> writes;  ///< each as its place in writesOf() its step
  std::vector<StepIndex> opaqueLaunches;

  /// The host can change its bytes unseen, so they hold for their own step alone. A device's hold until written.
  std::unordered_map<StepIndex, std::vector<trace::Snapshot>> hostSnapshots;
  RangeIndex<trace::ChunkId> deviceSnapshots;

 private:
  class Builder;

  mutable std::mutex chunkMutex_;
  mutable std::unordered_map<trace::ChunkId, std::shared_ptr<const trace::Bytes>> recentChunks_;
};

}  // namespace memlane::replay
