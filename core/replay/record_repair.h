// Restores what the records' definitions promise and a damaged trace may not keep, so that no rule or picture has to
// doubt it. What a program asked for can be anything, and is left alone; what exists has to fit into a machine.
#pragma once

#include "core/trace/records.h"

namespace memlane::replay {

/// No block, variable or type is larger.
inline constexpr std::uint64_t kLargestBlock = std::uint64_t{1} << 47;

/// Whether a machine could have this block.
constexpr bool canExist(layout::Range block) {
  constexpr Address kHighestAddress = Address{1} << 57;
  return block.address < kHighestAddress && block.size <= kLargestBlock;
}

/// Each returns false for a record that is to be left out.
bool repair(trace::Annotation& annotation);
bool repair(trace::Call& call);
bool repair(trace::Globals& globals);
bool repair(trace::Kernel& kernel);
bool repair(trace::KernelFault& fault);
bool repair(trace::Snapshot& snapshot);
bool repair(trace::Stack& stack);
bool repair(trace::Symbol& symbol);
bool repair(trace::Type& type);
bool repair(auto& /*other*/) { return true; }

}  // namespace memlane::replay
