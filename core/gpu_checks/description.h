// SPDX-License-Identifier: MIT
// What the build tells the recorder about a kernel. It is stored, encoded, in a variable of the kernel's module.
#pragma once

#include "core/gpu_checks/protocol.h"
#include "core/trace/raw_records.h"

namespace memlane::gpu_checks {

/// Added to a kernel's name, these name its checked twin and its description.
inline constexpr std::string_view kTwinSuffix = "$checked";
inline constexpr std::string_view kDescriptionSuffix = "$described";
/// A kernel of each module with twins, which takes the address of a Block's written bits, and Rows.
inline constexpr const char* kMarkingKernel = "memlaneMarkWritten";

struct Variable {
  std::string name;
  std::uint32_t size = 0;  ///< 0 for dynamic shared memory
};

/// Eight bytes of a kernel's parameters.
struct Argument {
  std::uint32_t parameter = 0;
  std::uint32_t offset = 0;
  auto operator<=>(const Argument&) const = default;
};

/// A load, store or atomic, or a place where the kernel gives up.
struct Site {
  Use use = Use::Read;
  std::uint32_t size = 0;
  std::uint32_t elementSize = 0;
  std::uint32_t place = 0;
  std::uint32_t root = 0;  ///< shared by the sites whose addresses derive from the same pointers
  Variable constant;       ///< the __constant__ variable that it indexes, if any
  std::string condition;   ///< of an assertion
};

/// Where an instruction is in the source, and then the calls that it was inlined at.
struct Place {
  std::vector<trace::RawLocation> chain;
  std::uint32_t line = 0;  ///< the same for all places on one line of the user's own
};

struct Description {
  std::string refusal;  ///< why the kernel has no twin, as in "it is recursive"; empty if it has one
  std::string unseen;   ///< what the twin does unchecked, as in "it calls scale in another file"
  bool mayWaitForOtherBlocks = false;
  bool usesHeap = false;
  std::vector<Variable> sharedVariables;  ///< the dynamic one, if any, is last
  /// For each of Launch::pointers, the arguments that it may be: a pointer and a size that is added to it look alike.
  std::vector<std::vector<Argument>> pointers;
  std::vector<Site> sites;
  std::vector<Place> places;
};

}  // namespace memlane::gpu_checks
