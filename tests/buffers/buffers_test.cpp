#include <array>

#include "core/buffers/copy.h"
#include "core/buffers/cuda_error.h"
#include "tests/buffers/device_test.h"
#include "tests/layout/random_shape.h"

namespace memlane::buffers {
namespace {

using layout::Element;
using layout::Kind;
using layout::Layout;
using Bytes = std::vector<std::byte>;
using Buffers = DeviceTest;

Bytes fetch(const std::byte* address, std::size_t size) {
  Bytes bytes(size);
  check(cudaMemcpy(bytes.data(), address, size, cudaMemcpyDefault), "cudaMemcpy");
  return bytes;
}

template <class Values>
void expectHolds(const std::byte* address, const Values& values) {
  const auto bytes = std::as_bytes(std::span(values));
  EXPECT_EQ(fetch(address, bytes.size()), Bytes(bytes.begin(), bytes.end()));
}

/// Every element in row-major order, fetched one by one from where the layout says it is.
Bytes contentsOf(const Buffer& buffer) {
  const Layout& layout = buffer.layout();
  const std::uint64_t columns = layout.shape().columns;
  Bytes all(layout.rowCount() * layout.width());
  for (std::uint64_t cell = 0; cell < layout.rowCount() * columns; ++cell) {
    for (std::size_t piece = 0; piece < layout.pieces().size(); ++piece) {
      if (const auto place = layout.placeOf({cell / columns, cell % columns}, piece)) {
        const auto [offset, size] = layout.pieces()[piece];
        std::ranges::copy(fetch(buffer.at(*place), size), &all[(cell * layout.elementSize()) + offset]);
      }
    }
  }
  return all;
}

/// Random bytes in all that every layout stores: the fields of the elements in the shape's pattern.
Buffer randomMatrix(const layout::Shape& shape, std::mt19937& random) {
  Buffer matrix("matrix", Memory::Pageable, Kind::Csr, shape);
  Bytes row(matrix.layout().width());
  for (std::uint64_t index = 0; index < matrix.layout().rowCount(); ++index) {
    for (std::size_t element = 0; element < row.size(); element += matrix.layout().elementSize()) {
      for (const layout::Field& field : infoOf(shape.element).fields) {
        std::generate_n(&row[element + field.offset], infoOf(field.scalar).size, [&] { return std::byte(random()); });
      }
    }
    matrix.writeRow(index, row);
  }
  return matrix;
}

TEST_F(Buffers, CopyBetweenAnyTwoLayoutsInAnyTwoMemories) {
  std::mt19937 random(5);
  for (const auto& from : layout::kinds()) {
    for (const auto& to : layout::kinds()) {
      for (int memories = 0; memories < 16; ++memories) {
        const layout::Shape shape = layout::randomShape(random);
        const Buffer original = randomMatrix(shape, random);
        Buffer source("source", static_cast<Memory>(memories / 4), from.kind, shape);
        Buffer destination("destination", static_cast<Memory>(memories % 4), to.kind, shape);
        copy(source, original);
        copy(destination, source);
        ASSERT_EQ(contentsOf(destination), contentsOf(original)) << from.name << " to " << to.name << ", " << memories;
      }
    }
  }
}

TEST_F(Buffers, AJaggedCopyIsDeep) {
  std::mt19937 random(6);
  const layout::Shape shape{Element::Double, 3, 4};
  Buffer host("host", Memory::Pageable, Kind::Jagged, shape);
  copy(host, randomMatrix(shape, random));
  Buffer device("device", Memory::Device, Kind::Jagged, shape);
  const CopyCost cost = copy(device, host);
  EXPECT_EQ(cost.calls, 4);
  EXPECT_EQ(cost.bytes, 96 + 24);
  expectHolds(device.part(0), std::array{device.part(1), device.part(2), device.part(3)});
}

TEST_F(Buffers, ADeviceCsrGetsItsOffsetsAndColumnsFromAnySource) {
  const layout::Shape shape{Element::Float, 2, 4, 1, {0, 1, 3}, {2, 3, 0}};
  std::mt19937 random(7);
  for (const Kind kind : {Kind::Csr, Kind::Flat}) {
    Buffer host("host", Memory::Pinned, kind, shape);
    copy(host, randomMatrix(shape, random));
    Buffer device("device", Memory::Device, Kind::Csr, shape);
    copy(device, host);
    expectHolds(device.part(0), shape.rowOffsets);
    expectHolds(device.part(1), shape.columnIndices);
  }
}

TEST_F(Buffers, KeepTheDriversPitchAndTheirBlocksWhenMoved) {
  void* probe = nullptr;
  std::size_t pitch = 0;
  ASSERT_EQ(cudaMallocPitch(&probe, &pitch, 20, 6), cudaSuccess);
  ASSERT_EQ(cudaFree(probe), cudaSuccess);
  Buffer first("m", Memory::Device, Kind::Pitched, {Element::Float, 6, 5});
  const std::byte* block = first.part(0);
  const Buffer second = std::move(first);
  EXPECT_EQ(second.layout().pitch(), pitch);
  EXPECT_EQ(second.part(0), block);
}

TEST_F(Buffers, ReportWhatCannotBeDone) {
  EXPECT_THROW(Block(Memory::Device, 1ULL << 50), CudaError);
  cudaGetLastError();
  Buffer wide("wide", Memory::Device, Kind::Flat, {Element::Float, 2, 3});
  EXPECT_THROW(copy(wide, Buffer("tall", Memory::Pageable, Kind::Flat, {Element::Float, 3, 2})), std::invalid_argument);
}

}  // namespace
}  // namespace memlane::buffers
