// SPDX-License-Identifier: MIT
#pragma once

#include <library_types.h>

#include "core/emulator/libraries/operands.h"
#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/stopping.h"

namespace memlane::emulator {

// The runtime's errors that stand for a library's own until its dialect translates them.
inline constexpr cudaError_t kBadHandle = cudaErrorInitializationError;
inline constexpr cudaError_t kBadArgument = cudaErrorInvalidConfiguration;

/// What a cublasHandle_t or a cusolverDnHandle_t stands for.
struct LibraryHandle {
  cudaStream_t stream = nullptr;
  bool scalarsOnDevice = false;
  int mathMode = 0;
};

int createLibraryHandle(std::string_view name, Dialect dialect, void** holder);
int destroyLibraryHandle(std::string_view name, Dialect dialect, void* handle);
/// For a call that only sets or gets something.
int useLibraryHandle(std::string_view name, Dialect dialect, void* handle,
                     const std::function<bool(LibraryHandle&)>& use);

/// Calls `use` with a null pointer to the type that `type` names.
template <class Use>
int withElementType(cudaDataType type, Use use) {
  switch (type) {
    case CUDA_R_32F: return use(static_cast<float*>(nullptr));
    case CUDA_R_64F: return use(static_cast<double*>(nullptr));
    case CUDA_C_32F: return use(static_cast<Complex*>(nullptr));
    case CUDA_C_64F: return use(static_cast<DoubleComplex*>(nullptr));
    default: stopForGpu("library calls on halves or integers");
  }
}

/// One call of a library's routine: its buffers are declared one by one, and then its work is put into the handle's
/// stream. As on a GPU, a buffer that is not in the device's reach is not refused, but faults when the work runs.
class Routine {
 public:
  Routine(std::string_view name, Dialect dialect, void* handle);

  template <class T>
  Buffer<T> matrix(const char* name, const T* start, std::int64_t rows, std::int64_t columns, std::int64_t leading,
                   trace::Access access) {
    return declare(name, Buffer<T>{matrixRegion(start, rows, columns, leading, sizeof(T))}, access);
  }

  template <class T>
  Buffer<T> vector(const char* name, const T* start, std::int64_t count, std::int64_t stride, trace::Access access) {
    return declare(name, Buffer<T>{vectorRegion(start, count, stride, sizeof(T)), true, stride < 0}, access);
  }

  template <class T>
  Scalar<T> scalar(const char* name, const T* value) {
    const Buffer<T> buffer = single(name, value, trace::Access::Read);
    // One that is really on the device makes the call crash, as it does on a GPU, once the call has been recorded.
    if (buffer.onDevice || value == nullptr || context().memory.isDeviceAddress(addressOf(value))) return {{}, buffer};
    return {*value, buffer};
  }

  /// Where it is on the host, the call waits for the work. cuBLAS accepts one on the device in either pointer mode.
  template <class T>
  Buffer<T> result(const char* name, T* value) {
    return single(name, value, trace::Access::Write, context().memory.isDeviceAddress(addressOf(value)));
  }

  template <class T>
  Buffer<T> declare(const char* name, Buffer<T> buffer, trace::Access access) {
    if (!buffer.region.empty()) add({name, elementName<T>(), sizeof(T), buffer.region, access, buffer.onDevice});
    return buffer;
  }

  void require(bool valid) {
    if (!valid && work_.refusal == cudaSuccess) work_.refusal = kBadArgument;
  }
  [[nodiscard]] bool refused() const { return work_.refusal != cudaSuccess; }
  /// Waits for the stream's earlier work, so that what it wrote can be read now.
  void catchUp();
  /// Returns the library's status.
  int run(std::function<void()> compute, Timing earliest = Timing::Unseen);

 private:
  template <class T>
  Buffer<T> single(const char* name, const T* value, trace::Access access, bool onDevice = false) {
    require(value != nullptr);
    return declare(name, Buffer<T>{{addressOf(value), sizeof(T)}, onDevice || handle_.scalarsOnDevice}, access);
  }
  void add(trace::Operand operand);

  Call call_;
  Dialect dialect_;
  LibraryHandle handle_;
  Work work_{trace::LibraryCall{}};
};

}  // namespace memlane::emulator
