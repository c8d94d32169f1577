// SPDX-License-Identifier: MIT
// Checks an access to global memory against the table of blocks.
#pragma once

#include "core/gpu_checks/device/reporting.cuh"

namespace memlane::gpu_checks {

/// The row of the last block that starts at or before `address`.
__device__ inline U32 rowAtOrBefore(const Launch& launch, U64 address) {
  const Block* blocks = inGlobal<Block>(launch.blocks);
  U32 row = 0;
#pragma unroll 1
  for (U32 count = launch.blockCount; count > 1; count -= count / 2) {
    if (__ldg(&blocks[row + count / 2].bounds.begin) <= address) row += count / 2;
  }
  return row;
}

__device__ inline ptx::Bounds extentOf(const Block& block) {
  const ulonglong2 both = __ldg(reinterpret_cast<const ulonglong2*>(&block.bounds));
  return {both.x, both.y};
}

/// With `orSlack`, also if `address` is just past the block's end.
__device__ inline U32 rowHolding(const Launch& launch, U64 address, bool orSlack = false) {
  const U32 row = rowAtOrBefore(launch, address);
  const Block& block = inGlobal<Block>(launch.blocks)[row];
  U64 size = block.bounds.size;
  if (orSlack && block.hasSlack && !block.freed) size += (0 - size) % Tracking::kSlack;
  return address - block.bounds.begin < size ? row : 0;
}

__device__ inline bool serves(const Block& block, U64 address, U32 size) {
  return !block.freed && ptx::isWithin(block.bounds, address, size);
}

inline constexpr U32 kStray = 1U << 31U;

/// Returns the row of the block that the access lands in, or 0; with kStray if it should not.
static __device__ __noinline__ U32 judgeAddress(const Thread* thread, U64 origin, U64 address, Access access) {
  const Launch& launch = *thread->launch;
  const Block* blocks = inGlobal<Block>(launch.blocks);
  const U32 target = rowHolding(launch, address);
  const U32 landing = serves(blocks[target], address, access.size()) ? target : 0;
  const bool misaligned = ptx::isMisaligned(address, access.size());
  U32 home = rowHolding(launch, origin);
  // A pointer may stand outside every block, as one before the start or past the end does.
  if (landing != 0 && (home == 0 || blocks[home].freed)) home = landing;
  if (home == landing && home != 0 && !misaligned) return home;

  if (landing == 0 && (home == 0 || origin != blocks[home].bounds.begin)) {
    if (const U32 near = rowHolding(launch, address, true); near != 0 && (home == 0 || !blocks[near].freed))
      home = near;
  }
  if (home == 0) home = rowHolding(launch, origin, true);
  FaultKind kind = misaligned ? FaultKind::Misaligned : FaultKind::OutOfBounds;
  if (home == 0 || blocks[home].freed) kind = home == 0 ? FaultKind::NoBlock : FaultKind::Freed;
  report(thread, {0, static_cast<std::uint16_t>(access.site), kind, Space::Global, address, origin, home,
                  misaligned ? 0 : landing});
  return misaligned ? 0 : landing | kStray;
}

__device__ inline U32 lowBits(U32 count) { return (1U << count) - 1; }
__device__ inline bool reads(Access access) { return access.use() != Use::Write && access.use() != Use::Update; }
__device__ inline bool writes(Access access) { return access.use() != Use::Read; }

__device__ inline Tracking trackingOf(const Block& block) {
  return bitsAs<Tracking>(__ldg(reinterpret_cast<const ulonglong2*>(&block)));
}

/// The bits that stand for an access within a block.
class Marks {
 public:
  __device__ Marks(U64 footprints, U64 begin, const Tracking& tracking, U64 address, Access access)
      : footprints_(footprints),
        tracking_(tracking),
        access_(access),
        offset_(address - firstMappedByte(begin)),
        bits_(lowBits(access.size()) << address % 32) {}

  /// True if all that the access does has been done before, so that there is nothing to check or set. A cache that is
  /// behind only costs a closer look.
  [[nodiscard]] __device__ bool areAllSet() const {
    U32 missing = tracking_.written != 0 ? ~*written() : 0;
    if (footprints_ != 0) {
      if (reads(access_)) missing |= ~*footprint();
      if (writes(access_)) missing |= ~footprint()[1];
      if (tracking_.padded) missing = ~0U;
    }
    return (missing & bits_) == 0;
  }

  __device__ void leaveFootprint() const {
    if (reads(access_)) setFootprint(footprint());
    if (writes(access_)) setFootprint(footprint() + 1);
  }

  /// A bit for each element of which no byte was ever written.
  [[nodiscard]] __device__ U32 unwrittenElements() const {
    if (tracking_.written == 0 || (*written() & bits_) == bits_) return 0;
    const U32 known = current(*written()) >> offset_ % 32;
    U32 elements = 0;
#pragma unroll 1
    for (U32 element = access_.size() >> access_.elementLog; element-- > 0;) {
      const bool isUnwritten = ((known >> (element << access_.elementLog)) & lowBits(access_.elementSize())) == 0;
      elements = elements << 1U | (isUnwritten ? 1 : 0);
    }
    return elements;
  }

  __device__ void setWritten() const {
    if (tracking_.written != 0) atomicOr(written(), bits_);
  }

 private:
  [[nodiscard]] __device__ U32* written() const { return inGlobal<U32>(tracking_.written) + offset_ / 32; }
  [[nodiscard]] __device__ U32* footprint() const {
    return inGlobal<U32>(footprints_) +
           (tracking_.footprint + static_cast<U32>(offset_ >> tracking_.grainLog) / 32 * 2);
  }

