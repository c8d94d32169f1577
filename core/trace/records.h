// SPDX-License-Identifier: MIT
// All that a trace can hold. The encoding follows from these definitions (codec.h), so in a released format:
// add fields, enumerators and variant alternatives only at the end, and never remove or reorder one.
#pragma once

#include "core/trace/calls.h"

namespace memlane::trace {

enum class DeviceKind : std::uint8_t { Emulated, Gpu };

/// The first record.
struct Run {
  DeviceKind device = DeviceKind::Emulated;
  std::string program;  ///< the first source or the binary, as the user named it
  bool hasDebugInfo = false;
  bool checksHostAccesses = false;
  bool checksKernels = false;
  bool unoptimised = false;  ///< all of the user's host code was built at -O0, so every variable is in the trace
};

struct DeviceInfo {
  std::string name;
  std::uint64_t capacity = 0;
};

/// A __device__, __constant__ or __managed__ variable. Written again if its device address becomes known.
struct Symbol {
  std::string name;  ///< demangled in a trace
  MemoryKind kind = MemoryKind::Symbol;
  Address hostAddress = 0;    ///< the host's stand-in, which names it in calls
  Address deviceAddress = 0;  ///< 0 if not known
  std::uint64_t size = 0;
};

enum class Phase : std::uint8_t { Before, After };

using ChunkId = std::uint32_t;

/// Bytes seen just before a call, or once its work was done. Those of deferred work come later in the trace.
struct Snapshot {
  CallId call = 0;
  Phase phase = Phase::Before;
  layout::Range range;
  ChunkId chunk = 0;
};

/// One load, store or atomic, by those threads of a warp that go to the same block of memory.
struct WarpAccess {
  std::uint64_t block = 0;  ///< counted with x fastest, then y, then z
  std::uint32_t warp = 0;
  std::uint32_t lanes = 0;  ///< a bit for each thread that takes part
  Access access = Access::Read;
  std::uint32_t size = 0;
  Address first = 0;
  std::vector<std::int64_t> offsets;  ///< from `first`, for each of those threads
};

/// What a kernel did to the memory that outlives it. Without this record, nothing is known of that.
struct KernelEffects {
  CallId call = 0;
  std::vector<layout::Range> read;     ///< sorted, disjoint, and each within one block
  std::vector<layout::Range> written;  ///< likewise
  bool exact = true;                   ///< false if there were too many ranges, and gaps between them were closed
  std::vector<WarpAccess> accesses;    ///< the first of the first warps, by warp and then in order; may be empty
  bool allAccesses = false;
};

struct ThreadIndex {
  Dim3 block;
  Dim3 thread;
};

/// One wrong access in a kernel, standing for all of its kind by the same source line in the same block of memory.
struct KernelFault {
  enum class Kind : std::uint8_t {
    OutOfBounds,  ///< outside `block`, which the pointer came from
    Padding,      ///< between the rows of the pitched `block`
    Misaligned,
    Freed,
    NoBlock,  ///< the pointer came from no memory that the device can reach: null, host memory or garbage
    Unwritten,
    SharedRace,
    Assertion,  ///< `variable` holds the condition
    Trap,
    StackOverflow,
    Stopped,  ///< not a mistake: where the kernel was when the run was stopped
  };
  CallId call = 0;
  Kind kind = Kind::OutOfBounds;
  Access access = Access::Read;
  layout::Range range;
  Address pointer = 0;  ///< the value that the address was derived from
  MemoryKind memory = MemoryKind::Device;
  layout::Range block;
  std::string variable;  ///< the shared, local or global variable that `block` is, if any; demangled in a trace
  bool dynamicShared = false;
  ThreadIndex thread;       ///< the first to do it, in launch order
  std::uint64_t count = 1;  ///< accesses in this launch
  Location location;        ///< the nearest line of the user's own
  /// The earlier access of a race.
  Access otherAccess = Access::Read;
  ThreadIndex otherThread;
  Location otherLocation;
};

/// A block's name and shape, stated by the program for types that it chooses at run time.
struct Annotation {
  Address address = 0;
  std::string name;
  std::string element;  ///< "float", "uint8_t", "cuDoubleComplex", "float3", "double*"...
  std::uint64_t rows = 1;
  std::uint64_t columns = 0;
  std::uint64_t pitch = 0;   ///< 0 for rows with no gap
  bool columnMajor = false;  ///< `rows` are those of memory, so each is then a column of the matrix
};

/// Something that the reader of a report should know about how the run was made.
struct Remark {
  std::string text;
};

/// The program's output, where memlane rather than a terminal received it.
struct Output {
  std::string text;
};

enum class Outcome : std::uint8_t { Ran, BuildFailed, Unsupported, Timeout, Interrupted };

/// The last record of a complete trace.
struct Ending {
  Outcome outcome = Outcome::Ran;
  std::optional<std::int32_t> exit;
  std::optional<std::int32_t> signal;
  std::string reason;  ///< the compiler's message, or what is unsupported
  Location location;
};

/// A record is written after everything that it refers to, except that types may refer to later types.
using Record = std::variant<Run, Source, Type, Stack, Globals, Kernel, DeviceInfo, Symbol, Call, Result, Snapshot,
                            KernelEffects, KernelFault, Annotation, Remark, Output, Ending>;

}  // namespace memlane::trace
