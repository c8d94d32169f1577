#pragma once

#include "core/lab/experiment.h"

namespace memlane::lab {

/// One side of a round trip: a layout at the addresses that the run gave it.
class PlacedMatrix {
 public:
  PlacedMatrix(std::string name, layout::Kind kind, layout::Shape shape, const Placement& placement);
  static PlacedMatrix onHost(const RoundTrip& trip, const Reply& reply);
  static PlacedMatrix onDevice(const RoundTrip& trip, const Reply& reply);

  [[nodiscard]] const layout::Layout& layout() const { return layout_; }
  /// Bytes in all of its blocks: values, padding and tables.
  [[nodiscard]] std::uint64_t footprint() const;

  [[nodiscard]] std::optional<layout::Index> indexAt(Address address) const;
  /// One range, or one for each field of a struct of arrays, or none if the element is not stored.
  [[nodiscard]] std::vector<layout::Range> bytesOf(layout::Index index) const;
  /// "&device[2][3] = base + 2 × 512 + 3 × 4 = base + 1036"
  [[nodiscard]] std::string arithmetic(layout::Index index) const;

 private:
  [[nodiscard]] std::string offsetFormula(layout::Index index, layout::Place place) const;

  std::string name_;
  layout::Layout layout_;
  std::vector<Address> parts_;
};

}  // namespace memlane::lab
