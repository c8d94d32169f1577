// The cells of a table, as spreadsheets write them.
#pragma once

#include <optional>
#include <string_view>

#include "core/matrix/matrix.h"

namespace memlane::matrix {

/// Replaces `cells` with those of `line`, without quotes, blanks around them, or empty cells at the end.
/// A blank as the separator stands for any run of blanks.
void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// The number in `cell`, where `decimalMark` is '.' or ',' and the other one may group thousands.
std::optional<Value> parseCell(std::string_view cell, char decimalMark);

/// Whether `cell` starts as a number does, or is a word for a missing one. Such a cell is never taken for a label.
bool looksNumeric(std::string_view cell);

}  // namespace memlane::matrix
