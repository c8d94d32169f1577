// SPDX-License-Identifier: MIT
// What a checked kernel and the host exchange. This compiles for both.
#pragma once

#include "core/ptx/access_rules.h"

namespace memlane::gpu_checks {

/// What an instruction does to memory.
enum class Use : std::uint8_t {
  Read,
  Write,
  Update,      ///< a store of what was computed from the same place, as in ++count
  Accumulate,  ///< an atomic add or the like, whose total is wrong if it is read too early
  Refine,      ///< any other atomic that reads
};

/// What is known of a load, store or atomic before it runs. It is handed to the hooks as one constant.
struct Access {
  static constexpr std::uint32_t kMostSites = 1U << 11U;
  static constexpr std::uint32_t kOtherLines = 63;

  std::uint32_t site : 11;
  std::uint32_t taintBit : 5;
  std::uint32_t line : 6;  ///< counts the kernel's source lines that have accesses, up to kOtherLines
  std::uint32_t sizeLog : 3;
  std::uint32_t elementLog : 2;
  std::uint32_t kind : 3;       ///< a Use
  std::uint32_t trusted : 1;    ///< it is volatile or a library's, and so takes part in no race
  std::uint32_t inLibrary : 1;  ///< such code may read shared memory that it has not written

  [[nodiscard]] MEMLANE_HOST_DEVICE constexpr std::uint32_t size() const { return 1U << sizeLog; }
  [[nodiscard]] MEMLANE_HOST_DEVICE constexpr std::uint32_t elementSize() const { return 1U << elementLog; }
  [[nodiscard]] MEMLANE_HOST_DEVICE constexpr Use use() const { return static_cast<Use>(kind); }
};

/// Each register that may hold a never-written value has a second one, its taint. Its low bits stand for the loads
/// that the value came from, by their line and pointer.
inline constexpr std::uint32_t kTaintBits = 30;
inline constexpr std::uint32_t kCarriedTaint = 1U << 30U;   ///< it came by way of shared memory
inline constexpr std::uint32_t kComputedTaint = 1U << 31U;  ///< and was more than a copy by then

MEMLANE_HOST_DEVICE constexpr std::uint32_t taintOf(Access load) { return 1U << load.taintBit; }

/// What is kept track of in a block.
struct alignas(16) Tracking {
  std::uint64_t written = 0;    ///< the address of a bit for each byte; 0 if all count as written
  std::uint32_t footprint = 0;  ///< the first of its words in Launch::footprints, where read and written ones alternate
  /// A bit there stands for 2 to this power bytes. Unless it is 0, whole words are set, which takes no atomics.
  std::uint8_t grainLog = 0;
  bool padded = false;
  bool freed = false;
  bool hasSlack = false;  ///< the bytes up to the next multiple of kSlack belong to nothing else

  static constexpr std::uint64_t kSlack = 256;
};

/// A row of the table of blocks, which is sorted. Its first row is empty, and stands for no block.
struct Block : Tracking {
  ptx::Bounds bounds;
};

/// A pointer among a kernel's arguments, which the host has looked up. Its size is 0 if it leads to no live block.
struct Pointer {
  std::uint64_t value = 0;
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::uint32_t row = 0;
  Tracking tracking;
};

/// Bits count from here, so that those of an aligned access lie in one word.
MEMLANE_HOST_DEVICE constexpr std::uint64_t firstMappedByte(std::uint64_t begin) { return begin & ~std::uint64_t{31}; }

/// Rows of bytes that the host has written, by their offsets from firstMappedByte.
struct Rows {
  std::uint64_t first = 0;
  std::uint64_t width = 0;
  std::uint64_t pitch = 0;
  std::uint64_t count = 1;

  /// Enough for any one row.
  [[nodiscard]] MEMLANE_HOST_DEVICE constexpr std::uint64_t wordsInRow() const { return (width + 62) / 32; }
  /// Calls `set(word, bits)` for part `index` of wordsInRow() × count.
  template <class Set>
  MEMLANE_HOST_DEVICE void visit(std::uint64_t index, Set set) const {
    const std::uint64_t begin = first + index / wordsInRow() * pitch;
    const std::uint64_t word = begin / 32 + index % wordsInRow();
    if (word * 32 >= begin + width) return;
    const std::uint64_t left = begin + width - word * 32;
    set(word, (word == begin / 32 ? ~0U << begin % 32 : ~0U) & (left < 32 ? ~(~0U << left) : ~0U));
  }
};

/// One thread's access to a word of shared memory. A later epoch, and then a stronger kind, makes a greater number.
struct Touch {
  enum Kind : std::uint8_t { Refined, Accumulated, Changed, Agreed };  ///< Agreed: stored what was there already

  static constexpr std::uint32_t kLastEpoch = 1023;

