// SPDX-License-Identifier: MIT
#include "core/buffers/copy.h"
#include "core/lab/program/experiments.h"
#include "kernels/diagonal.h"
#include "kernels/eigen_solver.h"

namespace memlane::lab {
namespace {

using buffers::Buffer;
using buffers::Memory;
using layout::Element;
using layout::Kind;

constexpr std::size_t kCsrValues = 2;

trace::Bytes download(const std::string& name, const Buffer& device) {
  Buffer host(name, Memory::Pageable, device.layout().kind(), device.layout().shape());
  copy(host, device);
  const auto* bytes = host.part<std::uint8_t>(0);
  return {bytes, bytes + host.layout().part(0).size()};
}

}  // namespace

Health perform(const Diagonal& problem, const Mailbox& mailbox) {
  const layout::Shape& shape = problem.shape;
  const Buffer host("matrix", Memory::Pageable, Kind::Csr, shape);
  std::ranges::copy(problem.values, host.part<std::uint8_t>(kCsrValues));
  Buffer matrix("gpuMatrix", Memory::Device, Kind::Csr, shape);
  copy(matrix, host);
  const Buffer diagonal("gpuDiagonal", Memory::Device, Kind::Flat,
                        {shape.element, 1, std::min(shape.rows, shape.columns)});
  kernels::extractDiagonal({.rows = static_cast<std::int32_t>(shape.rows),
                            .columns = static_cast<std::int32_t>(shape.columns),
                            .entries = shape.rowOffsets.back(),
                            .rowOffsets = matrix.part<std::int32_t>(0),
                            .columnIndices = matrix.part<std::int32_t>(1),
                            .values = matrix.part<double>(kCsrValues),
                            .isComplex = shape.element == Element::ComplexDouble,
                            .isCanonical = problem.isCanonical},
                           diagonal.part<double>(0));
  mailbox.post(Reply{.values = download("diagonal", diagonal)});
  return Health::Sound;
}

Health perform(const Eigenproblem& problem, const Mailbox& mailbox) {
  const layout::Shape& shape = problem.shape;
  const Buffer host("matrix", Memory::Pageable, Kind::ColumnMajor, shape);
  std::ranges::copy(problem.columnMajor, host.part<std::uint8_t>(0));
  Buffer matrix("gpuMatrix", Memory::Device, Kind::ColumnMajor, shape);
  copy(matrix, host);
  const Buffer eigenvalues("gpuEigenvalues", Memory::Device, Kind::Flat, {Element::Double, 1, shape.rows});
  kernels::EigenSolver solver(static_cast<int>(shape.rows), shape.element == Element::ComplexDouble);
  solver.launch(matrix.part<double>(0), eigenvalues.part<double>(0));
  solver.finish();
  mailbox.post(Reply{.values = download("eigenvalues", eigenvalues), .vectors = download("eigenvectors", matrix)});
  return Health::Sound;
}

}  // namespace memlane::lab
