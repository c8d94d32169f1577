// SPDX-License-Identifier: MIT
// cuBLAS's handles, statuses and transfers.
#include "core/emulator/libraries/cublas.h"

#include "core/emulator/runtime/transfers.h"

namespace memlane::emulator {
namespace {

struct StatusText {
  Status status;
  const char* text;
};

constexpr StatusText kSuccess{{0, "CUBLAS_STATUS_SUCCESS"}, "success"};
constexpr StatusText kNotInitialized{{1, "CUBLAS_STATUS_NOT_INITIALIZED"}, "the library was not initialized"};
constexpr StatusText kInvalidValue{{7, "CUBLAS_STATUS_INVALID_VALUE"},
                                   "an unsupported value or parameter was passed to the function"};
constexpr StatusText kMappingError{{11, "CUBLAS_STATUS_MAPPING_ERROR"}, "an access to GPU memory space failed"};
constexpr StatusText kExecutionFailed{{13, "CUBLAS_STATUS_EXECUTION_FAILED"},
                                      "the function failed to launch on the GPU"};

StatusText textOf(int code) {
  for (const StatusText& known : {kSuccess, kNotInitialized, kInvalidValue, kMappingError, kExecutionFailed}) {
    if (known.status.code == code) return known;
  }
  return {{code, "<unknown>"}, "<unknown>"};
}

Status transferStatusOf(cudaError_t error) {
  return error == cudaSuccess || error == kBadArgument ? cublasStatusOf(error) : kMappingError.status;
}

/// A transfer's stream and whether it waits. The synchronous ones use the legacy default stream.
struct Route {
  cudaMemcpyKind kind;
  Wait wait = Wait::Synchronous;
  cudaStream_t stream = nullptr;
};

int transferMatrix(std::string_view name, int rows, int columns, int elementSize, const void* from, int fromLeading,
                   void* to, int toLeading, Route route) {
  Call call(name, transferStatusOf);
  const bool valid = rows >= 0 && columns >= 0 && elementSize > 0 && fromLeading > 0 && toLeading > 0;
  const std::size_t size = std::max(elementSize, 0);
  trace::Copy copy{matrixRegion(to, rows, columns, toLeading, size),
                   matrixRegion(from, rows, columns, fromLeading, size), directionOf(route.kind), 2};
  if (columns == 1 || (rows == 1 && fromLeading == 1 && toLeading == 1)) {
    copy = flatCopy(to, from, copy.source.byteCount(), route.kind);
  }
  return transferStatusOf(call.submit(copyWork(copy, route.wait, valid ? cudaSuccess : kBadArgument), route.stream))
      .code;
}

}  // namespace

Status cublasStatusOf(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return kSuccess.status;
    case kBadHandle: return kNotInitialized.status;
    case kBadArgument:
    case cudaErrorInvalidValue: return kInvalidValue.status;
    default: return kExecutionFailed.status;
  }
}

/// A vector is a matrix of one row, whose leading dimension is its stride.
#define MEMLANE_TRANSFERS(verb, kind)                                                                               \
  int cublas##verb##Vector(int n, int size, const void* x, int incx, void* y, int incy) {                           \
    return transferMatrix(__func__, 1, n, size, x, incx, y, incy, {kind});                                          \
  }                                                                                                                 \
  int cublas##verb##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream) { \
    return transferMatrix(__func__, 1, n, size, x, incx, y, incy, {kind, Wait::Asynchronous, stream});              \
  }                                                                                                                 \
  int cublas##verb##Matrix(int m, int n, int size, const void* a, int lda, void* b, int ldb) {                      \
    return transferMatrix(__func__, m, n, size, a, lda, b, ldb, {kind});                                            \
  }                                                                                                                 \
  int cublas##verb##MatrixAsync(int m, int n, int size, const void* a, int lda, void* b, int ldb,                   \
                                cudaStream_t stream) {                                                              \
    return transferMatrix(__func__, m, n, size, a, lda, b, ldb, {kind, Wait::Asynchronous, stream});                \
  }

#define MEMLANE_SETTING(setter, getter, Type, member)                                                                 \
  int setter(void* handle, Type value) {                                                                              \
    return useLibraryHandle(__func__, cublasStatusOf, handle,                                                         \
                            [=](LibraryHandle& settings) { return answer(&settings.member, value) == cudaSuccess; }); \
  }                                                                                                                   \
  int getter(void* handle, Type* value) {                                                                             \
    return useLibraryHandle(__func__, cublasStatusOf, handle,                                                         \
                            [=](LibraryHandle& settings) { return answer(value, settings.member) == cudaSuccess; });  \
  }

extern "C" {

MEMLANE_TRANSFERS(Set, cudaMemcpyHostToDevice)
MEMLANE_TRANSFERS(Get, cudaMemcpyDeviceToHost)

MEMLANE_SETTING(cublasSetStream_v2, cublasGetStream_v2, cudaStream_t, stream)
MEMLANE_SETTING(cublasSetPointerMode_v2, cublasGetPointerMode_v2, int, scalarsOnDevice)
MEMLANE_SETTING(cublasSetMathMode, cublasGetMathMode, int, mathMode)

int cublasCreate_v2(void** holder) { return createLibraryHandle(__func__, cublasStatusOf, holder); }
int cublasDestroy_v2(void* handle) { return destroyLibraryHandle(__func__, cublasStatusOf, handle); }

int cublasSetWorkspace_v2(void* handle, void* /*workspace*/, std::size_t /*size*/) {
  return useLibraryHandle(__func__, cublasStatusOf, handle, [](LibraryHandle&) { return true; });
}

int cublasGetVersion_v2(void* /*handle*/, int* version) {
  const ContextLock lock;
  return cublasStatusOf(answer(version, context().code.cudaVersion() * 10)).code;
}

const char* cublasGetStatusName(int status) { return textOf(status).status.name.data(); }
const char* cublasGetStatusString(int status) { return textOf(status).text; }
}

}  // namespace memlane::emulator
