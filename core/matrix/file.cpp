#include "core/matrix/file.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>

#include "core/matrix/formats.h"
#include "core/matrix/number.h"
#include "core/trace/input_file.h"
#include "core/trace/limits.h"

namespace memlane::matrix {
namespace {

constexpr std::string_view kUtf16Mark = "\xff\xfe";

/// What Excel saves as "Unicode Text", and PowerShell writes with >.
std::string fromUtf16(std::string_view bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.begin());
  char* out = text.data();
  std::size_t inLeft = bytes.size();
  std::size_t outLeft = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &inLeft, &out, &outLeft);
  iconv_close(converter);
  if (inLeft > 0) throw MatrixError("the file starts as UTF-16 text but does not go on as such");
  text.resize(text.size() - outLeft);
  return text;
}

std::string lowerExtension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

std::string asNpy(std::span<const double> values, std::size_t order, bool isComplex) {
  const std::string header =
      fmt::format("{{'descr': '<{0}', 'fortran_order': True, 'shape': ({1}, {1}), }}", isComplex ? "c16" : "f8", order);
  constexpr int kPaddedLength = 118;  // so that the data starts at byte 128
  return fmt::format("\x93NUMPY{:c}{:c}{:c}{:c}{:<{}}\n", 1, 0, kPaddedLength, 0, header, kPaddedLength - 1)
      .append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

std::string asMatrixMarket(std::span<const double> values, std::size_t order, bool isComplex) {
  std::string text =
      fmt::format("%%MatrixMarket matrix array {0} general\n{1} {1}\n", isComplex ? "complex" : "real", order);
  for (std::size_t index = 0; index < values.size(); ++index) {
    text += format(values[index], false) + (isComplex && index % 2 == 0 ? ' ' : '\n');
  }
  return text;
}

}  // namespace

Matrix parse(std::string_view contents) {
  if (isNpy(contents)) return parseNpy(contents);
  if (contents.starts_with(kUtf16Mark)) return parse(fromUtf16(contents));
  if (contents.starts_with("\xef\xbb\xbf")) contents.remove_prefix(3);
  if (contents.substr(0, 1024).find('\0') != std::string_view::npos) {
    throw MatrixError("this is neither text nor NPY; unpack an archive, and save a workbook as CSV");
  }
  return isMatrixMarket(contents) ? parseMatrixMarket(contents) : parseTable(contents);
}

Matrix readFile(const std::filesystem::path& path) {
  try {
    const std::string contents = trace::readFile(path, kLargestFile);
    // Without its banner, a list of coordinates would pass for a table of three columns.
    if (lowerExtension(path) == ".mtx" && !isMatrixMarket(contents) && !contents.starts_with(kUtf16Mark)) {
      throw MatrixError("the first line is not a banner such as '%%MatrixMarket matrix coordinate real general'");
    }
    return parse(contents);
  } catch (const MatrixError& error) {
    throw MatrixError(path.string() + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw MatrixError(path.string() + ": " + trace::kOutOfMemory);
  }
}

bool hasMatrixExtension(const std::filesystem::path& path) {
  constexpr std::array kExtensions{".mtx", ".mm", ".npy", ".csv", ".tsv", ".txt", ".dat"};
  return std::ranges::count(kExtensions, lowerExtension(path)) > 0;
}

std::string serialize(const std::filesystem::path& path, std::span<const double> columnMajor, std::size_t order,
                      bool isComplex) {
  const std::string extension = lowerExtension(path);
  if (extension == ".npy") return asNpy(columnMajor, order, isComplex);
  if (extension == ".mtx") return asMatrixMarket(columnMajor, order, isComplex);
  char separator = ' ';
  if (extension == ".csv") separator = ',';
  if (extension == ".tsv") separator = '\t';
  std::string text;
  for (std::size_t row = 0; row < order; ++row) {
    for (std::size_t column = 0; column < order; ++column) {
      text += format(valueAt(columnMajor, (column * order) + row, isComplex), isComplex);
      text += column + 1 < order ? separator : '\n';
    }
  }
  return text;
}

}  // namespace memlane::matrix
