// SPDX-License-Identifier: MIT
// The functions that a checked kernel calls. Their PTX is added to each module that has such kernels.
#include "core/gpu_checks/device/global_memory.cuh"
#include "core/gpu_checks/device/shared_memory.cuh"

namespace memlane::gpu_checks {

MEMLANE_HOOK void memlaneStart(Thread* thread, const Launch* launch, U32 announces) {
  thread->launch = launch;
  thread->suspected = 0;
  if (announces != 0 && threadInBlock() == 0 && blockInGrid() == 0) {
    *static_cast<volatile U32*>(&inGlobal<FaultLog>(launch->log)->hasRun) = 1;
  }
}

/// Before a failed assertion or a trap.
MEMLANE_HOOK void memlaneGiveUp(const Thread* thread, U32 site, U32 kind) {
  report(thread, {0, static_cast<std::uint16_t>(site), static_cast<FaultKind>(kind)});
}

static __device__ __noinline__ void convict(const Thread* thread, U64 bits, U32 count) {
  const auto load = bitsAs<Suspect>(bits);
  if (load.isShared != 0) return reportShared(thread, load.site, load.address, count);
  report(thread,
         {0, static_cast<std::uint16_t>(load.site), FaultKind::Unwritten, Space::Global, load.address, 0,
          rowHolding(*thread->launch, load.address)},
         count);
}

static __device__ __noinline__ void convictAll(Thread* thread, U32 taint) {
  for (U32 loads = taint & thread->suspected; loads != 0; loads &= loads - 1) {
    const U32 bit = __ffs(loads) - 1;
    if (thread->unreported[bit] != 0) convict(thread, thread->suspects[bit], thread->unreported[bit]);
    thread->unreported[bit] = 0;
  }
  if ((taint & kCarriedTaint) == 0) return;
  const U64 carried = atomicExch(reinterpret_cast<U64*>(&inShared<SharedHeader>(thread->header)->carried), 0);
  if (carried != 0) convict(thread, carried, 1);
}

/// A value with `taint` decides a branch or an address, is printed, or is a result.
MEMLANE_HOOK void memlaneUse(Thread* thread, U32 taint) {
  if (taint != 0) convictAll(thread, taint);
}

}  // namespace memlane::gpu_checks
