// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

namespace memlane::record::cupti {

/// The driver's functions that only the checks inside kernels need.
#define MEMLANE_CHECKS_FUNCTIONS(X)                                                                        \
  X(cuCtxGetId)                                                                                            \
  X(cuDeviceGetAttribute)                                                                                  \
  X(cuEventCreate)                                                                                         \
  X(cuEventQuery) X(cuEventRecord) X(cuFuncGetAttribute) X(cuFuncGetModule) X(cuFuncSetAttribute)          \
      X(cuKernelGetFunction) X(cuLaunchKernel) X(cuMemAddressFree) X(cuMemAddressReserve) X(cuMemCreate)   \
          X(cuMemGetInfo_v2) X(cuMemHostAlloc) X(cuMemMap) X(cuMemRelease) X(cuMemSetAccess) X(cuMemUnmap) \
              X(cuMemcpyHtoDAsync_v2) X(cuMemsetD8Async) X(cuModuleGetFunction) X(cuModuleGetGlobal_v2)    \
                  X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuStreamWaitEvent)                      \
                      X(cuThreadExchangeStreamCaptureMode)

struct ChecksFunctions {
  /// False if the driver lacks one.
  bool load();

#define MEMLANE_DECLARE(name) decltype(&::name) name = nullptr;
  MEMLANE_CHECKS_FUNCTIONS(MEMLANE_DECLARE)
#undef MEMLANE_DECLARE
};

inline ChecksFunctions api;

/// While one lives, this thread's calls cannot break a graph capture that is under way on another stream.
class BesideCaptures {
 public:
  BesideCaptures() { api.cuThreadExchangeStreamCaptureMode(&mode_); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures() { api.cuThreadExchangeStreamCaptureMode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace memlane::record::cupti
