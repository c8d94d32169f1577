// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/errors.h"

#include <algorithm>
#include <iterator>

namespace memlane::emulator {
namespace {

#define MEMLANE_ERROR(code, text) \
  ErrorText { code, #code, text }

/// All that the emulator returns, and those that programs often name themselves. Programs print these texts, so they
/// are a GPU's.
constexpr ErrorText kErrors[] = {
    MEMLANE_ERROR(cudaSuccess, "no error"),
    MEMLANE_ERROR(cudaErrorInvalidValue, "invalid argument"),
    MEMLANE_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    MEMLANE_ERROR(cudaErrorInitializationError, "initialization error"),
    MEMLANE_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    MEMLANE_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    MEMLANE_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    MEMLANE_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    MEMLANE_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    MEMLANE_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    MEMLANE_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    MEMLANE_ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    MEMLANE_ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    MEMLANE_ERROR(cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version"),
    MEMLANE_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
    MEMLANE_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    MEMLANE_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    MEMLANE_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    MEMLANE_ERROR(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"),
    MEMLANE_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    MEMLANE_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    MEMLANE_ERROR(cudaErrorNotReady, "device not ready"),
    MEMLANE_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    MEMLANE_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    MEMLANE_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    MEMLANE_ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    MEMLANE_ERROR(cudaErrorAssert, "device-side assert triggered"),
    MEMLANE_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    MEMLANE_ERROR(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    MEMLANE_ERROR(cudaErrorIllegalInstruction, "an illegal instruction was encountered"),
    MEMLANE_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    MEMLANE_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    MEMLANE_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    MEMLANE_ERROR(cudaErrorNotPermitted, "operation not permitted"),
    MEMLANE_ERROR(cudaErrorNotSupported, "operation not supported"),
    MEMLANE_ERROR(cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    MEMLANE_ERROR(cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"),
    MEMLANE_ERROR(cudaErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"),
    MEMLANE_ERROR(cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"),
    MEMLANE_ERROR(cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"),
    MEMLANE_ERROR(cudaErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"),
    MEMLANE_ERROR(cudaErrorGraphExecUpdateFailure, "the graph update was not performed"),
    MEMLANE_ERROR(cudaErrorUnknown, "unknown error"),
};

}  // namespace

ErrorText describe(cudaError_t error) {
  const auto* found = std::ranges::find(kErrors, error, &ErrorText::code);
  return found != std::end(kErrors) ? *found : ErrorText{error, "unrecognized error code", "unrecognized error code"};
}

cudaError_t& lastError() {
  static thread_local cudaError_t error = cudaSuccess;
  return error;
}

}  // namespace memlane::emulator
