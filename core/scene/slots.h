#pragma once

#include "core/scene/recording.h"

namespace memlane::scene {

/// A part of a typed value that is drawn as one cell.
struct Slot {
  enum class Kind : std::uint8_t { Value, Padding, Many };
  Kind kind = Kind::Value;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  trace::TypeId type = 0;
  std::string path;  ///< "", ".points", ".corner[1]"
};

/// The fields of a type in order, with the padding between them. A long array is its first elements and then Many.
/// A library class is one slot: its data pointer, if it has one.
std::vector<Slot> slotsOf(const replay::History& history, trace::TypeId type, std::uint64_t size);

}  // namespace memlane::scene
