#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "core/matrix/matrix.h"

namespace memlane::matrix {

inline constexpr std::uint64_t kLargestFile = 2ULL << 30;

/// Matrix Market, NPY, CSV, TSV or numbers between blanks, told apart by what they hold. Throws MatrixError.
Matrix parse(std::string_view contents);
/// The same, with the file's name in the message. Throws std::runtime_error too, for a file that cannot be read.
Matrix readFile(const std::filesystem::path& path);
/// Whether the name is that of a matrix rather than a source or a trace.
bool hasMatrixExtension(const std::filesystem::path& path);

/// A square matrix from its columns, as the contents of a file in the format that `path`'s extension names:
/// .mtx, .npy, .csv, .tsv, or else numbers between blanks.
std::string serialize(const std::filesystem::path& path, std::span<const double> columnMajor, std::size_t order,
                      bool isComplex);

}  // namespace memlane::matrix
