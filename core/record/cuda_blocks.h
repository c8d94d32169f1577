// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <map>

#include "core/record/address.h"
#include "core/trace/records.h"

namespace memlane::record {

using trace::MemoryKind;

struct CudaBlock {
  Range range;
  MemoryKind kind = MemoryKind::Device;
  bool isSymbol = false;
  trace::CallId since = 0;  ///< the last call to have started when it was allocated

  /// Host and device can both use it, and so race for it.
  [[nodiscard]] bool shared() const { return kind >= MemoryKind::Pinned && kind <= MemoryKind::Managed; }
};

CudaBlock allocatedBlock(const trace::Allocate& allocate, const trace::Result& result);

/// The live blocks that CUDA allocated or pinned, and the program's __device__ variables.
class CudaBlocks {
 public:
  void add(const CudaBlock& block);
  void add(const trace::Symbol& symbol);
  void remove(Address address);
  /// Removes all but the symbols.
  void reset();

  [[nodiscard]] const CudaBlock* find(Address address) const;
  /// The last block that starts at or before `address`.
  [[nodiscard]] const CudaBlock* atOrBefore(Address address) const;
  /// Keeps a block that is about to be removed for findFreed, until its memory is used again.
  void keepAsFreed(Range block);
  [[nodiscard]] std::optional<Range> findFreed(Address address) const;
  /// The first few that overlap `range`.
  [[nodiscard]] std::vector<CudaBlock> overlapping(Range range) const;
  /// Zero unless `standIn` names a symbol whose place is known.
  [[nodiscard]] Address deviceAddressOf(Address standIn) const;
  [[nodiscard]] const std::map<Address, CudaBlock>& shared() const { return shared_; }
  [[nodiscard]] const std::vector<Range>& managedSymbols() const { return managedSymbols_; }
  [[nodiscard]] const std::vector<Range>& smallSymbols() const { return smallSymbols_; }

 private:
  std::map<Address, CudaBlock> blocks_;
  std::map<Address, CudaBlock> shared_;
  std::map<Address, Address> standIns_;
  std::vector<Range> managedSymbols_;
  std::vector<Range> smallSymbols_;  ///< the first few that are not managed
  std::deque<Range> freed_;
};

}  // namespace memlane::record
