// SPDX-License-Identifier: MIT
#include "core/ptx/local_variables.h"

#include "core/ptx/debug_entries.h"

namespace memlane::ptx {
namespace {

constexpr std::string_view kDepotPrefix = "__local_depot";
constexpr int kDeepestType = 64;

/// 0 if it is not known.
std::uint64_t sizeOf(const DebugEntries& entries, std::uint64_t type) {
  std::uint64_t count = 1;
  for (int depth = 0; depth < kDeepestType && entries.contains(type); ++depth) {
    const DebugEntry& entry = entries.at(type);
    if (entry.byteSize) return count * *entry.byteSize;
    count *= entry.elements;
    type = entry.type;
  }
  return 0;
}

bool isAlignedPair(const DebugEntries& entries, std::uint64_t type) {
  for (int depth = 0; depth < kDeepestType && entries.contains(type); ++depth) {
    const DebugEntry& entry = entries.at(type);
    if (entry.byteSize) return entry.name == "float2" || entry.name == "int2" || entry.name == "uint2";
    type = entry.type;
  }
  return false;
}

bool overlap(const LocalVariables::ByOffset& variables) {
  std::uint64_t end = 0;
  for (const auto& [offset, variable] : variables) {
    if (offset < end) return true;
    end = offset + variable.size;
  }
  return false;
}

/// The registers that hold the address of frame variable `depot`: %SPL and %SP.
std::vector<RegisterId> stackPointers(const Function& function, std::uint32_t depot) {
  std::vector<RegisterId> pointers;
  for (const Instruction& instruction : function.blocks[0].code) {
    if (!instruction.isScalar(1)) continue;
    const Operand& source = instruction.operands[1];
    const bool named = instruction.is("mov") && source.kind == Operand::Kind::Frame && source.index == depot;
    const bool converted =
        instruction.is("cvta") && source.isRegister() && std::ranges::count(pointers, source.index) > 0;
    if (named || converted) pointers.push_back(instruction.operands[0].index);
  }
  return pointers;
}

void separateDepot(Function& function, std::uint32_t depot, const LocalVariables::ByOffset& variables) {
  const std::vector<RegisterId> pointers = stackPointers(function, depot);
  const auto isStackPointer = [&](const Operand& operand) {
    return operand.readsRegister() && std::ranges::count(pointers, operand.index) > 0;
  };
  std::map<std::uint64_t, std::uint32_t> indices;
  for (const auto& [offset, variable] : variables) {
    FrameVariable separate = function.frame[depot];
    separate.name = variable.name;
    separate.size = variable.size;
    indices[offset] = function.frame.size();
    separate.alignedPair = variable.alignedPair;
    function.frame.push_back(separate);
  }
  const auto redirect = [&](Operand& pointer, std::uint64_t& offset) {
    const auto after = variables.upper_bound(offset);
    if (after == variables.begin()) return;
    const auto found = std::prev(after);
    if (offset - found->first >= found->second.size) return;
    pointer.kind = Operand::Kind::Frame;
    pointer.index = indices[found->first];
    offset -= found->first;
  };
  forEachInstruction(function, [&](Instruction& instruction) {
    std::vector<Operand>& operands = instruction.operands;
    if (instruction.is("add") && instruction.isScalar(2) && isStackPointer(operands[1]) && operands[2].isImmediate()) {
      redirect(operands[1], operands[2].value);
    }
    for (Operand& operand : operands) {
      if (operand.role == Operand::Role::Address && isStackPointer(operand)) redirect(operand, operand.value);
    }
  });
}

}  // namespace

LocalVariables::LocalVariables(const Module& module) {
  std::vector<std::string_view> names{""};  // the number that stands for a depot is its place here
  const auto resolve = [&](std::string_view name) -> std::uint64_t {
    if (!name.starts_with(kDepotPrefix)) return 0;
    names.push_back(name);
    return names.size() - 1;
  };
  DebugEntries entries;
  try {
    entries = readDebugEntries(module.section(".debug_info", resolve), module.section(".debug_abbrev", resolve));
  } catch (const ParseError&) {
    return;
  }
  for (const auto& [position, entry] : entries) {
    if (entry.symbol == 0 || entry.symbol >= names.size()) continue;
    const DebugEntry& described = entries.contains(entry.abstractOrigin) ? entries.at(entry.abstractOrigin) : entry;
    const std::uint64_t size = sizeOf(entries, described.type);
    Variable& variable = depots_[names[entry.symbol]][entry.symbolOffset];
    if (size > variable.size) variable = {described.name, size, size == 8 && isAlignedPair(entries, described.type)};
  }
  std::erase_if(depots_, [](const auto& depot) { return overlap(depot.second); });
}

void LocalVariables::separate(Function& function) const {
  for (std::uint32_t index = 0, count = function.frame.size(); index < count; ++index) {
    const auto depot = depots_.find(function.frame[index].name);
    if (depot != depots_.end()) separateDepot(function, index, depot->second);
  }
}

}  // namespace memlane::ptx
