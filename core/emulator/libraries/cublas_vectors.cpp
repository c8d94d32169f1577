// SPDX-License-Identifier: MIT
// cuBLAS's routines on vectors. Sums are taken in double precision.
#include <numeric>

#include "core/emulator/libraries/cublas.h"

namespace memlane::emulator {
namespace {

using trace::Access;

template <class T>
using Wide = std::conditional_t<std::is_arithmetic_v<T>, double, DoubleComplex>;

/// BLAS's cheap measure of a complex number.
template <class T>
double magnitude(T value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

template <class T>
int axpy(const char* name, void* handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  Routine routine(name, cublasStatusOf, handle);
  const auto factor = routine.scalar("alpha", alpha);
  const auto source = routine.vector("x", x, n, incx, Access::Read);
  const auto target = routine.vector("y", y, n, incy, Access::ReadWrite);
  return routine.run([=] {
    const Wide<T> scale = factor.get();
    std::vector<T> sums = target.load();
    std::ranges::transform(source.load(), sums, sums.begin(),
                           [=](Wide<T> term, Wide<T> sum) { return static_cast<T>((scale * term) + sum); });
    target.store(std::move(sums));
  });
}

template <class T, class Factor>
int scal(const char* name, void* handle, int n, const Factor* alpha, T* x, int incx) {
  Routine routine(name, cublasStatusOf, handle);
  const auto factor = routine.scalar("alpha", alpha);
  const auto target = routine.vector("x", x, incx > 0 ? n : 0, incx, Access::ReadWrite);
  return routine.run([=] {
    const Factor scale = factor.get();
    std::vector<T> values = target.load();
    for (T& value : values) value *= scale;
    target.store(std::move(values));
  });
}

template <class T>
int copy(const char* name, void* handle, int n, const T* x, int incx, T* y, int incy) {
  Routine routine(name, cublasStatusOf, handle);
  const auto source = routine.vector("x", x, n, incx, Access::Read);
  const auto target = routine.vector("y", y, n, incy, Access::Write);
  return routine.run([=] { target.store(source.load()); });
}

template <class T>
int exchange(const char* name, void* handle, int n, T* x, int incx, T* y, int incy) {
  Routine routine(name, cublasStatusOf, handle);
  const auto first = routine.vector("x", x, n, incx, Access::ReadWrite);
  const auto second = routine.vector("y", y, n, incy, Access::ReadWrite);
  return routine.run([=] {
    std::vector<T> kept = first.load();
    first.store(second.load());
    second.store(std::move(kept));
  });
}

template <class T>
int dot(const char* name, void* handle, int n, const T* x, int incx, const T* y, int incy, T* result, bool conjugated) {
  Routine routine(name, cublasStatusOf, handle);
  const auto first = routine.vector("x", x, n, incx, Access::Read);
  const auto second = routine.vector("y", y, n, incy, Access::Read);
  const auto target = routine.result("result", result);
  return routine.run([=] {
    const std::vector<T> left = first.load();
    const std::vector<T> right = second.load();
    const auto times = [=](Wide<T> a, Wide<T> b) { return (conjugated ? conjugate(a) : a) * b; };
    target.store(
        {static_cast<T>(std::inner_product(left.begin(), left.end(), right.begin(), Wide<T>{}, std::plus(), times))});
  });
}

/// A routine that boils one vector down to a number, which is 0 unless the count and the stride are positive.
template <class T, class Result>
int reduce(const char* name, void* handle, int n, const T* x, int incx, Result* result,
           double (*boil)(const std::vector<T>&)) {
  Routine routine(name, cublasStatusOf, handle);
  const auto source = routine.vector("x", x, incx > 0 ? n : 0, incx, Access::Read);
  const auto target = routine.result("result", result);
  return routine.run([=] { target.store({static_cast<Result>(source.size() > 0 ? boil(source.load()) : 0)}); });
}

template <class T>
double euclideanNorm(const std::vector<T>& values) {
  long double sum = 0;  // its exponent holds the square of any double
  for (const T value : values) sum += std::norm(std::complex<long double>(value));
  return static_cast<double>(std::sqrt(sum));
}

template <class T>
double sumOfMagnitudes(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0, [](double sum, T value) { return sum + magnitude(value); });
}

/// Counts from 1.
template <class T, class Before>
double placeOfFirst(const std::vector<T>& values) {
  return static_cast<double>(std::ranges::min_element(values, Before(), magnitude<T>) - values.begin() + 1);
}

}  // namespace

#define MEMLANE_UPDATES(letter, T)                                                                         \
  int cublas##letter##axpy_v2(void* handle, int n, const T* alpha, const T* x, int incx, T* y, int incy) { \
    return axpy(__func__, handle, n, alpha, x, incx, y, incy);                                             \
  }                                                                                                        \
  int cublas##letter##copy_v2(void* handle, int n, const T* x, int incx, T* y, int incy) {                 \
    return copy(__func__, handle, n, x, incx, y, incy);                                                    \
  }                                                                                                        \
  int cublas##letter##swap_v2(void* handle, int n, T* x, int incx, T* y, int incy) {                       \
    return exchange(__func__, handle, n, x, incx, y, incy);                                                \
  }                                                                                                        \
  MEMLANE_SCAL(letter, T, T)

#define MEMLANE_SCAL(letters, T, Factor)                                                   \
  int cublas##letters##scal_v2(void* handle, int n, const Factor* alpha, T* x, int incx) { \
    return scal(__func__, handle, n, alpha, x, incx);                                      \
  }

#define MEMLANE_DOT(name, T, conjugated)                                                              \
  int cublas##name##_v2(void* handle, int n, const T* x, int incx, const T* y, int incy, T* result) { \
    return dot(__func__, handle, n, x, incx, y, incy, result, conjugated);                            \
  }

#define MEMLANE_REDUCTION(name, T, Result, ...)                                      \
  int cublas##name##_v2(void* handle, int n, const T* x, int incx, Result* result) { \
    return reduce<T>(__func__, handle, n, x, incx, result, __VA_ARGS__);             \
  }

#define MEMLANE_REDUCTIONS(normLetters, indexLetters, T)                         \
  MEMLANE_REDUCTION(normLetters##nrm2, T, Real<T>, euclideanNorm<T>)             \
  MEMLANE_REDUCTION(normLetters##asum, T, Real<T>, sumOfMagnitudes<T>)           \
  MEMLANE_REDUCTION(indexLetters##amax, T, int, placeOfFirst<T, std::greater<>>) \
  MEMLANE_REDUCTION(indexLetters##amin, T, int, placeOfFirst<T, std::less<>>)

extern "C" {
MEMLANE_EACH_REAL_TYPE(MEMLANE_UPDATES)
MEMLANE_EACH_COMPLEX_TYPE(MEMLANE_UPDATES)
MEMLANE_SCAL(Cs, Complex, float)
MEMLANE_SCAL(Zd, DoubleComplex, double)
MEMLANE_DOT(Sdot, float, false)
MEMLANE_DOT(Ddot, double, false)
MEMLANE_DOT(Cdotu, Complex, false)
MEMLANE_DOT(Cdotc, Complex, true)
MEMLANE_DOT(Zdotu, DoubleComplex, false)
MEMLANE_DOT(Zdotc, DoubleComplex, true)
MEMLANE_REDUCTIONS(S, Is, float)
MEMLANE_REDUCTIONS(D, Id, double)
MEMLANE_REDUCTIONS(Sc, Ic, Complex)
MEMLANE_REDUCTIONS(Dz, Iz, DoubleComplex)
}

}  // namespace memlane::emulator
