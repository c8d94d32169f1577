// SPDX-License-Identifier: MIT
// Records that describe what the host did, call by call.
#pragma once

#include <variant>

#include "core/trace/program.h"

namespace memlane::trace {

using CallId = std::uint64_t;  ///< counts from 1 in the order of writing
using Bytes = std::vector<std::uint8_t>;

/// A stream's handle. Each thread's own default stream has a handle of its own.
using StreamId = std::uint64_t;
inline constexpr StreamId kDefaultStream = 0;

enum class MemoryKind : std::uint8_t {
  Stack,
  Global,
  Heap,
  Pinned,
  Registered,  ///< host memory of another kind, pinned afterwards
  Managed,
  Device,
  Array,  ///< a cudaArray; its handle stands for its address
  Symbol,
  Constant,
  Shared,
  Local,
};

constexpr bool isPageable(MemoryKind kind) { return kind <= MemoryKind::Heap; }
constexpr bool isHost(MemoryKind kind) { return kind <= MemoryKind::Registered; }
constexpr bool isDevice(MemoryKind kind) { return kind >= MemoryKind::Device; }

enum class Access : std::uint8_t { Read, Write, ReadWrite };

struct Dim3 {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;
  bool operator==(const Dim3&) const = default;
};

/// Its Result gives the address and the pitch.
struct Allocate {
  MemoryKind kind = MemoryKind::Device;
  Address holder = 0;       ///< where the call was told to store the pointer; 0 where it returns it, as malloc does
  std::uint64_t width = 0;  ///< in bytes: the whole size, unless pitched
  std::uint64_t height = 1;
  std::uint64_t depth = 1;
  bool pitched = false;
};

struct Free {
  MemoryKind kind = MemoryKind::Device;  ///< what the function is meant for, whatever it was given
  Address address = 0;
};

/// The values of cudaMemcpyKind.
enum class Direction : std::uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Inferred, Invalid };

/// The two sides have the same width, height and depth. Positions given to a 3D copy are added to the addresses.
struct Copy {
  layout::Region destination;
  layout::Region source;
  Direction direction = Direction::Inferred;
  std::uint8_t dimensions = 1;
  bool async = false;
  /// Copies to and from a symbol: that side's address is the symbol argument, as passed, and `symbolOffset` is apart.
  bool toSymbol = false;
  bool fromSymbol = false;
  std::uint64_t symbolOffset = 0;
};

struct Fill {
  layout::Region destination;
  std::int32_t value = 0;  ///< as passed; only its low byte is used
  std::uint8_t dimensions = 1;
  bool async = false;
};

struct Launch {
  KernelId kernel = 0;
  Dim3 grid;
  Dim3 block;
  std::uint64_t sharedBytes = 0;
  std::vector<Bytes> arguments;
};

/// A call that orders work. Queries count as waits when they succeed.
struct Order {
  enum class Kind : std::uint8_t {
    WaitForDevice,
    WaitForStream,
    WaitForEvent,
    RecordEvent,
    StreamWaitsForEvent,
    HostFunction,
    Reset,  ///< waits, then frees everything
  };
  Kind kind = Kind::WaitForDevice;
  std::uint64_t event = 0;
};

/// A buffer handed to cuBLAS or cuSOLVER. A column of a matrix is a row of the region.
struct Operand {
  std::string name;     ///< the parameter's name in the library's manual
  std::string element;  ///< "float", "double", "int", "cuComplex", "cuDoubleComplex"; empty if untyped
  std::uint32_t elementSize = 1;
  layout::Region region;
  Access access = Access::Read;
  bool onDevice = true;  ///< where the library expects it
};

struct LibraryCall {
  std::vector<Operand> operands;
};

/// cudaGetLastError or cudaPeekAtLastError: its Result is what the program was told.
struct ErrorCheck {};

/// Any other call, with the handles and pointers that it was given. Recorded when it matters or fails.
struct OtherCall {
  std::vector<std::uint64_t> arguments;
};

/// A doubtful load or store in the host's own code. Recorded for the first time at each site.
struct HostAccess {
  enum class Kind : std::uint8_t {
    OutsideBlock,  ///< just outside the heap or pinned block at `block`
    Freed,         ///< inside the freed block at `block`
    BadIndex,      ///< `index` is outside an array of type `arrayType`; `range` is not known
    Unwritten,     ///< bytes that copy `cause` fetched from the device, where nothing had written them
    Pending,       ///< bytes that the asynchronous call `cause` may still be using
  };
  Kind kind = Kind::OutsideBlock;
  layout::Range range;
  Access access = Access::Read;
  Address block = 0;
  CallId cause = 0;
  std::int64_t index = 0;
  std::string arrayType;  ///< as the compiler spells it: "float [6][5]"
};

/// A fatal signal.
struct Crash {
  std::int32_t signal = 0;
  bool addressKnown = false;  ///< the processor gives none for an address that is not canonical
  Address address = 0;
  Access access = Access::Read;
  std::uint64_t exhaustedStack = 0;      ///< the stack's limit in bytes, if the thread ran out of it
  std::vector<std::uint64_t> registers;  ///< the general ones; one of them holds a pointer that was followed
};

using Action =
    std::variant<OtherCall, Allocate, Free, Copy, Fill, Launch, Order, LibraryCall, ErrorCheck, HostAccess, Crash>;

/// Written before the call executes, so a call with no Result is one that never returned.
/// A heap block that turns out to matter only later is announced by an Allocate with no stack.
struct Call {
  CallId id = 0;
  std::string name;  ///< "cudaMemcpy2D", "malloc", "new[]"; a launch is "cudaLaunchKernel"
  StackId stack = 0;
  std::uint32_t thread = 0;  ///< counts from 0 in order of appearance
  StreamId stream = kDefaultStream;
  Action action;
};

struct Result {
  CallId call = 0;
  std::int32_t status = 0;
  std::string statusName;  ///< "cudaErrorInvalidValue", "CUBLAS_STATUS_INVALID_VALUE"; empty for success
  Address address = 0;     ///< what an Allocate returned
  std::uint64_t pitch = 0;
};

}  // namespace memlane::trace
