// SPDX-License-Identifier: MIT
// cuBLAS's routines on matrices.
#include <cstdio>

#include "core/emulator/libraries/cublas.h"
#include "core/emulator/libraries/dense.h"

namespace memlane::emulator {
namespace {

using trace::Access;

/// The values of cublasOperation_t.
enum class Operation : int { Plain, Transposed, ConjugateTransposed };

/// A matrix as a routine is given it.
template <class T>
struct Given {
  Operation operation;
  const T* start;
  int leading;
};

/// A matrix that is `rows` by `columns` once its operation has been applied.
template <class T>
struct Factor {
  Buffer<T> buffer;
  Operation operation;
  std::int64_t rows;
  std::int64_t columns;

  [[nodiscard]] std::vector<T> load() const {
    std::vector<T> stored = buffer.load();
    if (operation == Operation::Plain) return stored;
    std::vector<T> turned(stored.size());
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; ++column) {
        const T value = stored[(row * columns) + column];
        turned[(column * rows) + row] = operation == Operation::Transposed ? value : conjugate(value);
      }
    }
    return turned;
  }
};

bool isKnown(Operation operation) {
  return operation >= Operation::Plain && operation <= Operation::ConjugateTransposed;
}

template <class T>
bool leadsFarEnough(const Given<T>& matrix, int rows, int columns) {
  return matrix.leading >= std::max(1, matrix.operation == Operation::Plain ? rows : columns);
}

template <class T>
Factor<T> declareFactor(Routine& routine, const char* name, const Given<T>& matrix, int rows, int columns) {
  routine.require(rows >= 0 && columns >= 0 && isKnown(matrix.operation) && leadsFarEnough(matrix, rows, columns));
  const bool plain = matrix.operation == Operation::Plain;
  return {
      routine.matrix(name, matrix.start, plain ? rows : columns, plain ? columns : rows, matrix.leading, Access::Read),
      matrix.operation, rows, columns};
}

template <class T>
std::vector<T> product(const Factor<T>& a, const Factor<T>& b) {
  if constexpr (std::is_same_v<T, Complex>) {
    const auto widen = [](const std::vector<T>& values) {
      return std::vector<DoubleComplex>(values.begin(), values.end());
    };
    const auto wide = multiply(widen(a.load()), widen(b.load()), a.rows, a.columns, b.columns);
    return std::vector<T>(wide.begin(), wide.end());
  } else {
    return multiply(a.load(), b.load(), a.rows, a.columns, b.columns);
  }
}

/// target = alpha first() + beta second(), where a term with a factor of 0 is not worked out.
template <class T, class First, class Second>
void combine(const Buffer<T>& target, T alpha, First first, T beta, Second second) {
  std::vector<T> sums = alpha != T{} ? first() : std::vector<T>(target.size());
  for (T& sum : sums) sum *= alpha;
  if (beta != T{}) {
    std::ranges::transform(sums, second(), sums.begin(), [beta](T sum, T term) { return sum + (beta * term); });
  }
  target.store(std::move(sums));
}

/// c = alpha a b + beta c, which gemm, gemv and ger all come down to.
template <class T>
struct Product {
  Scalar<T> alpha;
  Factor<T> a;
  Factor<T> b;
  Scalar<T> beta;
  Buffer<T> c;

  void operator()() const {
    combine(c, alpha.get(), [this] { return product(a, b); }, beta.get(), [this] { return c.load(); });
  }
};

template <class T>
Access accessOfSum(const Scalar<T>& beta) {
  return beta.mayBeZero() ? Access::Write : Access::ReadWrite;
}

template <class T>
struct Gemm {
  int m, n, k;
  const T* alpha;
  Given<T> a, b;
  const T* beta;
  Given<T> c;

  /// The place of the first bad parameter in the reference BLAS's list, or 0.
  [[nodiscard]] int badParameter() const {
    const std::pair<int, bool> checks[] = {{1, isKnown(a.operation)},
                                           {2, isKnown(b.operation)},
                                           {3, m >= 0},
                                           {4, n >= 0},
                                           {5, k >= 0},
                                           {8, leadsFarEnough(a, m, k)},
                                           {10, leadsFarEnough(b, k, n)},
                                           {13, leadsFarEnough(c, m, n)}};
    const auto* failed = std::ranges::find(checks, false, &std::pair<int, bool>::second);
    return failed != std::end(checks) ? failed->first : 0;
  }
};

