// SPDX-License-Identifier: MIT
// What the recorder sends to memlane: addresses where a trace has names. Never stored, so free to change.
#pragma once

#include "core/trace/records.h"

namespace memlane::trace {

/// A loaded executable or library, sent before the first stack that runs through it.
struct RawModule {
  std::string path;
  Address bias = 0;  ///< added to the file's addresses
  bool isMain = false;
};

struct RawFrame {
  Address pc = 0;    ///< within the calling or faulting instruction
  Address base = 0;  ///< this frame's own canonical frame address, which DW_OP_fbreg counts from
  Address rsp = 0;
  Address rbp = 0;
  Address rbx = 0;
  bool operator==(const RawFrame&) const = default;
};

/// Sent once for each distinct list of frames, before the first Call that uses it.
struct RawStack {
  StackId id = 0;
  std::vector<RawFrame> frames;  ///< innermost first, without the recorder's own
  /// The bytes around each frame's base, which hold the addresses and bounds of variable-length arrays.
  std::vector<std::pair<Address, Bytes>> memory;
};

/// Sent before a kernel's first launch.
struct RawKernel {
  KernelId id = 0;
  std::string symbol;        ///< mangled, as in the PTX
  Address hostFunction = 0;  ///< its launch stub; 0 if not known
};

struct RawBytes {
  CallId call = 0;
  Phase phase = Phase::Before;
  Address address = 0;
  Bytes bytes;
};

/// A place in device code, as the PTX's .file and .loc give it.
struct RawLocation {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// Each chain lists the access and then its callers, so that the nearest line of the user's own can be picked.
struct RawKernelFault {
  KernelFault fault;
  std::vector<RawLocation> chain;
  std::vector<RawLocation> otherChain;
};

/// The emulated device met something that it lacks, and ended the program.
struct RawUnsupported {
  std::string what;  ///< a whole sentence that names the call or instruction
  StackId stack = 0;
  std::vector<RawLocation> chain;  ///< for an instruction
};

using RawRecord = std::variant<RawModule, RawStack, RawKernel, RawBytes, RawKernelFault, RawUnsupported, DeviceInfo,
                               Symbol, Call, Result, KernelEffects, Annotation, Remark>;

}  // namespace memlane::trace
