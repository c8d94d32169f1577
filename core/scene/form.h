#pragma once

#include "core/scene/stage.h"
#include "core/scene/view.h"

namespace memlane::scene {

/// How a block's bytes are read: as elements, in rows.
struct Form {
  trace::TypeId element = 0;  ///< 0 for plain bytes
  std::uint64_t elementSize = 1;
  std::uint64_t width = 0;        ///< bytes of data in a row; 0 if the block has no rows
  std::uint64_t pitch = 0;        ///< at least `width`
  std::uint64_t rowsInSlice = 0;  ///< 0 unless it has slices
  bool columnMajor = false;       ///< a row of memory is a column of the matrix
  bool holdsPointers = false;

  [[nodiscard]] bool hasRows() const { return width > 0; }
  [[nodiscard]] bool padded() const { return pitch > width; }
};

/// From the block's type, its annotation or its pitch. With `searchUses`, also from the calls that use it.
Form formOf(const Stage& stage, const replay::Block& block, bool searchUses);

/// The row length that the user gave the blocks with this title, or 0.
std::uint64_t columnsIn(const std::vector<Reshaping>& shapes, std::string_view title);

/// "double[3][3]", "float*"
std::string typeText(const replay::History& history, const replay::Block& block, const Form& form);

}  // namespace memlane::scene
