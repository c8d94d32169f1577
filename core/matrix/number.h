// Numbers as text, both ways.
#pragma once

#include <optional>
#include <string_view>

#include "core/matrix/matrix.h"

namespace memlane::matrix {

/// All of `text` as one number. Takes a leading plus and Fortran's 1.5D3 too.
std::optional<double> parseReal(std::string_view text);
/// A real number, or a complex one as "1.5-2i", "2j" or NumPy's "(1.5-2j)".
std::optional<Value> parseValue(std::string_view text);
std::optional<std::uint64_t> parseCount(std::string_view text);

/// The shortest text that reads back exactly: "0.1", or "1.5-2i" if complex.
std::string format(Value value, bool isComplex);

}  // namespace memlane::matrix