/// `places` gives the three matrices of each product.
template <class T>
int runGemms(Routine& routine, Gemm<T> gemm, const std::vector<std::array<const T*, 3>>& places) {
  routine.require(gemm.badParameter() == 0);
  const auto alpha = routine.scalar("alpha", gemm.alpha);
  const auto beta = routine.scalar("beta", gemm.beta);
  std::vector<Product<T>> products;
  products.reserve(places.size());
  for (const auto& [a, b, c] : places) {
    gemm.a.start = a;
    gemm.b.start = b;
    products.push_back({alpha, declareFactor(routine, "A", gemm.a, gemm.m, gemm.k),
                        declareFactor(routine, "B", gemm.b, gemm.k, gemm.n), beta,
                        routine.matrix("C", c, gemm.m, gemm.n, gemm.c.leading, accessOfSum(beta))});
  }
  return routine.run([products = std::move(products)] {
    for (const Product<T>& each : products) each();
  });
}

template <class T>
int gemm(const char* name, char letter, void* handle, const Gemm<T>& gemm) {
  Routine routine(name, cublasStatusOf, handle);
  if (!routine.refused() && gemm.badParameter() != 0) {
    std::printf(" ** On entry to %cGEMM  parameter number %d had an illegal value\n", letter, gemm.badParameter());
  }
  return runGemms(routine, gemm, {{gemm.a.start, gemm.b.start, gemm.c.start}});
}

template <class T>
int stridedGemms(const char* name, void* handle, const Gemm<T>& gemm, std::array<long long, 3> strides, int count) {
  Routine routine(name, cublasStatusOf, handle);
  routine.require(count >= 0);
  std::vector<std::array<const T*, 3>> places(std::max(count, 0));
  for (int i = 0; i < count; ++i) {
    places[i] = {gemm.a.start + (i * strides[0]), gemm.b.start + (i * strides[1]), gemm.c.start + (i * strides[2])};
  }
  return runGemms(routine, gemm, places);
}

template <class T>
int listedGemms(const char* name, void* handle, const Gemm<T>& gemm, std::array<const T* const*, 3> lists, int count) {
  Routine routine(name, cublasStatusOf, handle);
  routine.require(count >= 0);
  routine.catchUp();
  std::vector<std::array<const T*, 3>> places(std::max(count, 0));
  for (std::size_t side = 0; const char* listName : {"Aarray", "Barray", "Carray"}) {
    const auto starts = routine.vector(listName, lists[side], count, 1, Access::Read).load();
    for (int i = 0; i < count; ++i) places[i][side] = starts[i];
    ++side;
  }
  return runGemms(routine, gemm, places);
}

template <class T>
int gemv(const char* name, void* handle, int m, int n, const T* alpha, const Given<T>& a, const T* x, int incx,
         const T* beta, T* y, int incy) {
  Routine routine(name, cublasStatusOf, handle);
  const int rows = a.operation == Operation::Plain ? m : n;
  const int columns = a.operation == Operation::Plain ? n : m;
  const auto scale = routine.scalar("beta", beta);
  return routine.run(Product<T>{routine.scalar("alpha", alpha),
                                declareFactor(routine, "A", a, rows, columns),
                                {routine.vector("x", x, columns, incx, Access::Read), Operation::Plain, columns, 1},
                                scale,
                                routine.vector("y", y, columns > 0 ? rows : 0, incy, accessOfSum(scale))});
}

template <class T>
int ger(const char* name, void* handle, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a,
        int lda, Operation onY) {
  Routine routine(name, cublasStatusOf, handle);
  routine.require(m >= 0 && n >= 0 && incx != 0 && incy != 0 && lda >= std::max(1, m));
  return routine.run(Product<T>{routine.scalar("alpha", alpha),
                                {routine.vector("x", x, m, incx, Access::Read), Operation::Plain, m, 1},
                                {routine.vector("y", y, n, incy, Access::Read), onY, 1, n},
                                {T{1}},
                                routine.matrix("A", a, m, n, lda, Access::ReadWrite)});
}

template <class T>
int geam(const char* name, void* handle, int m, int n, const T* alpha, const Given<T>& a, const T* beta,
         const Given<T>& b, T* c, int ldc) {
  Routine routine(name, cublasStatusOf, handle);
  routine.require(m >= 0 && n >= 0 && ldc >= std::max(1, m));
  const auto term = [&](const char* termName, const Scalar<T>& scale, const Given<T>& matrix) {
    const bool unused = scale.known == T{} || (!scale.known && matrix.start == nullptr);
    routine.require(unused || matrix.start != c || (matrix.operation == Operation::Plain && matrix.leading == ldc));
    return unused ? Factor<T>{{matrixRegion(nullptr, m, n, m, sizeof(T))}, Operation::Plain, m, n}
                  : declareFactor(routine, termName, matrix, m, n);
  };
  const auto firstScale = routine.scalar("alpha", alpha);
  const auto secondScale = routine.scalar("beta", beta);
  const auto first = term("A", firstScale, a);
  const auto second = term("B", secondScale, b);
  const auto target = routine.matrix("C", c, m, n, ldc, Access::Write);
  return routine.run([=] {
    combine(target, firstScale.get(), [&] { return first.load(); }, secondScale.get(), [&] { return second.load(); });
  });
}

}  // namespace

