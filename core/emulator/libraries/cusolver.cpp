// SPDX-License-Identifier: MIT
// cuSOLVER's dense solvers for symmetric and Hermitian eigenproblems. All of them work in double precision.
// The values are those of cusolver_common.h, which is not needed to build it.
#include "core/emulator/libraries/dense.h"
#include "core/emulator/libraries/routine.h"

namespace memlane::emulator {
namespace {

using trace::Access;

enum class Job : int { ValuesOnly, VectorsToo };
enum class Triangle : int { Lower, Upper };

Status statusOf(cudaError_t error) {
  switch (error) {
    case cudaSuccess: return {0, "CUSOLVER_STATUS_SUCCESS"};
    case kBadHandle: return {1, "CUSOLVER_STATUS_NOT_INITIALIZED"};
    case kBadArgument:
    case cudaErrorInvalidValue: return {3, "CUSOLVER_STATUS_INVALID_VALUE"};
    default: return {6, "CUSOLVER_STATUS_EXECUTION_FAILED"};
  }
}

struct Problem {
  Job job;
  Triangle triangle;
  std::int64_t size;
  std::int64_t leading;

  /// The place of the first bad parameter in LAPACK's list, or 0.
  [[nodiscard]] int badParameter() const {
    if (job != Job::ValuesOnly && job != Job::VectorsToo) return 1;
    if (triangle != Triangle::Lower && triangle != Triangle::Upper) return 2;
    if (size < 0) return 3;
    return leading < std::max(1L, size) ? 5 : 0;
  }
};

/// The stand-in uses no workspace, but programs allocate what it asks for, so it asks for what LAPACK's syevd would.
std::int64_t workspaceElements(std::int64_t size) { return 1 + (6 * size) + (2 * size * size); }

/// Returns what goes into `info`.
template <class T>
int solve(const Problem& problem, const Buffer<T>& matrix, const Buffer<Real<T>>& values) {
  using Wide = std::conditional_t<std::is_arithmetic_v<T>, double, DoubleComplex>;
  const std::int64_t size = problem.size;
  if (size == 0) return 0;
  const std::vector<T> given = matrix.load();
  std::vector<Wide> lower(given.size());
  for (std::int64_t column = 0; column < size; ++column) {
    for (std::int64_t row = column; row < size; ++row) {
      const T entry =
          problem.triangle == Triangle::Lower ? given[(column * size) + row] : conjugate(given[(row * size) + column]);
      lower[(column * size) + row] = row == column ? Wide(std::real(entry)) : Wide(entry);
    }
  }
  const auto found = solveSelfAdjoint(lower, size, problem.job == Job::VectorsToo);
  if (!found) {
    values.store(std::vector(size, std::numeric_limits<Real<T>>::quiet_NaN()));
    return 1;
  }
  values.store(std::vector<Real<T>>(found->begin(), found->end()));
  if (problem.job == Job::VectorsToo) matrix.store(std::vector<T>(lower.begin(), lower.end()));
  return 0;
}

/// `count` problems lie end to end.
template <class T>
int syevd(const char* name, void* handle, const Problem& problem, T* a, Real<T>* w, T* work, std::int64_t workSize,
          int* info, int count = 1) {
  Routine routine(name, statusOf, handle);
  const bool hasHandle = !routine.refused();
  routine.require(problem.badParameter() == 0 && count >= 0);
  const std::int64_t size = problem.size;
  std::vector<std::pair<Buffer<T>, Buffer<Real<T>>>> batch;
  for (std::int64_t i = 0; i < count; ++i) {
    const auto matrix =
        routine.matrix("A", a + (i * size * problem.leading), size, size, problem.leading, Access::ReadWrite);
    batch.emplace_back(matrix, routine.vector("W", w + (i * size), size, 1, Access::Write));
  }
  routine.vector("work", work, workSize, 1, Access::Write);
  const auto outcomes = routine.vector("devInfo", info, count, 1, Access::Write);
  if (hasHandle && problem.badParameter() != 0) outcomes.store(std::vector(outcomes.size(), -problem.badParameter()));
  return routine.run([=] {
    std::vector<int> codes;
    codes.reserve(batch.size());
    for (const auto& [matrix, values] : batch) codes.push_back(solve(problem, matrix, values));
    outcomes.store(codes);
  });
}

template <class Size>
int answerSize(const char* name, void* handle, Size* out, std::int64_t size) {
  return useLibraryHandle(name, statusOf, handle, [=](LibraryHandle&) {
    return std::in_range<Size>(size) && answer(out, size) == cudaSuccess;
  });
}

/// Settings objects hold nothing: the solver here has no sweeps or tolerance to set.
int createSettings(const char* name, void** holder) {
  return statusOf(Call(name, statusOf).create(holder, {}, newHandle)).code;
}

}  // namespace

#define MEMLANE_SOLVERS(prefix, T)                                                                                  \
  int cusolverDn##prefix##evd_bufferSize(void* handle, Job, Triangle, int n, const T*, int, const Real<T>*,         \
                                         int* size) {                                                               \
    return answerSize(__func__, handle, size, workspaceElements(n));                                                \
  }                                                                                                                 \
  int cusolverDn##prefix##evd(void* handle, Job job, Triangle triangle, int n, T* a, int lda, Real<T>* w, T* work,  \
                              int workSize, int* info) {                                                            \
    return syevd(__func__, handle, {job, triangle, n, lda}, a, w, work, workSize, info);                            \
  }                                                                                                                 \
  [[gnu::alias("cusolverDn" #prefix                                                                                 \
               "evd_bufferSize")]] decltype(cusolverDn##prefix##evd_bufferSize) cusolverDn##prefix##evj_bufferSize, \
      cusolverDn##prefix##evjBatched_bufferSize;                                                                    \
  int cusolverDn##prefix##evj(void* handle, Job job, Triangle triangle, int n, T* a, int lda, Real<T>* w, T* work,  \
                              int workSize, int* info, void* /*settings*/) {                                        \
    return syevd(__func__, handle, {job, triangle, n, lda}, a, w, work, workSize, info);                            \
  }                                                                                                                 \
  int cusolverDn##prefix##evjBatched(void* handle, Job job, Triangle triangle, int n, T* a, int lda, Real<T>* w,    \
                                     T* work, int workSize, int* info, void* /*settings*/, int count) {             \
    return syevd(__func__, handle, {job, triangle, n, lda}, a, w, work, workSize, info, count);                     \
  }

