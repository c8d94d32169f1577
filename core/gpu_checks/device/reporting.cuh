// SPDX-License-Identifier: MIT
// How a thread tells the host of a fault, and remembers the loads that may turn out to be one.
#pragma once

#include <cstring>

#include "core/gpu_checks/protocol.h"

/// These are pasted into the checked code. What is rare goes into functions that are called.
#define MEMLANE_HOOK extern "C" __device__

namespace memlane::gpu_checks {

using U32 = std::uint32_t;
using U64 = unsigned long long;  // as the atomic functions have it

template <class To, class From>
__device__ To bitsAs(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
__device__ T* inGlobal(U64 address) {
  return static_cast<T*>(__cvta_global_to_generic(address));
}

template <class T>
__device__ T* inShared(U32 address) {
  return static_cast<T*>(__cvta_shared_to_generic(address));
}

/// As it is now, whatever a cache holds.
template <class T>
__device__ T current(const T& value) {
  return *static_cast<const volatile T*>(&value);
}

__device__ inline U32 threadInBlock() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ inline U32 threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline U64 blockInGrid() { return (U64{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }

__device__ inline U64 addToCount(Tally& tally, U64 launch, U32 count) {
  auto* word = reinterpret_cast<U64*>(&tally.count);
  if (current(*word) < launch) atomicMax(word, launch);
  return (atomicAdd(word, count) & Tally::kLowBits) + count;
}

__device__ inline void appendToLog(const Launch& launch, Fault fault) {
  constexpr U32 kMostInLaunch = 1024;
  Workspace& workspace = *inGlobal<Workspace>(launch.workspace);
  Tally& all = workspace.tallies[mixed(launch.serial) % Workspace::kTallies];
  if (addToCount(all, U64{launch.serial} << Tally::kSerialShift, 1) > kMostInLaunch) return;
  FaultLog& log = *inGlobal<FaultLog>(launch.log);
  Fault& place = log.faults[atomicAdd(&workspace.nextFault, 1) % FaultLog::kCapacity];
  if (current(place.launch) != 0) return;
  place = fault;
  __threadfence_system();
  *static_cast<volatile U32*>(&place.launch) = launch.serial;
  __threadfence_system();
  *static_cast<volatile U32*>(&log.hasNews) = 1;
  __threadfence_system();
}

/// The access that follows may end the kernel, so it must not overtake the thread that is writing the fault down.
__device__ inline void awaitLog(const Tally& tally, U64 launch) {
  constexpr U32 kPatience = 4096;
  for (U32 round = 0; round < kPatience && current(tally.logged) < launch; ++round) __nanosleep(200);
}

__device__ inline void tallyUp(const Launch& launch, Fault& fault, U32 count) {
  Tally& tally = inGlobal<Workspace>(launch.workspace)->tallies[fault.tally];
  const U64 serial = U64{launch.serial} << Tally::kSerialShift;
  // Memory that the host knows nothing of may be right, and then is used very often.
  fault.count = fault.kind == FaultKind::NoBlock ? count : addToCount(tally, serial, count);
  fault.block = blockInGrid();
  fault.thread = threadInBlock();
  const U64 rank = min(fault.block, Tally::kLowBits >> 10U) << 10U | fault.thread;
  const U64 bid = serial | (~rank & Tally::kLowBits);
  auto* earliest = reinterpret_cast<U64*>(&tally.earliest);
  if (current(*earliest) < bid && atomicMax(earliest, bid) < bid) {
    appendToLog(launch, fault);
    atomicMax(reinterpret_cast<U64*>(&tally.logged), serial);
  }
  if (fault.kind <= FaultKind::Trap) awaitLog(tally, serial);
}

/// `count` is how many of this thread's accesses it stands for.
static __device__ __noinline__ void report(const Thread* thread, Fault fault, U32 count = 1) {
  const Launch& launch = *thread->launch;
  const U64 what = U64{fault.home} << 32U | U32{fault.site} << 16U | static_cast<U32>(fault.kind) << 8U |
                   static_cast<U32>(fault.space) << 1U | (fault.landing != 0 ? 1 : 0);
  fault.tally = mixed(mixed(what) + launch.serial) % Workspace::kTallies;
  const U32 peers = __match_any_sync(__activemask(), fault.tally);
  U32 total = __popc(peers);
#pragma unroll 1
  for (U32 lanes = __ballot_sync(peers, count != 1); lanes != 0; lanes &= lanes - 1)
    total += __shfl_sync(peers, count, __ffs(lanes) - 1) - 1;
  if (threadInBlock() % warpSize == __ffs(peers) - 1) tallyUp(launch, fault, total);
  __syncwarp(peers);
}

/// A load of bytes that nothing wrote. It is a fault only if its value is used.
struct Suspect {
  U64 address : 48;
  U64 site : 15;
  U64 isShared : 1;
};

__device__ inline void suspect(Thread* thread, Access access, U64 address, bool isShared) {
  U32& unreported = thread->unreported[access.taintBit];
  unreported = (thread->suspected & taintOf(access)) != 0 ? unreported + 1 : 1;
  if (unreported > 1) return;
  thread->suspected |= taintOf(access);
  thread->suspects[access.taintBit] = bitsAs<U64>(Suspect{address, access.site, isShared});
}

}  // namespace memlane::gpu_checks