  std::uint32_t line : 6;
  std::uint32_t bytes : 4;
  std::uint32_t thread : 10;
  std::uint32_t kind : 2;
  std::uint32_t epoch : 10;  ///< one more than the barriers that the thread has passed
};

/// Those up to Trap may end the kernel.
enum class FaultKind : std::uint8_t {
  OutOfBounds,
  Misaligned,
  Freed,
  NoBlock,
  Assertion,
  Trap,
  Padding,
  Unwritten,
  Race
};
enum class Space : std::uint8_t { Global, Shared, Constant, Generic };

/// A kernel writes one to the host's memory for each thread that is the earliest so far to make a mistake, so that it
/// outlives a fault that ends the context.
struct Fault {
  std::uint32_t launch = 0;  ///< its serial number, written last; 0 while the place is free
  std::uint16_t site = 0;
  FaultKind kind = FaultKind::OutOfBounds;
  Space space = Space::Global;
  std::uint64_t address = 0;
  std::uint64_t origin = 0;
  std::uint32_t home = 0;     ///< the row of the table, or the shared variable
  std::uint32_t landing = 0;  ///< the row of another live block that holds the address
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  Touch rival{};
  bool rivalRead = false;
  std::uint32_t tally = 0;
  std::uint64_t count = 0;  ///< so far
};

/// In the host's memory.
struct FaultLog {
  static constexpr std::uint32_t kCapacity = 8192;
  std::uint32_t hasNews = 0;
  std::uint32_t hasRun = 0;  ///< a launch with `announces` has started
  Fault faults[kCapacity];
};

/// Folds the faults of one kind, site and block. The high bits of its words are the launch's serial number, so a later
/// launch takes it over and nothing needs clearing.
struct Tally {
  static constexpr unsigned kSerialShift = 40;
  static constexpr std::uint64_t kLowBits = (std::uint64_t{1} << kSerialShift) - 1;

  std::uint64_t earliest = 0;  ///< the complement of the earliest thread's rank
  std::uint64_t count = 0;
  std::uint64_t logged = 0;
};

/// In the device's memory.
struct Workspace {
  static constexpr std::uint32_t kTallies = 1U << 15U;
  static constexpr std::uint32_t kServed = 1U << 13U;

  Tally tallies[kTallies];
  std::uint64_t served[kServed];  ///< holds each servedKey at its remainder
  std::uint32_t nextFault;
};

MEMLANE_HOST_DEVICE constexpr std::uint64_t mixed(std::uint64_t bits) {
  bits *= 0x9e3779b97f4a7c15;
  return bits ^ bits >> 29U;
}

/// Stands for the fact that the pointers of `root` rightly accessed the block in `row` during a launch.
MEMLANE_HOST_DEVICE constexpr std::uint64_t servedKey(std::uint32_t launch, std::uint32_t root, std::uint32_t row) {
  return mixed(std::uint64_t{launch} << Tally::kSerialShift ^ std::uint64_t{root} << 24U ^ row);
}

/// A checked kernel's last parameter.
struct Launch {
  static constexpr std::uint32_t kMostPointers = 16;

  std::uint64_t blocks = 0;
  std::uint64_t footprints = 0;  ///< 0 if they are not wanted
  std::uint64_t workspace = 0;
  std::uint64_t log = 0;
  std::uint32_t blockCount = 0;
  std::uint32_t serial = 0;
  std::uint32_t dynamicSharedBytes = 0;  ///< the program's own
  std::uint32_t cellCount = 0;           ///< 0 if shared memory is only checked for bounds
  std::uint32_t announces = 0;
  Pointer pointers[kMostPointers];  ///< a kernel takes only as many as it uses
};

/// The checks' own shared memory follows the program's: this, a SharedVariable for each, and then the cells.
struct alignas(16) SharedHeader {
  std::uint64_t carried;       ///< the load that stands for all never-written values which were stored in shared memory
  std::uint16_t lenientEpoch;  ///< one in which threads have synchronised by other means than a full barrier
  std::uint16_t variableCount;
  std::uint32_t size;  ///< of all this memory
};

struct alignas(16) SharedVariable {
  std::uint32_t begin;
  std::uint32_t size;
  std::uint32_t cells;  ///< the address of its first; 0 if it has none
};

/// What is known of a word of shared memory.
struct Cell {
  std::uint32_t lastWrite;  ///< a Touch
  std::uint32_t lastRead;
  std::uint32_t state;  ///< 0 if never written; else 1, with the taint of the value
};

/// A multiple of four, so that they can be cleared 16 bytes at a time.
MEMLANE_HOST_DEVICE constexpr std::uint32_t cellsFor(std::uint32_t bytes) { return (bytes / 16 + 2) * 4; }
MEMLANE_HOST_DEVICE constexpr std::uint32_t headerOffset(std::uint32_t dynamicBytes) {
  return (dynamicBytes + 15) & ~15U;
}
MEMLANE_HOST_DEVICE constexpr std::uint32_t ownSharedBytes(std::uint32_t variables, std::uint32_t cells) {
  return sizeof(SharedHeader) + variables * sizeof(SharedVariable) + cells * sizeof(Cell);
}

/// What the hook for a shared access returns in place of a cell's address.
inline constexpr std::uint32_t kNoCell = 0;
inline constexpr std::uint32_t kForbidden = 1;  ///< the access would land in the checks' own memory
inline constexpr std::uint32_t kUnknownVariable = ~0U;

/// In each thread's local memory.
struct Thread {
  const Launch* launch;
  std::uint32_t header;                  ///< the address of the SharedHeader
  std::uint32_t suspected;               ///< a taint: which of `suspects` have been set
  std::uint64_t suspects[kTaintBits];    ///< the first never-written load of each bit
  std::uint32_t unreported[kTaintBits];  ///< how many such loads there have been since
};

}  // namespace memlane::gpu_checks
