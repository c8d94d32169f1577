// SPDX-License-Identifier: MIT
// Checks an access to shared memory for its bounds, for bytes that were never written, and for races.
#pragma once

#include "core/gpu_checks/device/reporting.cuh"

namespace memlane::gpu_checks {

__device__ inline SharedVariable& variableAt(U32 header, U32 index) {
  return inShared<SharedVariable>(header + sizeof(SharedHeader))[index];
}

__device__ inline ptx::Bounds boundsOf(const SharedVariable& variable) { return {variable.begin, variable.size}; }

__device__ inline U32 variableHolding(U32 header, U64 address) {
  U32 found = kUnknownVariable;
#pragma unroll 1
  for (U32 index = inShared<SharedHeader>(header)->variableCount; index-- > 0;) {
    const SharedVariable& variable = variableAt(header, index);
    if (address - variable.begin < variable.size || address == variable.begin) found = index;
  }
  return found;
}

__device__ inline U32 cellAt(const SharedVariable& variable, U32 address) {
  return variable.cells == kNoCell ? kNoCell : variable.cells + (address / 4 - variable.begin / 4) * sizeof(Cell);
}

/// The fault has the address as an offset in the variable.
__device__ inline Fault sharedFault(const Thread* thread, FaultKind kind, U32 site, U32 home, U32 address) {
  return {
      0,   static_cast<std::uint16_t>(site), kind, Space::Shared, address - variableAt(thread->header, home).begin, 0,
      home};
}

static __device__ __noinline__ U32 findCell(const Thread* thread, U32 home, U64 origin, U32 address, Access access) {
  const U32 header = thread->header;
  const bool isSure = home != kUnknownVariable;
  if (__isShared(reinterpret_cast<void*>(origin))) origin = __cvta_generic_to_shared(reinterpret_cast<void*>(origin));
  if (!isSure) home = variableHolding(header, origin);
  const auto holds = [&](U32 index) {
    return index != kUnknownVariable && ptx::isWithin(boundsOf(variableAt(header, index)), address, access.size());
  };
  const U32 target = holds(home) ? home : variableHolding(header, address);
  const bool misaligned = ptx::isMisaligned(address, access.size());
  if (home == kUnknownVariable ||
      (!isSure && holds(target) &&
       !ptx::surelyStrayed(origin, boundsOf(variableAt(header, home)), boundsOf(variableAt(header, target))))) {
    home = target;
  }
  if (holds(home) && !misaligned) return cellAt(variableAt(header, home), address);
  if (home != kUnknownVariable) {
    report(thread, sharedFault(thread, misaligned ? FaultKind::Misaligned : FaultKind::OutOfBounds, access.site, home,
                               address));
  }
  return address + access.size() - 1 - header < inShared<SharedHeader>(header)->size && !misaligned ? kForbidden
                                                                                                    : kNoCell;
}

/// Returns the address of the first cell of the access, or kNoCell or kForbidden. `home` is the variable that it surely
/// derives from, and the last three parameters are its SharedVariable; its size is 0 if there is none.
MEMLANE_HOOK U32 memlaneSharedAccess(const Thread* thread, U64 origin, U32 address, U32 accessBits, U32 home, U32 begin,
                                     U32 size, U32 cells) {
  const auto access = bitsAs<Access>(accessBits);
  const U32 offset = address - begin;
  if (offset < size && access.size() <= size - offset && !ptx::isMisaligned(address, access.size()))
    return cellAt({begin, size, cells}, address);
  return findCell(thread, home, origin, address, access);
}

/// One element of an access. `stamp` is a Touch with the thread and its epoch.
class Element {
 public:
  __device__ Element(Thread* thread, U32 cell, U32 address, U32 accessBits, U32 stamp)
      : thread_(thread),
        cell_(cell),
        address_(address),
        access_(bitsAs<Access>(accessBits)),
        touch_(bitsAs<Touch>(stamp)) {
    touch_.line = access_.line;
    touch_.bytes = access_.elementSize() >= 4 ? 0xf : ((1U << access_.elementSize()) - 1) << address % 4;
  }

  [[nodiscard]] __device__ Access access() const { return access_; }
  [[nodiscard]] __device__ bool mayRace() const { return access_.trusted == 0 && touch_.epoch != Touch::kLastEpoch; }
  /// Races are looked for in the first word of a double alone.
  [[nodiscard]] __device__ volatile Cell& cell() const { return *inShared<Cell>(cell_); }

