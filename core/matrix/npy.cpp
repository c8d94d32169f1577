// NumPy's .npy files, as numpy.lib.format describes them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/matrix/formats.h"
#include "core/matrix/lines.h"
#include "core/matrix/number.h"

namespace memlane::matrix {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

template <class T>
T load(const char* bytes, bool bigEndian) {
  std::array<char, sizeof(T)> raw{};
  std::copy_n(bytes, sizeof(T), raw.begin());
  if (bigEndian) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

template <class T>
Value readReal(const char* bytes, bool bigEndian) {
  const T number = load<T>(bytes, bigEndian);
  const auto value = static_cast<double>(number);
  if constexpr (std::is_integral_v<T>) {
    if (static_cast<long double>(number) != value) throw MatrixError(fmt::format("no double is exactly {}", number));
  }
  return value;
}

Value readHalf(const char* bytes, bool bigEndian) {
  const unsigned bits = load<std::uint16_t>(bytes, bigEndian);
  const unsigned exponent = (bits >> 10) & 31;
  const unsigned fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, static_cast<int>(exponent) - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

template <class T>
Value readComplex(const char* bytes, bool bigEndian) {
  return {load<T>(bytes, bigEndian), load<T>(bytes + sizeof(T), bigEndian)};
}

struct DataType {
  std::string_view code;
  std::size_t size;
  Value (*read)(const char* bytes, bool bigEndian);
};

constexpr auto kDataTypes = std::to_array<DataType>({
    {"b1", 1, readReal<std::uint8_t>},
    {"u1", 1, readReal<std::uint8_t>},
    {"u2", 2, readReal<std::uint16_t>},
    {"u4", 4, readReal<std::uint32_t>},
    {"u8", 8, readReal<std::uint64_t>},
    {"i1", 1, readReal<std::int8_t>},
    {"i2", 2, readReal<std::int16_t>},
    {"i4", 4, readReal<std::int32_t>},
    {"i8", 8, readReal<std::int64_t>},
    {"f2", 2, readHalf},
    {"f4", 4, readReal<float>},
    {"f8", 8, readReal<double>},
    {"c8", 8, readComplex<float>},
    {"c16", 16, readComplex<double>},
});

std::string_view take(std::string_view& bytes, std::uint64_t size) {
  if (size > bytes.size()) {
    throw MatrixError(fmt::format("the NPY file is cut short: {} more bytes should follow", size - bytes.size()));
  }
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

/// The value of `key` in the header's Python dictionary, up to one of `enders`.
std::string_view entry(std::string_view header, std::string_view key, std::string_view enders) {
  const std::size_t colon = header.find(':', header.find(key));
  const std::string_view rest = colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
  if (rest.empty()) throw MatrixError(fmt::format("the NPY header has no '{}'", key));
  return rest.substr(0, rest.find_first_of(enders, 1));
}

/// A one-dimensional array is a column.
std::array<std::uint64_t, 2> parseShape(std::string_view tuple) {
  std::string spaced(tuple);
  std::ranges::replace(spaced, ',', ' ');
  std::vector<std::string_view> words;
  splitAtBlanks(spaced, words);
  if (words.size() > 2) throw MatrixError(fmt::format("the array has {} dimensions; a matrix has 2", words.size()));
  words.resize(2, "1");
  const auto rows = parseCount(words[0]);
  const auto columns = parseCount(words[1]);
  if (!rows || !columns) throw MatrixError("the NPY header's shape is " + quoted(tuple));
  return {*rows, *columns};
}

}  // namespace

bool isNpy(std::string_view bytes) { return bytes.starts_with(kMagic); }

Matrix parseNpy(std::string_view bytes) {
  const bool isFirstVersion = take(bytes, kMagic.size() + 2)[kMagic.size()] == 1;
  const std::uint32_t headerSize = isFirstVersion ? load<std::uint16_t>(take(bytes, 2).begin(), false)
                                                  : load<std::uint32_t>(take(bytes, 4).begin(), false);
  const std::string_view header = take(bytes, headerSize);

  const std::string_view code = entry(header, "descr", "'\"").substr(1);
  const auto* type = std::ranges::find(kDataTypes, code.substr(code.empty() ? 0 : 1), &DataType::code);
  if (type == kDataTypes.end()) {
    throw MatrixError("the array's type, " + quoted(code) + ", is not one of numbers; save it with astype(float)");
  }
  const bool byColumns = entry(header, "fortran_order", ",} ") == "True";
  const auto [rows, columns] = parseShape(entry(header, "shape", ")").substr(1));
  checkLimits(rows, columns, rows * columns);
  const std::string_view data = take(bytes, rows * columns * type->size);

  Builder builder;
  for (std::uint64_t row = 0; row < rows; ++row) {
    for (std::uint64_t column = 0; column < columns; ++column) {
      const std::uint64_t element = byColumns ? (column * rows) + row : (row * columns) + column;
      builder.add(row, column, type->read(&data[element * type->size], code[0] == '>'));
    }
  }
  return builder.finish(rows, columns, type->code[0] == 'c');
}

}  // namespace memlane::matrix
