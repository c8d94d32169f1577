// SPDX-License-Identifier: MIT
#include "kernels/eigen_solver.h"

#include <cusolverDn.h>

#include <cstdio>

#include "core/buffers/cuda_error.h"
#include "kernels/jacobi.h"

namespace memlane::kernels {
namespace {

using buffers::Memory;

void check(cusolverStatus_t status, const char* what) {
  if (status != CUSOLVER_STATUS_SUCCESS) {
    throw buffers::CudaError(std::string(what) + " failed with status " + std::to_string(status));
  }
}

buffers::Block deviceArray(const char* name, layout::Element element, std::uint64_t length) {
  const layout::Part part = layout::Layout(layout::Kind::Flat, {element, 1, length}).part(0);
  buffers::Block block(Memory::Device, part.size());
  block.annotate(name, part);
  return block;
}

}  // namespace

EigenSolver::EigenSolver(int order, bool isComplex)
    : order_(order), isComplex_(isComplex), info_(deviceArray("info", layout::Element::Int32, 1)) {
  if (order < 1) throw std::invalid_argument("an eigenproblem needs at least one row");
  if (!isComplex && order <= kLargestJacobiOrder) return;
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle), "cusolverDnCreate");
  handle_.reset(handle);
}

template <class Scalar, class SizeQuery, class Routine>
void EigenSolver::callLibrary(SizeQuery sizeQuery, Routine routine, Scalar* matrix, double* eigenvalues) {
  const auto call = [&](auto function, auto... rest) {
    return function(handle_.get(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, order_, matrix, order_,
                    eigenvalues, rest...);
  };
  if (workspaceLength_ == 0) {
    check(call(sizeQuery, &workspaceLength_), "cuSOLVER's workspace query");
    const auto element = isComplex_ ? layout::Element::ComplexDouble : layout::Element::Double;
    workspace_ = deviceArray("workspace", element, workspaceLength_);
  }
  check(call(routine, workspace_.data<Scalar>(), workspaceLength_, info_.data<int>()), "cuSOLVER's eigen solver");
}

void EigenSolver::launch(double* matrix, double* eigenvalues) {
  if (!handle_) {
    launchJacobi(order_, matrix, eigenvalues, info_.data<int>());
  } else if (isComplex_) {
    callLibrary(cusolverDnZheevd_bufferSize, cusolverDnZheevd, reinterpret_cast<cuDoubleComplex*>(matrix), eigenvalues);
  } else {
    callLibrary(cusolverDnDsyevd_bufferSize, cusolverDnDsyevd, matrix, eigenvalues);
  }
}

void EigenSolver::finish() const {
  int info = 0;
  buffers::check(cudaMemcpy(&info, info_.data(), sizeof info, cudaMemcpyDeviceToHost), "the eigen solver");
  if (info != 0) throw buffers::CudaError("the eigen solver did not converge (info " + std::to_string(info) + ")");
}

void EigenSolver::Destroy::operator()(cusolverDnContext* handle) const {
  if (cusolverDnDestroy(handle) != CUSOLVER_STATUS_SUCCESS) std::fputs("cusolverDnDestroy failed\n", stderr);
}

}  // namespace memlane::kernels
