#include <fmt/format.h>

#include <algorithm>

#include "core/matrix/cell.h"
#include "core/matrix/formats.h"
#include "core/matrix/lines.h"

namespace memlane::matrix {
namespace {

using Cells = std::vector<std::string_view>;

/// From the last line that has a digit, because titles at the top have commas and blanks of their own.
char findSeparator(std::string_view text) {
  std::string_view last;
  for (Lines lines(text); lines.next();) {
    if (lines.text().find_first_of("0123456789") != std::string_view::npos) last = trimmed(lines.text());
  }
  Cells cells;
  for (const char separator : {';', '\t', ','}) {
    splitCells(last, separator, cells);
    const auto holdsSeveral = [](std::string_view cell) {
      return looksNumeric(cell) && cell.find_first_of(" \t") != std::string_view::npos;
    };
    const bool dangles = last.find(separator) != std::string_view::npos && cells.size() == 1;
    const auto endsInComma = [](std::string_view cell) { return cell.ends_with(','); };
    if ((cells.size() > 1 || dangles) && std::ranges::none_of(cells, endsInComma) &&
        (separator != '\t' || std::ranges::none_of(cells, holdsSeveral))) {
      return separator;
    }
  }
  return last.starts_with('"') && last.find(' ') == std::string_view::npos ? ',' : ' ';
}

/// The rows of numbers, without the titles and headings above them or the labels to their left.
class Rows {
 public:
  Rows(std::string_view text, char separator) : lines_(text), separator_(separator) {
    Rows top = *this;
    while (top.next() && isHeading(top.cells_)) {
      if (top.cells_.size() > 1 && top.cells_[0].empty() && top.nextStartsWithCell()) skipped_ = 1;
      lines_ = top.lines_;
    }
    if (top.cells_.size() > 1 && !looksNumeric(top.cells_[0])) {
      // pandas heads its numbered columns with an empty corner and 0, 1, 2..., and numbers its rows too.
      if (top.cells_[0].empty() && top.nextStartsWithCell()) {
        if (!top.countsUp()) top.fail("the first cell is empty");
        lines_ = top.lines_;
      }
      skipped_ = 1;
      firstLabel_ = top.cells_[0];
    }
  }

  bool next() {
    do {
      cells_.clear();
      if (!lines_.next()) return false;
      splitCells(lines_.text(), separator_, cells_);
    } while (cells_.empty());
    if (!firstLabel_.empty() && looksNumeric(cells_[0]))
      fail("this row starts with a number, but the first starts with " + quoted(firstLabel_) + ", which is not one");
    cells_.erase(cells_.begin(), cells_.begin() + skipped_);
    return true;
  }

  /// The rows after this one, without splitting them.
  [[nodiscard]] std::uint64_t countRest() const {
    std::uint64_t count = 0;
    for (Lines rest = lines_; rest.next();)
      count += rest.text().find_first_not_of(",;\t \"") != std::string_view::npos ? 1 : 0;
    return count;
  }

  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[noreturn]] void fail(const std::string& cause) const { lines_.fail(cause); }

 private:
  /// Words with no number among them, or a title such as "Table 1" that has more words than a label and numbers do.
  static bool isHeading(const Cells& cells) {
    const auto isWord = [](std::string_view cell) { return !cell.empty() && !looksNumeric(cell); };
    const auto words = std::ranges::count_if(cells, isWord);
    return std::ranges::none_of(cells, looksNumeric) || (words > 1 && isWord(cells[0]));
  }

  [[nodiscard]] bool nextStartsWithCell() const {
    Rows ahead = *this;
    return ahead.next() && !ahead.cells_[0].empty();
  }

  [[nodiscard]] bool countsUp() const {
    const std::size_t first = cells_[1] == "0" ? 0 : 1;
    for (std::size_t index = 1; index < cells_.size(); ++index) {
      if (cells_[index] != std::to_string(first + index - 1)) return false;
    }
    return true;
  }

  Lines lines_;
  char separator_;
  Cells cells_;
  int skipped_ = 0;
  std::string_view firstLabel_;  ///< empty unless the rows have labels of text
};

/// Before any entry is stored, so that a table past the limits is refused without the memory for it.
void checkSize(Rows rows) {
  if (!rows.next()) return;
  const std::uint64_t width = rows.cells().size();
  const std::uint64_t height = 1 + rows.countRest();
  checkLimits(height, width, height * width);
}

/// The first cell that can be read in only one way decides. Without one, "1.234" and "1,234" are taken as the
/// separator suggests, or refused where it leaves room for doubt.
char findDecimalMark(Rows rows, char separator) {
  std::optional<Rows> doubtful;
  std::string_view doubtfulCell;
  while (rows.next()) {
    for (const std::string_view cell : rows.cells()) {
      if (cell.find_first_of(".,") == std::string_view::npos) continue;
      const bool withPoint = parseCell(cell, '.').has_value();
      if (withPoint != parseCell(cell, ',').has_value()) return withPoint ? '.' : ',';
      const char unusual = separator == ';' ? '.' : ',';
      if (withPoint && !doubtful && cell.find(unusual) != std::string_view::npos) {
        doubtful = rows;
        doubtfulCell = cell;
      }
    }
  }
  if (doubtful) {
    doubtful->fail(quoted(doubtfulCell) +
                   " could have a decimal mark or a thousands mark; save it with commas between the cells, a decimal "
                   "point and no thousands marks");
  }
  return separator == ';' ? ',' : '.';
}

}  // namespace

Matrix parseTable(std::string_view text) {
  const char separator = findSeparator(text);
  Rows rows(text, separator);
  checkSize(rows);
  const char decimalMark = findDecimalMark(rows, separator);
  Builder builder;
  std::uint64_t height = 0;
  std::uint64_t width = 0;
  bool isComplex = false;
  for (; rows.next(); ++height) {
    const Cells& cells = rows.cells();
    if (height == 0) width = cells.size();
    if (cells.size() != width)
      rows.fail(fmt::format("this row has {} values, but the first has {}", cells.size(), width));
    for (std::size_t column = 0; column < width; ++column) {
      const std::string_view cell = cells[column];
      if (cell.empty()) rows.fail(fmt::format("value {} is empty; write 0 if it is zero", column + 1));
      const auto value = parseCell(cell, decimalMark);
      if (!value)
        rows.fail(fmt::format("value {}, {}, is not a number that a double can hold", column + 1, quoted(cell)));
      isComplex |= cell.ends_with('i') || cell.ends_with('j') || cell.ends_with(')');
      builder.add(height, column, *value);
    }
  }
  if (width == 0) throw MatrixError("there are no rows of numbers");
  return builder.finish(height, width, isComplex);
}

}  // namespace memlane::matrix
