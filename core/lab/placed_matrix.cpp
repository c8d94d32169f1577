#include "core/lab/placed_matrix.h"

#include <fmt/core.h>

namespace memlane::lab {

using layout::Index;
using layout::Kind;

PlacedMatrix::PlacedMatrix(std::string name, Kind kind, layout::Shape shape, const Placement& placement)
    : name_(std::move(name)), layout_(kind, std::move(shape), placement.pitch), parts_(placement.parts) {}

PlacedMatrix PlacedMatrix::onHost(const RoundTrip& trip, const Reply& reply) {
  return {"host", trip.host, trip.shape(), reply.host};
}

PlacedMatrix PlacedMatrix::onDevice(const RoundTrip& trip, const Reply& reply) {
  return {"device", trip.device, trip.shape(), reply.device};
}

std::uint64_t PlacedMatrix::footprint() const {
  std::uint64_t bytes = 0;
  for (std::size_t part = 0; part < layout_.partCount(); ++part) bytes += layout_.part(part).size();
  return bytes;
}

std::optional<Index> PlacedMatrix::indexAt(Address address) const {
  const auto nearest = std::ranges::min_element(parts_, {}, [&](Address start) { return address - start; });
  if (nearest == parts_.end()) return std::nullopt;
  return layout_.indexAt({static_cast<std::size_t>(nearest - parts_.begin()), address - *nearest});
}

std::vector<layout::Range> PlacedMatrix::bytesOf(Index index) const {
  std::vector<layout::Range> ranges;
  for (std::size_t piece = 0; piece < layout_.pieces().size(); ++piece) {
    if (const auto place = layout_.placeOf(index, piece)) {
      ranges.push_back({parts_.at(place->part) + place->offset, layout_.pieces()[piece].size});
    }
  }
  return ranges;
}

std::string PlacedMatrix::offsetFormula(Index index, layout::Place place) const {
  const std::uint64_t size = layout_.pieces()[0].size;
  const layout::Region region = layout_.part(place.part).region;
  if (layout_.kind() == Kind::Jagged) return fmt::format("{} × {}", index.column, size);
  if (layout_.kind() == Kind::Flattened || layout_.kind() == Kind::Csr) {
    const std::uint64_t offset = layout_.rowOffset(index.row);
    return fmt::format("({} + {}) × {}", offset, (place.offset / size) - offset, size);
  }
  const layout::Position at = region.positionOf(place.offset);
  const std::string slices = region.depth > 1 ? fmt::format("{} × {} + ", at.slice, region.slicePitch) : "";
  return fmt::format("{}{} × {} + {} × {}", slices, at.row, region.pitch, at.column / size, size);
}

std::string PlacedMatrix::arithmetic(Index index) const {
  const layout::Shape& shape = layout_.shape();
  const std::string slice = shape.depth > 1 ? fmt::format("[{}]", index.row / shape.rows) : "";
  const std::string element = fmt::format("{}{}[{}][{}]", name_, slice, index.row % shape.rows, index.column);
  const auto place = layout_.placeOf(index);
  if (!place) return element + " is not stored";
  const std::string suffix = layout_.part(place->part).suffix;
  return fmt::format("&{0} = {1} + {2} = {1} + {3}", element, suffix.empty() ? "base" : name_ + suffix,
                     offsetFormula(index, *place), place->offset);
}

}  // namespace memlane::lab
