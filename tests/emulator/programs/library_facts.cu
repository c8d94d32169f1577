// cuBLAS and cuSOLVER: results on small whole numbers, which are exact, and answers to bad arguments.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <cmath>
#include <vector>

#include "facts.h"

static cublasHandle_t blas;
static cusolverDnHandle_t solver;
constexpr auto kN = CUBLAS_OP_N, kT = CUBLAS_OP_T, kC = CUBLAS_OP_C;
constexpr auto kVectors = CUSOLVER_EIG_MODE_VECTOR;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER, kUpper = CUBLAS_FILL_MODE_UPPER;

static void say(cublasStatus_t status) { printf(" %s", cublasGetStatusName(status)); }
static void say(cusolverStatus_t status) { printf(" %d", status); }
static void print(double value) { printf(" %.4f", std::round(value * 1e4) / 1e4 + 0.0); }
static void print(cuComplex value) { print(value.x), print(value.y), printf("i"); }
static void print(cuDoubleComplex value) { print(value.x), print(value.y), printf("i"); }

template <class T>
T* upload(const std::vector<T>& values) {
  T* block = device<T>(values.size());
  cublasSetVector(values.size(), sizeof(T), values.data(), 1, block, 1);
  return block;
}

// Small whole numbers with no pattern that would hide a transposition.
template <class T, class Real = T>
T* numbers(int count, int seed) {
  std::vector<Real> values(count * sizeof(T) / sizeof(Real));
  for (size_t i = 0; i < values.size(); ++i) values[i] = Real(int((i * i * 7 + i * 3 + seed * 5) % 11) - 5);
  return reinterpret_cast<T*>(upload(values));
}

template <class T>
void show(const T* block, int count) {
  for (int i = 0; i < count; ++i) print(fetch(block + i));
}

static void transfers() {
  fact("strided vector and matrix transfers", [] {
    float values[] = {1, 2, 3, 4, 5, 6}, back[6] = {};
    float* block = device<float>(8);
    cublasSetVector(3, 4, values, 2, block, 3), show(block, 7);
    cublasSetMatrix(2, 2, 4, values, 3, block, 4), cublasGetMatrix(2, 2, 4, block, 4, back, 2);
    cublasGetVector(2, 4, block, 4, back + 4, 1);
    for (float value : back) print(value);
  });
  fact("transfers: stride 0, leading dimension 0 and too small, past the block, to the host", [] {
    static float values[64];
    float* block = device<float>(16);
    say(cublasSetVector(2, 4, values, 0, block, 1)), say(cublasSetMatrix(2, 2, 4, values, 0, block, 2));
    say(cublasSetMatrix(4, 2, 4, values, 4, block, 2)), say(cublasSetVector(17, 4, values, 1, block, 1));
    say(cublasSetVector(2, 4, values, 1, values + 8, 1));
  });
}

static void vectors() {
  const float two = 2;
  fact("axpy, backwards too, scal, copy, swap", [&] {
    float *x = numbers<float>(6, 1), *y = numbers<float>(6, 2);
    cublasSaxpy(blas, 3, &two, x, 2, y, 1), cublasSaxpy(blas, 3, &two, x, -1, y, 2), show(y, 6);
    cublasSscal(blas, 2, &two, x, 3), cublasScopy(blas, 2, x, 1, y, 4), cublasSswap(blas, 2, x, 1, y + 1, 1);
    show(x, 6), show(y, 6);
  });
  fact("dot, nrm2, asum, amax, amin", [] {
    double *x = numbers<double>(9, 1), *y = numbers<double>(9, 2), result;
    int index;
    cublasDdot(blas, 4, x, 2, y, 1, &result), print(result);
    cublasDnrm2(blas, 9, x, 1, &result), print(result);
    cublasDasum(blas, 9, x, 1, &result), print(result);
    cublasIdamax(blas, 9, x, 1, &index), print(index);
    cublasIdamin(blas, 9, y, 1, &index), print(index);
    cublasDnrm2(blas, 0, x, 1, &result), print(result);
    cublasDasum(blas, 3, x, -1, &result), print(result);
    cublasIdamax(blas, 0, x, 1, &index), print(index);
  });
  fact("complex dotu, dotc, nrm2, asum, amax, real scal", [&] {
    cuComplex *x = numbers<cuComplex, float>(4, 1), *y = numbers<cuComplex, float>(4, 3), product;
    float real;
    int index;
    cublasCdotu(blas, 4, x, 1, y, 1, &product), print(product);
    cublasCdotc(blas, 4, x, 1, y, 1, &product), print(product);
    cublasScnrm2(blas, 4, x, 1, &real), print(real);
    cublasScasum(blas, 4, x, 1, &real), print(real);
    cublasIcamax(blas, 4, x, 1, &index), print(index);
    cublasCsscal(blas, 1, &two, x, 1), show(x, 1);
  });
  fact("scalars on the device", [] {
    float *x = numbers<float>(4, 1), *y = numbers<float>(4, 2), *scalar = device<float>(1);
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(blas, 4, x, 1, y, 1, scalar), cublasSaxpy(blas, 4, scalar, x, 1, y, 1), show(y, 4);
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST);
  });
}

