#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/matrix/formats.h"
#include "core/matrix/lines.h"
#include "core/matrix/number.h"

namespace memlane::matrix {
namespace {

enum class Field : std::uint8_t { Real, Double, Integer, Unsigned, Complex, Pattern };
enum class Symmetry : std::uint8_t { General, Symmetric, Skew, Hermitian };

struct Banner {
  bool isVector = false;
  bool isArray = false;
  Field field = Field::Real;
  Symmetry symmetry = Symmetry::General;
};

/// In lower case, from the word "MatrixMarket" to the end of its line. Empty if that is not near the start.
std::string bannerLine(std::string_view text) {
  std::string start(text.substr(0, 1024));
  std::ranges::transform(start, start.begin(), [](unsigned char letter) { return std::tolower(letter); });
  start.erase(0, start.find("matrixmarket"));
  return start.substr(0, start.find_first_of("\r\n"));
}

std::size_t choice(std::string_view word, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, word);
  if (found != choices.end()) return found - choices.begin();
  throw MatrixError(fmt::format("the banner has {} where it needs one of: {}", quoted(word), fmt::join(choices, ", ")));
}

Banner parseBanner(std::string_view text) {
  const std::string line = bannerLine(text);
  std::vector<std::string_view> words;
  splitAtBlanks(line, words);
  words.resize(5);
  const Banner banner{
      choice(words[1], {"matrix", "vector"}) == 1, choice(words[2], {"coordinate", "array"}) == 1,
      static_cast<Field>(choice(words[3], {"real", "double", "integer", "unsigned-integer", "complex", "pattern"})),
      static_cast<Symmetry>(choice(words[4], {"general", "symmetric", "skew-symmetric", "hermitian"}))};
  if (banner.isArray && banner.field == Field::Pattern) throw MatrixError("the banner says both 'array' and 'pattern'");
  return banner;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : banner_(parseBanner(text)), lines_(text) {}

  Matrix parse() {
    readSize();
    if (banner_.isArray) {
      readArray();
    } else {
      readCoordinates();
    }
    if (lines_.next()) lines_.fail(fmt::format("there are more entries than the {} that the header promises", stored_));
    return builder_.finish(rows_, columns_, banner_.field == Field::Complex);
  }

 private:
  [[nodiscard]] std::size_t indexWords() const { return banner_.isVector ? 1 : 2; }

  void splitLine(std::size_t expected) {
    splitAtBlanks(lines_.text(), words_);
    if (words_.size() == expected) return;
    lines_.fail(fmt::format("expected {} numbers, but found {}", expected, quoted(lines_.text())));
  }

  [[nodiscard]] std::uint64_t count(std::size_t word) const {
    const auto number = parseCount(words_[word]);
    if (!number) lines_.fail(quoted(words_[word]) + " is not a whole number of 0 or more");
    return *number;
  }

  [[nodiscard]] double real(std::size_t word) const {
    const auto number = parseReal(words_[word]);
    if (!number) lines_.fail(quoted(words_[word]) + " is not a number that a double can hold");
    return *number;
  }

  void readSize() {
    if (!lines_.next()) throw MatrixError("the file ends before the line with the matrix's size");
    splitLine(indexWords() + (banner_.isArray ? 0 : 1));
    rows_ = count(0);
    columns_ = banner_.isVector ? 1 : count(1);
    stored_ = banner_.isArray ? rows_ * columns_ : count(indexWords());
    checkLimits(rows_, columns_, stored_);
    if (banner_.symmetry == Symmetry::General) return;
    if (rows_ != columns_) lines_.fail(fmt::format("a matrix of {} x {} cannot be symmetric", rows_, columns_));
    if (banner_.isArray) stored_ = (banner_.symmetry == Symmetry::Skew ? stored_ - rows_ : stored_ + rows_) / 2;
  }

  /// Reads the next line, whose first `indices` words are left to the caller.
  Value readEntry(std::size_t indices) {
    if (!lines_.next()) lines_.fail(fmt::format("the file ends after {} of its {} entries", read_, stored_));
    ++read_;
    const bool isComplex = banner_.field == Field::Complex;
    const bool isPattern = banner_.field == Field::Pattern;
    splitLine(indices + (isPattern ? 0 : 1) + (isComplex ? 1 : 0));
    return isPattern ? Value(1) : Value(real(indices), isComplex ? real(indices + 1) : 0);
  }

  void add(std::uint64_t row, std::uint64_t column, Value value) {
    builder_.add(row, column, value);
    if (row == column || banner_.symmetry == Symmetry::General) return;
    if (banner_.symmetry == Symmetry::Hermitian) value = std::conj(value);
    builder_.add(column, row, banner_.symmetry == Symmetry::Skew ? -value : value);
  }

  void readArray() {
    for (std::uint64_t column = 0; column < columns_; ++column) {
      std::uint64_t row = banner_.symmetry == Symmetry::General ? 0 : column;
      for (row += banner_.symmetry == Symmetry::Skew ? 1 : 0; row < rows_; ++row) add(row, column, readEntry(0));
    }
  }

  void readCoordinates() {
    bool hasLower = false;
    bool hasUpper = false;
    while (read_ < stored_) {
      const Value value = readEntry(indexWords());
      const std::uint64_t row = count(0);
      const std::uint64_t column = banner_.isVector ? 1 : count(1);
      if (row == 0 || row > rows_ || column == 0 || column > columns_) {
        lines_.fail(fmt::format("entry ({}, {}) is outside the {} x {} matrix, whose indices count from 1", row, column,
                                rows_, columns_));
      }
      hasLower |= row > column;
      hasUpper |= row < column;
      if (hasLower && hasUpper && banner_.symmetry != Symmetry::General) {
        lines_.fail(
            "there are entries on both sides of the diagonal, which mirroring could count twice; keep one "
            "triangle, or make the banner say 'general'");
      }
      add(row - 1, column - 1, value);
    }
  }

  Banner banner_;
  Lines lines_;
  std::vector<std::string_view> words_;
  Builder builder_;
  std::uint64_t rows_ = 0;
  std::uint64_t columns_ = 0;
  std::uint64_t stored_ = 0;
  std::uint64_t read_ = 0;
};

}  // namespace

bool isMatrixMarket(std::string_view text) { return !bannerLine(text).empty(); }

Matrix parseMatrixMarket(std::string_view text) { return Parser(text).parse(); }

}  // namespace memlane::matrix
