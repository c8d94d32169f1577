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
  if (orSlack && block.hasSlack && !block.freed) size += (0 - size) % Block::kSlack;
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

/// Each thread comes here once for each of its pointers.
static __device__ __noinline__ U32 lookUp(const Thread* thread, U64 origin, U64 address, Access access, U32 root) {
  const Launch& launch = *thread->launch;
  const U32 row = rowAtOrBefore(launch, origin);
  const Block& block = inGlobal<Block>(launch.blocks)[row];
  const ptx::Bounds bounds = extentOf(block);
  if (block.freed || !ptx::isWithin(bounds, origin, 1) || !ptx::isWithin(bounds, address, access.size()) ||
      ptx::isMisaligned(address, access.size())) {
    return judgeAddress(thread, origin, address, access);
  }
  const U64 key = servedKey(launch.serial, root, row);
  std::uint64_t& served = inGlobal<Workspace>(launch.workspace)->served[key % Workspace::kServed];
  if (served != key) served = key;
  return row;
}

static __device__ __noinline__ void checkPadding(const Thread* thread, U32 row, U64 origin, U64 address,
                                                 Access access) {
  if (!ptx::isInPadding(inGlobal<Block>(thread->launch->blocks)[row].bounds, address)) return;
  report(thread, {0, static_cast<std::uint16_t>(access.site), FaultKind::Padding, Space::Global, address, origin, row});
}

/// Looking first spares nearly all the atomics. A cache that is behind only costs one.
__device__ inline void setBits(U32* word, U32 bits) {
  if ((__ldca(word) & bits) != bits) atomicOr(word, bits);
}

__device__ inline U32 lowBits(U32 count) { return (1U << count) - 1; }

__device__ inline void leaveFootprint(U32* words, U64 offset, U32 grainLog, Access access) {
  const auto bit = static_cast<U32>(offset >> grainLog);
  const U32 bits = (lowBits(access.size() >> min(grainLog, 31U)) | 1U) << bit % 32;
  if (access.use() != Use::Write && access.use() != Use::Update) setBits(words + bit / 32 * 2, bits);
  if (access.use() != Use::Read) setBits(words + bit / 32 * 2 + 1, bits);
}

/// Returns a bit for each element of which no byte was ever written.
static __device__ __noinline__ U32 findUnwritten(Thread* thread, const U32* word, U32 row, U64 address, Access access) {
  const U32 written = current(*word) >> address % 32;
  U32 elements = 0;
  for (U32 element = access.size() >> access.elementLog; element-- > 0;) {
    elements =
        elements << 1U | (((written >> (element << access.elementLog)) & lowBits(access.elementSize())) == 0 ? 1 : 0);
  }
  if (elements == 0) return 0;
  address += (__ffs(elements) - 1) << access.elementLog;
  if (access.use() == Use::Read) {
    suspect(thread, access, address, false);
  } else {
    report(thread, {0, static_cast<std::uint16_t>(access.site), FaultKind::Unwritten, Space::Global, address, 0, row});
  }
  return elements;
}

/// The fields of a Block after its bounds, in one load.
struct Tracking {
  U64 written;
  U32 footprint;
  std::uint8_t grainLog;
  bool padded;
};

/// `row` is where the same pointers led last time. Returns the row for next time, and above it findUnwritten's bits.
/// A store of a mere copy of a never-written value has its `taint`, and leaves the bytes as unwritten as they were.
MEMLANE_HOOK U64 memlaneGlobalAccess(Thread* thread, U64 blocks, U64 footprints, U32 row, U64 origin, U64 address,
                                     U32 accessBits, U32 root, U32 taint) {
  const auto access = bitsAs<Access>(accessBits);
  ptx::Bounds bounds = extentOf(inGlobal<Block>(blocks)[row]);
  bool isStray = false;
  if (origin - bounds.begin >= bounds.size || !ptx::isWithin(bounds, address, access.size()) ||
      ptx::isMisaligned(address, access.size())) {
    row = lookUp(thread, origin, address, access, root);
    isStray = (row & kStray) != 0;
    row &= ~kStray;
    if (row == 0) return 0;
    bounds = extentOf(inGlobal<Block>(blocks)[row]);
  }
  const auto tracking =
      bitsAs<Tracking>(__ldg(reinterpret_cast<const ulonglong2*>(&inGlobal<Block>(blocks)[row].written)));
  const U64 offset = address - firstMappedByte(bounds.begin);
  if (footprints != 0) {
    leaveFootprint(inGlobal<U32>(footprints) + tracking.footprint, offset, tracking.grainLog, access);
    if (tracking.padded && !isStray) checkPadding(thread, row, origin, address, access);
  }
  if (tracking.written == 0) return row;
  U32* word = inGlobal<U32>(tracking.written) + offset / 32;
  const U32 bits = lowBits(access.size()) << address % 32;
  if ((__ldca(word) & bits) == bits) return row;
  const bool reads = access.use() != Use::Write && access.use() != Use::Update;
  const U64 unwritten = reads && !isStray ? findUnwritten(thread, word, row, address, access) : 0;
  if (access.use() != Use::Read && (taint == 0 || (taint & kComputedTaint) != 0)) atomicOr(word, bits);
  return unwritten << 32U | row;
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