static void matrices() {
  const float two = 2, three = 3, zero = 0;
  float *a = numbers<float>(24, 1), *b = numbers<float>(24, 2);
  for (auto first : {kN, kT}) {
    fact("gemv", [&] {
      float* y = numbers<float>(6, 3);
      cublasSgemv(blas, first, 2, 3, &two, a, 4, b, 1, &three, y, 2), show(y, 6);
    });
    for (auto second : {kN, kT}) {
      fact("gemm, geam", [&] {
        float* c = numbers<float>(9, 3);
        cublasSgemm(blas, first, second, 2, 3, 4, &two, a, 5, b, 4, &three, c, 3), show(c, 9);
        cublasSgeam(blas, first, second, 2, 3, &two, a, 5, &three, b, 4, c, 2), show(c, 6);
      });
    }
  }
  fact("beta 0 ignores what was there", [&] {
    float* c = upload<float>({NAN});
    cublasSgemm(blas, kN, kN, 1, 1, 3, &two, a, 1, b, 3, &zero, c, 1), show(c, 1);
    cublasSgeam(blas, kT, kN, 1, 1, &two, a + 1, 1, &zero, nullptr, 1, c, 1), show(c, 1);
  });
  fact("ger", [&] {
    float* c = numbers<float>(9, 3);
    cublasSger(blas, 2, 3, &two, a, 1, b, 2, c, 3), show(c, 9);
  });
  fact("conjugate gemm", [] {
    const cuDoubleComplex alpha{1, 2}, beta{0, 1};
    const auto make = [](int seed) { return numbers<cuDoubleComplex, double>(6, seed); };
    cuDoubleComplex* c = make(3);
    cublasZgemm(blas, kC, kT, 2, 2, 3, &alpha, make(1), 3, make(2), 2, &beta, c, 2), show(c, 4);
  });
  fact("batches, strided and listed", [&] {
    float* c = device<float>(8);
    cublasSgemmStridedBatched(blas, kN, kN, 2, 2, 2, &two, a, 2, 4, b, 2, 0, &zero, c, 2, 4, 2), show(c, 8);
    cublasSgemmBatched(blas, kN, kT, 2, 2, 2, &two, upload<float*>({a, a + 8}), 2, upload<float*>({b + 4, b}), 2,
                       &three, upload<float*>({c + 4, c}), 2, 2);
    show(c, 8);
  });
  fact("refused: lda, ldc, negative size, gemv's lda, gemv's stride, no handle; empty", [&] {
    float* c = device<float>(16);
    say(cublasSgemm(blas, kN, kN, 3, 2, 2, &two, a, 2, b, 2, &zero, c, 3));
    say(cublasSgemm(blas, kN, kN, 3, 2, 2, &two, a, 3, b, 2, &zero, c, 2));
    say(cublasSgemm(blas, kN, kN, -1, 2, 2, &two, a, 3, b, 2, &zero, c, 3));
    say(cublasSgemv(blas, kT, 3, 2, &two, a, 2, b, 1, &zero, c, 1));
    say(cublasSgemv(blas, kN, 3, 2, &two, a, 3, b, 0, &zero, c, 1));
    say(cublasSaxpy(nullptr, 2, &two, a, 1, c, 1));
    say(cublasSgemm(blas, kN, kN, 0, 2, 2, &two, a, 1, b, 2, &zero, c, 1));
  });
}

