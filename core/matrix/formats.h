// The readers behind matrix::parse. Each throws MatrixError.
#pragma once

#include <string_view>

#include "core/matrix/matrix.h"

namespace memlane::matrix {

bool isMatrixMarket(std::string_view text);
Matrix parseMatrixMarket(std::string_view text);

bool isNpy(std::string_view bytes);
Matrix parseNpy(std::string_view bytes);

/// Rows of numbers separated by tabs, semicolons, commas or blanks.
Matrix parseTable(std::string_view text);

}  // namespace memlane::matrix