  __device__ void setFootprint(U32* word) const {
    if (tracking_.grainLog != 0) {
      *word = ~0U;
    } else {
      atomicOr(word, bits_);
    }
  }

  U64 footprints_;
  Tracking tracking_;
  Access access_;
  U64 offset_;
  U32 bits_;
};

__device__ inline bool fits(const ptx::Bounds& bounds, U64 address, Access access) {
  return ptx::isWithin(bounds, address, access.size()) && !ptx::isMisaligned(address, access.size());
}

__device__ inline void noteServed(const Launch& launch, U32 root, U32 row) {
  const U64 key = servedKey(launch.serial, root, row);
  std::uint64_t& served = inGlobal<Workspace>(launch.workspace)->served[key % Workspace::kServed];
  if (served != key) served = key;
}

/// `row` is a guess at the origin's. Returns the row that the access went to, and above it a bit for each element that
/// was never written. A store of a mere copy of such a value has its `taint`, and leaves the bytes as they were.
static __device__ __noinline__ U64 checkFully(Thread* thread, U32 row, U64 origin, U64 address, U32 accessBits,
                                              U32 root, U32 taint) {
  const auto access = bitsAs<Access>(accessBits);
  const Launch& launch = *thread->launch;
  const Block* blocks = inGlobal<Block>(launch.blocks);
  if (!ptx::isWithin(extentOf(blocks[row]), origin, 1)) row = rowAtOrBefore(launch, origin);
  const ptx::Bounds home = extentOf(blocks[row]);
  const bool isAtHome = ptx::isWithin(home, origin, 1) && fits(home, address, access) && !trackingOf(blocks[row]).freed;
  if (!isAtHome) row = judgeAddress(thread, origin, address, access);
  const bool isStray = (row & kStray) != 0;
  row &= ~kStray;
  if (row == 0) return 0;

  const Tracking tracking = trackingOf(blocks[row]);
  const Marks marks(launch.footprints, extentOf(blocks[row]).begin, tracking, address, access);
  const auto site = static_cast<std::uint16_t>(access.site);
  if (launch.footprints != 0) {
    marks.leaveFootprint();
    if (isAtHome) noteServed(launch, root, row);
    if (tracking.padded && !isStray && ptx::isInPadding(blocks[row].bounds, address)) {
      report(thread, {0, site, FaultKind::Padding, Space::Global, address, origin, row});
    }
  }
  const U32 unwritten = reads(access) && !isStray ? marks.unwrittenElements() : 0;
  if (unwritten != 0 && writes(access)) {
    report(thread, {0, site, FaultKind::Unwritten, Space::Global, address, 0, row});
  } else if (unwritten != 0) {
    suspect(thread, access, address + ((__ffs(unwritten) - 1) << access.elementLog), false);
  }
  if (writes(access) && (taint == 0 || (taint & kComputedTaint) != 0)) marks.setWritten();
  return U64{unwritten} << 32U | row;
}

/// For an address that derives from an argument. The last six parameters are its Pointer. Returns what checkFully does.
MEMLANE_HOOK U64 memlaneArgumentAccess(Thread* thread, U64 footprints, U64 origin, U64 address, U32 accessBits,
                                       U32 root, U32 taint, U64 value, U64 begin, U64 size, U32 row, U64 written,
                                       U64 restOfTracking) {
  const auto access = bitsAs<Access>(accessBits);
  const auto tracking = bitsAs<Tracking>(ulonglong2{written, restOfTracking});
  if (origin == value && fits({begin, size}, address, access) &&
      Marks(footprints, begin, tracking, address, access).areAllSet())
    return 0;
  return checkFully(thread, row, origin, address, accessBits, root, taint);
}

/// For any other. `row` is where the same pointers led last time, so that each is looked up once.
MEMLANE_HOOK U64 memlaneGlobalAccess(Thread* thread, U64 footprints, U64 origin, U64 address, U32 accessBits, U32 root,
                                     U32 taint, U64 blocks, U32 row) {
  const auto access = bitsAs<Access>(accessBits);
  const Block& block = inGlobal<Block>(blocks)[row];
  const ptx::Bounds bounds = extentOf(block);
  const Tracking tracking = trackingOf(block);
  if (origin - bounds.begin < bounds.size && fits(bounds, address, access) &&
      Marks(footprints, bounds.begin, tracking, address, access).areAllSet())
    return row;
  return checkFully(thread, row, origin, address, accessBits, root, taint);
}

static __device__ __noinline__ void reportConstant(const Thread* thread, U64 offset, Access access) {
  const FaultKind kind = ptx::isMisaligned(offset, access.size()) ? FaultKind::Misaligned : FaultKind::OutOfBounds;
  report(thread, {0, static_cast<std::uint16_t>(access.site), kind, Space::Constant, offset});
}

MEMLANE_HOOK void memlaneConstantAccess(const Thread* thread, U32 offset, U32 size, U32 accessBits) {
  const auto access = bitsAs<Access>(accessBits);
  if (!ptx::isWithin({0, size}, offset, access.size())) reportConstant(thread, offset, access);
}

/// See kMarkingKernel.
extern "C" __global__ void memlaneMarkWritten(U32* words, Rows rows) {
  const U64 threads = U64{gridDim.x} * blockDim.x;
  for (U64 index = U64{blockIdx.x} * blockDim.x + threadIdx.x; index < rows.wordsInRow() * rows.count;
       index += threads) {
    rows.visit(index, [words](U64 word, U32 bits) { atomicOr(words + word, bits); });
  }
}

}  // namespace memlane::gpu_checks