// Eigenvectors are fixed only up to a factor of modulus 1, so their moduli are printed.
static void eigenproblems() {
  const std::vector<double> entries{4, 1, 2, 99, -7, 3, 0, 99, 5, -6, 1, 99};
  int* info = device<int>(1);
  int size = 0;
  for (auto triangle : {kLower, kUpper}) {
    fact("Dsyevd", [&] {
      double *a = upload(entries), *w = device<double>(3);
      cusolverDnDsyevd_bufferSize(solver, kVectors, triangle, 3, a, 4, w, &size);
      say(cusolverDnDsyevd(solver, kVectors, triangle, 3, a, 4, w, device<double>(size), size, info));
      show(w, 3), print(fetch(info));
      for (int i = 0; i < 12; ++i) print(std::abs(fetch(a + i)));
    });
  }
  fact("Ssyevj", [&] {
    float *a = upload<float>({2, 1, 1, 2}), *w = device<float>(2);
    syevjInfo_t settings;
    cusolverDnCreateSyevjInfo(&settings), cusolverDnXsyevjSetTolerance(settings, 1e-7);
    cusolverDnSsyevj_bufferSize(solver, kVectors, kLower, 2, a, 2, w, &size, settings);
    say(cusolverDnSsyevj(solver, kVectors, kLower, 2, a, 2, w, device<float>(size), size, info, settings));
    show(w, 2), say(cusolverDnDestroySyevjInfo(settings));
  });
  fact("Zheevd", [&] {
    cuDoubleComplex* a = upload<cuDoubleComplex>({{2, 0}, {1, -2}, {9, 9}, {-1, 0}});
    double* w = device<double>(2);
    cusolverDnZheevd_bufferSize(solver, kVectors, kLower, 2, a, 2, w, &size);
    say(cusolverDnZheevd(solver, kVectors, kLower, 2, a, 2, w, device<cuDoubleComplex>(size), size, info));
    show(w, 2), print(cuCdiv(fetch(a + 1), fetch(a)));
  });
  fact("Xsyevd", [&] {
    double *a = upload(entries), *w = device<double>(3);
    size_t onDevice, onHost;
    cusolverDnParams_t settings;
    constexpr auto kType = CUDA_R_64F;
    cusolverDnCreateParams(&settings);
    cusolverDnXsyevd_bufferSize(solver, settings, kVectors, kLower, 3, kType, a, 4, kType, w, kType, &onDevice,
                                &onHost);
    std::vector<char> work(onHost);
    say(cusolverDnXsyevd(solver, settings, kVectors, kLower, 3, kType, a, 4, kType, w, kType, device(onDevice),
                         onDevice, work.data(), onHost, info));
    show(w, 3), cusolverDnDestroyParams(settings);
  });
  fact("refused, with info: lda, no workspace; lda for the size", [&] {
    double *a = upload(entries), *w = device<double>(3);
    cusolverDnDsyevd_bufferSize(solver, kVectors, kLower, 3, a, 4, w, &size);
    double* work = device<double>(size);
    say(cusolverDnDsyevd(solver, kVectors, kLower, 3, a, 2, w, work, size, info)), print(fetch(info));
    say(cusolverDnDsyevd(solver, kVectors, kLower, 3, a, 4, w, work, 0, info)), print(fetch(info));
    say(cusolverDnDsyevd_bufferSize(solver, kVectors, kLower, 3, a, 2, w, &size));
  });
}

int main() {
  isolatedFact("a host vector", [] {
    static float values[4];
    const float two = 2;
    cublasCreate(&blas);
    say(cublasSaxpy(blas, 4, &two, values, 1, device<float>(4), 1)), say(cudaDeviceSynchronize());
  });
  isolatedFact("alpha on the device, in host pointer mode", [] {
    cublasCreate(&blas);
    say(cublasSscal(blas, 4, device<float>(1), device<float>(4), 1));
  });
  isolatedFact("a result on the device, in host pointer mode", [] {
    cublasCreate(&blas);
    float *x = numbers<float>(4, 1), *result = device<float>(1);
    say(cublasSdot(blas, 4, x, 1, x, 1, result)), show(result, 1);
  });
  cublasCreate(&blas), cusolverDnCreate(&solver);
  transfers();
  vectors();
  matrices();
  eigenproblems();
  cusolverDnDestroy(solver), cublasDestroy(blas);
}
