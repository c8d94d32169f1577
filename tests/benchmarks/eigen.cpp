// The eigen solver beside cuSOLVER's three routines. Each time includes restoring the matrix, which they overwrite.
#include <cusolverDn.h>

#include <array>
#include <random>

#include "kernels/eigen_solver.h"
#include "tests/benchmarks/gpu_timing.h"
#include "tests/kernels/eigen_errors.h"

namespace memlane::benchmarks {
namespace {

using buffers::Block;
using buffers::Memory;

void require(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS) throw std::runtime_error("cuSOLVER failed");
}

void enqueueCopy(void* destination, const void* source, std::size_t doubles) {
  buffers::check(cudaMemcpyAsync(destination, source, doubles * sizeof(double), cudaMemcpyDefault), "cudaMemcpyAsync");
}

std::vector<double> randomSymmetric(int order) {
  std::mt19937 random(order);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> matrix(order * order);
  for (int i = 0; i < order; ++i) {
    for (int j = 0; j <= i; ++j) matrix[(i * order) + j] = matrix[(j * order) + i] = uniform(random);
  }
  return matrix;
}

void measure(cusolverDnHandle_t handle, syevjInfo_t settings, int order) {
  const std::vector<double> host = randomSymmetric(order);
  const Block original(Memory::Device, host.size() * sizeof(double));
  const Block matrix(Memory::Device, host.size() * sizeof(double));
  const Block values(Memory::Device, order * sizeof(double));
  const Block status(Memory::Device, sizeof(int));
  enqueueCopy(original.data(), host.data(), host.size());
  const auto restore = [&] { enqueueCopy(matrix.data(), original.data(), host.size()); };
  const auto call = [&](auto routine, auto... rest) {
    restore();
    require(routine(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, order, matrix.data<double>(), order,
                    values.data<double>(), rest...));
  };

  std::array<int, 3> lengths{};
  call(cusolverDnDsyevd_bufferSize, lengths.data());
  call(cusolverDnDsyevj_bufferSize, &lengths[1], settings);
  call(cusolverDnDsyevjBatched_bufferSize, &lengths[2], settings, 1);
  const Block workspace(Memory::Device, std::ranges::max(lengths) * sizeof(double));
  auto* work = workspace.data<double>();
  auto* info = status.data<int>();
  kernels::EigenSolver solver(order, false);
  const auto times =
      race(order > 128 ? 3 : 21, {[&] { call(cusolverDnDsyevd, work, lengths[0], info); },
                                  [&] { call(cusolverDnDsyevj, work, lengths[1], info, settings); },
                                  [&] { call(cusolverDnDsyevjBatched, work, lengths[2], info, settings, 1); },
                                  [&] {
                                    restore();
                                    solver.launch(matrix.data<double>(), values.data<double>());
                                  }});

  std::vector<double> vectors(host.size());
  std::vector<double> eigenvalues(order);
  enqueueCopy(vectors.data(), matrix.data(), vectors.size());
  enqueueCopy(eigenvalues.data(), values.data(), order);
  solver.finish();
  const kernels::EigenErrors errors = kernels::errorsOf(host, eigenvalues, vectors, false);
  std::printf(
      "n = %3d: syevd %6.0f us, syevj %6.0f us, syevjBatched %6.0f us, memlane %6.1f us, %.2fx; "
      "residual %.0e, orthogonality %.0e\n",
      order, times[0], times[1], times[2], times[3], std::min({times[0], times[1], times[2]}) / times[3],
      errors.residual, errors.orthogonality);
}

void measureAll() {
  cusolverDnHandle_t handle = nullptr;
  syevjInfo_t settings = nullptr;
  require(cusolverDnCreate(&handle));
  require(cusolverDnCreateSyevjInfo(&settings));
  for (const int order : {4, 5, 8, 12, 16, 24, 32, 33, 48, 57, 64, 65, 128, 256}) measure(handle, settings, order);
  require(cusolverDnDestroySyevjInfo(settings));
  require(cusolverDnDestroy(handle));
}

}  // namespace
}  // namespace memlane::benchmarks

int main() {
  if (memlane::benchmarks::announceGpu()) memlane::benchmarks::measureAll();
}
