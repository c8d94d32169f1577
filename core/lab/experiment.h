// SPDX-License-Identifier: MIT
// What memlane asks of memlane-lab, and what it hears back.
#pragma once

#include <variant>

#include "core/buffers/memory.h"
#include "core/layout/layout.h"
#include "core/trace/calls.h"

namespace memlane::lab {

/// What can be passed to a copy as its source or its destination.
enum class Operand : std::uint8_t { Host, Device, AddressOfHost, AddressOfDevice };

/// A call of cudaMemcpy or cudaMemcpy2D, right or wrong.
struct CopyCall {
  bool is2d = false;
  Operand destination = Operand::Device;
  std::uint64_t destinationPitch = 0;
  Operand source = Operand::Host;
  std::uint64_t sourcePitch = 0;
  std::uint64_t width = 0;  ///< cudaMemcpy's count
  std::uint64_t height = 1;
  trace::Direction direction = trace::Direction::HostToDevice;

  [[nodiscard]] bool downloads() const { return source == Operand::Device || source == Operand::AddressOfDevice; }
  bool operator==(const CopyCall&) const = default;
};

/// Fills a matrix on the host, uploads it, clears it, downloads it and compares.
struct RoundTrip {
  layout::Element element = layout::Element::Float;
  std::uint64_t rows = 6;
  std::uint64_t columns = 5;
  std::uint64_t depth = 1;
  bool ragged = false;  ///< each row is one element shorter than the last, and after a row of one comes a full one
  layout::Kind host = layout::Kind::Flat;
  buffers::Memory memory = buffers::Memory::Pageable;
  layout::Kind device = layout::Kind::Pitched;
  /// Made in place of the upload or the download, and then the experiment ends.
  std::optional<CopyCall> call;

  [[nodiscard]] layout::Shape shape() const;
  [[nodiscard]] std::uint64_t rowLength(std::uint64_t row) const {
    return ragged ? columns - (row % columns) : columns;
  }
  /// Whether an element's value spells its row and column, as 2.3 or 23 does. If not, the elements count up.
  [[nodiscard]] bool spellsIndices() const { return columns <= 10 && rows * depth <= 100; }
};

struct Diagonal {
  layout::Shape shape;  ///< CSR, of doubles or complex doubles
  trace::Bytes values;
  bool isCanonical = false;
};

struct Eigenproblem {
  layout::Shape shape;
  trace::Bytes columnMajor;
};

using Experiment = std::variant<RoundTrip, Diagonal, Eigenproblem>;

/// Where a matrix was put.
struct Placement {
  std::uint64_t pitch = 0;
  std::vector<Address> parts;
};

struct Reply {
  std::string error;  ///< why the experiment could not be carried out

  Placement host;
  Placement device;
  std::uint64_t uploadCalls = 0;
  std::uint64_t uploadedBytes = 0;
  bool cameBackIntact = false;

  trace::Bytes values;   ///< the diagonal, or the eigenvalues
  trace::Bytes vectors;  ///< column-major
};

/// The name of a way to upload a flat matrix: "pitched, pinned".
std::string wayOf(layout::Kind device, buffers::Memory host);

/// The Remark with which memlane-lab says that an experiment is over and that it can take another.
inline constexpr std::string_view kReady = "The lab is ready.";

}  // namespace memlane::lab