extern "C" {

MEMLANE_SOLVERS(Ssy, float)
MEMLANE_SOLVERS(Dsy, double)
MEMLANE_SOLVERS(Che, Complex)
MEMLANE_SOLVERS(Zhe, DoubleComplex)

int cusolverDnXsyevd_bufferSize(void* handle, void* /*settings*/, Job /*job*/, Triangle /*triangle*/, std::int64_t n,
                                cudaDataType type, const void* /*a*/, std::int64_t /*lda*/, cudaDataType /*valueType*/,
                                const void* /*w*/, cudaDataType /*computeType*/, std::size_t* deviceBytes,
                                std::size_t* hostBytes) {
  answer(hostBytes, 0);
  return withElementType(type, [=]<class T>(T*) {
    return answerSize("cusolverDnXsyevd_bufferSize", handle, deviceBytes, workspaceElements(n) * sizeof(T));
  });
}

int cusolverDnXsyevd(void* handle, void* /*settings*/, Job job, Triangle triangle, std::int64_t n, cudaDataType type,
                     void* a, std::int64_t lda, cudaDataType /*valueType*/, void* w, cudaDataType /*computeType*/,
                     void* work, std::size_t workBytes, void* /*hostWork*/, std::size_t /*hostBytes*/, int* info) {
  return withElementType(type, [=]<class T>(T*) {
    return syevd("cusolverDnXsyevd", handle, {job, triangle, n, lda}, static_cast<T*>(a), static_cast<Real<T>*>(w),
                 static_cast<T*>(work), workBytes / sizeof(T), info);
  });
}

int cusolverDnCreate(void** holder) { return createLibraryHandle(__func__, statusOf, holder); }
int cusolverDnDestroy(void* handle) { return destroyLibraryHandle(__func__, statusOf, handle); }

int cusolverDnSetStream(void* handle, cudaStream_t stream) {
  return useLibraryHandle(__func__, statusOf, handle,
                          [=](LibraryHandle& settings) { return answer(&settings.stream, stream) == cudaSuccess; });
}

int cusolverDnGetStream(void* handle, cudaStream_t* stream) {
  return useLibraryHandle(__func__, statusOf, handle,
                          [=](LibraryHandle& settings) { return answer(stream, settings.stream) == cudaSuccess; });
}

int cusolverDnCreateParams(void** holder) { return createSettings(__func__, holder); }
int cusolverDnCreateSyevjInfo(void** holder) { return createSettings(__func__, holder); }
int cusolverDnDestroyParams(void* /*settings*/) { return 0; }
int cusolverDnDestroySyevjInfo(void* /*settings*/) { return 0; }
int cusolverDnXsyevjSetTolerance(void* /*settings*/, double /*tolerance*/) { return 0; }
int cusolverDnXsyevjSetMaxSweeps(void* /*settings*/, int /*sweeps*/) { return 0; }
int cusolverDnXsyevjSetSortEig(void* /*settings*/, int /*sort*/) { return 0; }

int cusolverDnXsyevjGetSweeps(void* handle, void* /*settings*/, int* sweeps) {
  return useLibraryHandle(__func__, statusOf, handle, [=](LibraryHandle&) {
    context().remark("The emulated syevj is not a Jacobi solver, so it reports 0 sweeps and a residual of 0.");
    return answer(sweeps, 0) == cudaSuccess;
  });
}

int cusolverDnXsyevjGetResidual(void* handle, void* settings, double* residual) {
  int sweeps = 0;
  return answer(residual, 0) == cudaSuccess ? cusolverDnXsyevjGetSweeps(handle, settings, &sweeps)
                                            : statusOf(kBadArgument).code;
}
}

}  // namespace memlane::emulator
