#include "core/replay/record_repair.h"

#include "core/trace/limits.h"

namespace memlane::replay {
namespace {

/// A name is copied into that of everything that lies beneath it.
void shorten(std::string& name) {
  if (name.size() > trace::kLongestName) name.replace(trace::kLongestName, name.size(), "...");
}

void repairVariables(std::vector<trace::Variable>& variables) {
  std::erase_if(variables, [](const trace::Variable& variable) { return !canExist({variable.address}); });
  for (trace::Variable& variable : variables) shorten(variable.name);
}

}  // namespace

bool repair(trace::Annotation& annotation) {
  shorten(annotation.name);
  return true;
}

bool repair(trace::Call& call) {
  shorten(call.name);
  if (auto* allocate = std::get_if<trace::Allocate>(&call.action)) {
    allocate->kind = std::max(allocate->kind, trace::MemoryKind::Heap);  // the kinds before it are variables
  }
  if (auto* copy = std::get_if<trace::Copy>(&call.action)) {
    copy->source.width = copy->destination.width;
    copy->source.height = copy->destination.height;
    copy->source.depth = copy->destination.depth;
  }
  return true;
}

bool repair(trace::Globals& globals) {
  repairVariables(globals.variables);
  return true;
}

bool repair(trace::Kernel& kernel) {
  shorten(kernel.name);
  for (trace::Parameter& parameter : kernel.parameters) shorten(parameter.name);
  return true;
}

bool repair(trace::KernelFault& fault) {
  fault.range.size = std::min(fault.range.size, kLargestBlock);
  fault.block.size = std::min(fault.block.size, kLargestBlock);
  return true;
}

bool repair(trace::Snapshot& snapshot) {
  return canExist(snapshot.range) && snapshot.range.size <= trace::kLargestChunkFrame;
}

bool repair(trace::Stack& stack) {
  for (trace::Frame& frame : stack.frames) repairVariables(frame.variables);
  return true;
}

bool repair(trace::Symbol& symbol) {
  shorten(symbol.name);
  if (isHost(symbol.kind)) symbol.kind = trace::MemoryKind::Symbol;
  return canExist({symbol.hostAddress, symbol.size}) && canExist({symbol.deviceAddress});
}

bool repair(trace::Type& type) {
  shorten(type.name);
  for (trace::Member& member : type.members) shorten(member.name);
  return type.id != 0 && type.size <= kLargestBlock;
}

}  // namespace memlane::replay