  [[nodiscard]] __device__ U32 state() const {
    const U32 first = cell().state;
    return access_.elementSize() == 8 ? first | (&cell())[1].state : first;
  }

  __device__ void setState(U32 state) const {
    cell().state = state;
    if (access_.elementSize() == 8) (&cell())[1].state = state;
  }

  __device__ void read() const {
    cell().lastRead = bitsAs<U32>(touch_);
    const auto write = bitsAs<Touch>(cell().lastWrite);
    if (overlaps(write) && (write.kind == Touch::Changed || write.kind == Touch::Accumulated)) reportRace(write, false);
  }

  /// Returns the write that was known before.
  __device__ Touch write(Touch::Kind kind) const {
    Touch mine = touch_;
    mine.kind = kind;
    const auto earlier = bitsAs<Touch>(atomicMax(&inShared<Cell>(cell_)->lastWrite, bitsAs<U32>(mine)));
    if (kind == Touch::Agreed) return earlier;
    if (overlaps(earlier) && (earlier.kind == Touch::Changed || kind == Touch::Changed)) {
      reportRace(earlier, false);
    } else if (const auto read = bitsAs<Touch>(cell().lastRead); overlaps(read) && kind != Touch::Refined) {
      reportRace(read, true);
    }
    return earlier;
  }

  /// Called together by the lanes of one store that change what is there.
  __device__ void checkOtherLanes(Touch earlier) const {
    const U32 lanes = __activemask();
    if (!__any_sync(lanes, earlier.epoch == touch_.epoch && earlier.line == touch_.line)) return;
    const U32 first = __ffs(__match_any_sync(lanes, address_)) - 1;
    if (first == touch_.thread % warpSize) return;
    Touch rival = touch_;
    rival.thread = touch_.thread / warpSize * warpSize + first;
    rival.kind = Touch::Changed;
    tell(thread_, address_, access_, rival, false);
  }

 private:
  /// Lanes of one warp are taken to run in step.
  [[nodiscard]] __device__ bool overlaps(Touch other) const {
    return other.epoch == touch_.epoch && other.thread / warpSize != touch_.thread / warpSize &&
           (other.bytes & touch_.bytes) != 0;
  }

  __device__ void reportRace(Touch rival, bool rivalRead) const {
    // A thread that stored the same value may have said so meanwhile.
    const auto latest = bitsAs<Touch>(cell().lastWrite);
    if (latest.epoch != touch_.epoch || latest.kind != Touch::Agreed)
      tell(thread_, address_, access_, rival, rivalRead);
  }

  static __device__ __noinline__ void tell(const Thread* thread, U32 address, Access access, Touch rival,
                                           bool rivalRead) {
    if (current(inShared<SharedHeader>(thread->header)->lenientEpoch) == rival.epoch) return;
    Fault fault = sharedFault(thread, FaultKind::Race, access.site, variableHolding(thread->header, address), address);
    fault.rival = rival;
    fault.rivalRead = rivalRead;
    report(thread, fault);
  }