#define MEMLANE_GEMM_OF(a, b, c)                                                     \
  {                                                                                  \
    m, n, k, alpha, {onA, a, lda}, {onB, b, ldb}, beta, { Operation::Plain, c, ldc } \
  }

#define MEMLANE_PRODUCTS(letter, T)                                                                                   \
  int cublas##letter##gemm_v2(void* handle, Operation onA, Operation onB, int m, int n, int k, const T* alpha,        \
                              const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {               \
    return gemm<T>(__func__, #letter[0], handle, MEMLANE_GEMM_OF(a, b, c));                                           \
  }                                                                                                                   \
  int cublas##letter##gemmStridedBatched(void* handle, Operation onA, Operation onB, int m, int n, int k,             \
                                         const T* alpha, const T* a, int lda, long long strideA, const T* b, int ldb, \
                                         long long strideB, const T* beta, T* c, int ldc, long long strideC,          \
                                         int count) {                                                                 \
    return stridedGemms<T>(__func__, handle, MEMLANE_GEMM_OF(a, b, c), {strideA, strideB, strideC}, count);           \
  }                                                                                                                   \
  int cublas##letter##gemmBatched(void* handle, Operation onA, Operation onB, int m, int n, int k, const T* alpha,    \
                                  const T* const* a, int lda, const T* const* b, int ldb, const T* beta, T* const* c, \
                                  int ldc, int count) {                                                               \
    return listedGemms<T>(__func__, handle, MEMLANE_GEMM_OF(nullptr, nullptr, nullptr), {a, b, c}, count);            \
  }                                                                                                                   \
  int cublas##letter##gemv_v2(void* handle, Operation onA, int m, int n, const T* alpha, const T* a, int lda,         \
                              const T* x, int incx, const T* beta, T* y, int incy) {                                  \
    return gemv<T>(__func__, handle, m, n, alpha, {onA, a, lda}, x, incx, beta, y, incy);                             \
  }                                                                                                                   \
  int cublas##letter##geam(void* handle, Operation onA, Operation onB, int m, int n, const T* alpha, const T* a,      \
                           int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {                              \
    return geam<T>(__func__, handle, m, n, alpha, {onA, a, lda}, beta, {onB, b, ldb}, c, ldc);                        \
  }

#define MEMLANE_GER(name, T, onY)                                                                                     \
  int cublas##name##_v2(void* handle, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, \
                        int lda) {                                                                                    \
    return ger(__func__, handle, m, n, alpha, x, incx, y, incy, a, lda, Operation::onY);                              \
  }

extern "C" {
MEMLANE_EACH_REAL_TYPE(MEMLANE_PRODUCTS)
MEMLANE_EACH_COMPLEX_TYPE(MEMLANE_PRODUCTS)
MEMLANE_GER(Sger, float, Plain)
MEMLANE_GER(Dger, double, Plain)
MEMLANE_GER(Cgeru, Complex, Plain)
MEMLANE_GER(Cgerc, Complex, ConjugateTransposed)
MEMLANE_GER(Zgeru, DoubleComplex, Plain)
MEMLANE_GER(Zgerc, DoubleComplex, ConjugateTransposed)

/// Works in the matrices' own precision, which is at least what any compute type for them promises.
int cublasGemmEx(void* handle, Operation onA, Operation onB, int m, int n, int k, const void* alpha, const void* a,
                 cudaDataType typeA, int lda, const void* b, cudaDataType typeB, int ldb, const void* beta, void* c,
                 cudaDataType typeC, int ldc, int /*computeType*/, int /*algorithm*/) {
  if (typeA != typeC || typeB != typeC) stopForGpu("cublasGemmEx on matrices of different types");
  return withElementType(typeC, [=]<class T>(T*) {
    const auto typed = [](const void* pointer) { return static_cast<const T*>(pointer); };
    Routine routine("cublasGemmEx", cublasStatusOf, handle);
    return runGemms<T>(routine,
                       {m,
                        n,
                        k,
                        typed(alpha),
                        {onA, nullptr, lda},
                        {onB, nullptr, ldb},
                        typed(beta),
                        {Operation::Plain, nullptr, ldc}},
                       {{typed(a), typed(b), typed(c)}});
  });
}
}

}  // namespace memlane::emulator
