#pragma once

#include "core/rules/evidence/inquiry.h"

namespace memlane::rules {

using FaultKind = trace::KernelFault::Kind;

/// A kernel's fault, tied to the argument and the host's pointer that it came from.
struct KernelAccess {
  trace::KernelFault fault;
  bool inferred = false;  ///< from a GPU's error code and the launch's arguments, so thread and line are not known
  std::string kernel;
  Target target;  ///< the host's view of the pointer
  bool isArgument = false;
  const Pointer* stored = nullptr;  ///< where the kernel loaded the pointer, if it is not an argument
  std::string name;                 ///< the kernel's own name for it, or else the host's
  std::uint64_t elementSize = 1;
  bool hasRows = false;      ///< an array of arrays, so one index would be taken for a row
  trace::Location location;  ///< the kernel's line, or else the launch's

  /// "thread 232 of block 3 of kernel applyWind", or "kernel applyWind"
  [[nodiscard]] std::string who() const;
  /// "speed[1000]", or "element 17 of tile"
  [[nodiscard]] std::string element() const;
  /// The launch, and how the host and the kernel each name the pointer.
  [[nodiscard]] Note launchNote(const Inquiry& launch) const;
};

/// The faults of a launch. For a kernel that was not seen into, the one that explains a later error code, if any does.
std::vector<KernelAccess> kernelAccesses(const Inquiry& launch);

/// After such an error every call fails, whatever its arguments.
bool isStickyError(const replay::Step& step);
/// The value of an argument that has the size of a pointer.
std::optional<Address> asPointer(const trace::Bytes& argument);
/// Whether one of the launch's arguments, taken as an unsigned integer, is `value`.
bool passesNumber(const trace::Launch& launch, std::uint64_t value);
/// The step that first reports a sticky error, if `launch` may have caused it; otherwise kNoStep.
StepIndex stickyErrorAfter(const replay::History& history, StepIndex launch);

}  // namespace memlane::rules