  Thread* thread_;
  U32 cell_;
  U32 address_;
  Access access_;
  Touch touch_;
};

inline constexpr U32 kWritten = 1;

static __device__ __noinline__ void suspectShared(Thread* thread, Access access, U32 address) {
  suspect(thread, access, address, true);
}

/// Returns the taint of the value.
MEMLANE_HOOK U32 memlaneSharedLoad(Thread* thread, U32 cell, U32 address, U32 accessBits, U32 stamp) {
  const Element element(thread, cell, address, accessBits, stamp);
  if (element.mayRace()) element.read();
  const U32 state = element.state();
  if (state != 0 || element.access().inLibrary != 0) return state & ~kWritten;
  suspectShared(thread, element.access(), address);
  return taintOf(element.access());
}

/// Returns the state of a cell that is given a value with `taint`.
static __device__ __noinline__ U32 carry(const Thread* thread, U32 taint) {
  auto* carried = reinterpret_cast<U64*>(&inShared<SharedHeader>(thread->header)->carried);
  const U32 own = taint & thread->suspected;
  if (own != 0 && current(*carried) == 0) atomicCAS(carried, 0, thread->suspects[__ffs(own) - 1]);
  return kWritten | kCarriedTaint | (taint & kComputedTaint);
}

/// Stores `value`, and returns whether that changed anything.
__device__ inline bool exchange(U32 address, U64 value, U32 size) {
  if (size == 8) return atomicExch(inShared<U64>(address), value) != value;
  if (size == 4) return atomicExch(inShared<U32>(address), value) != static_cast<U32>(value);
  U32* word = inShared<U32>(address & ~3U);
  const U32 mask = ((1U << 8 * size) - 1) << address % 4 * 8;
  const U32 bits = (static_cast<U32>(value) << address % 4 * 8) & mask;
  for (U32 old = current(*word);;) {
    if ((old & mask) == bits) return false;
    const U32 found = atomicCAS(word, old, (old & ~mask) | bits);
    if (found == old) return true;
    old = found;
  }
}

/// Unless it is trusted, the store is made here: only an exchange can tell which of two threads changed the value.
MEMLANE_HOOK void memlaneSharedStore(Thread* thread, U32 cell, U32 address, U32 accessBits, U32 stamp, U64 value,
                                     U32 taint) {
  const Element element(thread, cell, address, accessBits, stamp);
  const Access access = element.access();
  // A cell has one state for its four bytes.
  const bool isTainted = (taint & ~kComputedTaint) != 0 && access.elementSize() >= 4;
  element.setState(isTainted ? carry(thread, taint) : kWritten);
  if (access.trusted != 0) return;
  bool changes = exchange(address, value, access.elementSize());
  if (!element.mayRace()) return;
  // Lanes that count in one place all store the same sum, and all but one are lost.
  if (access.use() == Use::Update) changes = __any_sync(__activemask(), changes);
  if (changes) {
    element.checkOtherLanes(element.write(Touch::Changed));
  } else if (access.use() != Use::Update) {
    element.write(Touch::Agreed);
  }
}

static __device__ __noinline__ void reportShared(const Thread* thread, U32 site, U32 address, U32 count = 1) {
  report(thread, sharedFault(thread, FaultKind::Unwritten, site, variableHolding(thread->header, address), address),
         count);
}

MEMLANE_HOOK void memlaneSharedAtomic(Thread* thread, U32 cell, U32 address, U32 accessBits, U32 stamp) {
  const Element element(thread, cell, address, accessBits, stamp);
  const Access access = element.access();
  if (element.mayRace()) element.write(access.use() == Use::Accumulate ? Touch::Accumulated : Touch::Refined);
  if (element.state() != 0) return;
  if (access.use() != Use::Write) reportShared(thread, access.site, address);
  element.setState(kWritten);
}

/// Before a fence, a lock or a barrier of some of the threads. What they order is not followed.
MEMLANE_HOOK void memlaneBeLenient(U32 header, U32 stamp) {
  *static_cast<volatile std::uint16_t*>(&inShared<SharedHeader>(header)->lenientEpoch) = bitsAs<Touch>(stamp).epoch;
}

/// Returns the stamp after a barrier.
MEMLANE_HOOK U32 memlaneNextEpoch(U32 stamp) {
  auto touch = bitsAs<Touch>(stamp);
  if (touch.epoch != Touch::kLastEpoch) ++touch.epoch;
  return bitsAs<U32>(touch);
}

/// Returns the address of the header, after the program's `dynamicBytes` at `dynamic`. Then each variable is declared,
/// and memlaneSharedReady called.
MEMLANE_HOOK U32 memlaneSharedStart(Thread* thread, U32 dynamic, U32 dynamicBytes, U32 variableCount, U32 cellCount) {
  const U32 header = dynamic + headerOffset(dynamicBytes);
  thread->header = header;
  const U32 size = ownSharedBytes(variableCount, cellCount);
  if (threadInBlock() == 0) *inShared<SharedHeader>(header) = {0, 0, static_cast<std::uint16_t>(variableCount), size};
#pragma unroll 1
  for (U32 offset = ownSharedBytes(variableCount, 0) + threadInBlock() * sizeof(uint4); offset < size;
       offset += threadsInBlock() * sizeof(uint4)) {
    *inShared<uint4>(header + offset) = {};
  }
  return header;
}

MEMLANE_HOOK void memlaneSharedDeclare(U32 header, U32 index, U32 begin, U32 size, U32 cells) {
  if (threadInBlock() == 0) variableAt(header, index) = {begin, size, cells};
}

/// Returns the first stamp.
MEMLANE_HOOK U32 memlaneSharedReady() {
  __syncthreads();
  return bitsAs<U32>(Touch{0, 0, threadInBlock(), 0, 1});
}

}  // namespace memlane::gpu_checks
