// Boxes with rows and columns: arrays, matrices, pitched blocks and arrays of plain structs.
#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/scene/box.h"
#include "core/scene/folding.h"
#include "core/scene/slots.h"

namespace memlane::scene {
namespace {

constexpr double kNarrowestCell = 30;
constexpr double kFoldWidth = 26;
constexpr double kStripHeight = 15;
constexpr double kRulerHeight = 19;
constexpr double kHeaderHeight = 15;
constexpr double kGapAtEdge = 5;
constexpr double kRoomForWidthRuler = 100;
constexpr double kFoldedPadding = 116;

struct TableColumn {
  Cell::Role role = Cell::Role::Value;
  std::uint64_t offset = 0;  ///< in a row
  std::uint64_t size = 0;
  trace::TypeId type = 0;
  std::string header;
  double width = kFoldWidth;
};

class Table {
 public:
  explicit Table(const Workshop& workshop)
      : workshop_(workshop), item_(workshop.item), form_(item_.form), block_(item_.block.range) {}

  Box build() {
    chooseStride();
    const std::uint64_t rowsBefore = std::min(rowsFor(block_.address - item_.extent.address), block_.address / stride_);
    origin_ = block_.address - (rowsBefore * stride_);
    const std::uint64_t rowCount = std::max<std::uint64_t>(rowsFor(item_.extent.end() - origin_), 1);
    chooseColumns();
    double budget = static_cast<double>(workshop_.detail.rows) * kCellHeight / rowHeight_;
    // Once rows have to be left out, a few say as much as many.
    if (static_cast<double>(rowCount) > budget && !box_.isToScale)
      budget = std::min(budget, item_.extent == block_ ? 7.0 : 10.0);
    std::vector<std::uint64_t> anchors;
    for (const Address anchor : workshop_.anchors()) anchors.push_back((std::max(anchor, origin_) - origin_) / stride_);
    // A block that is drawn to scale is shown whole before any more of what lies beyond it.
    for (std::uint64_t row = 0; box_.isToScale && row < std::min<std::uint64_t>(rowsFor(block_.size), 16); ++row) {
      anchors.push_back(rowsBefore + row);
    }
    rows_ = fold(rowCount, anchors, static_cast<std::size_t>(budget));
    makeCells();
    sizeColumns();
    placeCells();
    if (item_.rank == Rank::Touched || !columns_.front().header.starts_with('[')) addHeaders();
    if (hasRulers()) addRulers();
    return std::move(box_);
  }

 private:
  [[nodiscard]] std::uint64_t rowsFor(std::uint64_t bytes) const {
    return bytes == 0 ? 0 : ((bytes - 1) / stride_) + 1;
  }

  /// The side of the step's copy that starts in this item.
  [[nodiscard]] const Region* copied() const {
    const auto* copy = workshop_.stage.step().as<trace::Copy>();
    if (copy == nullptr) return nullptr;
    if (block_.contains(copy->destination.address)) return &copy->destination;
    return block_.contains(copy->source.address) ? &copy->source : nullptr;
  }

  /// When a copy's rows are not the block's, where they fall matters more than the values.
  [[nodiscard]] bool drawsToScale() const {
    if (!form_.hasRows()) return false;
    const Region* side = copied();
    if (workshop_.detail.trueScale && form_.padded()) return true;
    if (side == nullptr || !workshop_.stage.showsMistake()) return false;
    return side->rowCount() > 1 ? side->pitch != form_.pitch : form_.padded();
  }

  [[nodiscard]] bool hasRulers() const {
    const Region* side = copied();
    return item_.rank == Rank::Touched && form_.hasRows() &&
           (form_.padded() || (side != nullptr && side->rowCount() > 1));
  }

  void chooseStride() {
    if (form_.hasRows()) {
      stride_ = form_.pitch;
      return;
    }
    slots_ = slotsOf(workshop_.stage.history(), form_.element, form_.elementSize);
    const std::uint64_t count = std::max<std::uint64_t>(item_.extent.size / form_.elementSize, 1);
    std::uint64_t across = slots_.size() > 1 ? 1 : count;
    if (across > workshop_.detail.columns) {
      constexpr std::array<std::uint64_t, 7> kRound{16, 10, 8, 5, 4, 3, 2};
      const auto fits = [&](std::uint64_t n) { return n <= workshop_.detail.columns; };
      const auto* divides = std::ranges::find_if(kRound, [&](std::uint64_t n) {
        return fits(n) && 2 * n >= workshop_.detail.columns && n > 2 && (block_.size / form_.elementSize) % n == 0;
      });
      across = divides != kRound.end() ? *divides : *std::ranges::find_if(kRound, fits);
    }
    stride_ = across * form_.elementSize;
  }

  void chooseColumns() {
    if (drawsToScale()) return chooseStrips();
    const bool byField = slots_.size() > 1;
    const std::uint64_t width = form_.hasRows() ? form_.width : stride_;
    const std::uint64_t count = byField ? slots_.size() : width / form_.elementSize;
    std::vector<std::uint64_t> anchors{0, count - 1};
    if (!byField)
      anchors.insert(anchors.begin(), (workshop_.anchors().front() - origin_) % stride_ / form_.elementSize);
    for (const Span span : fold(count, anchors, workshop_.detail.columns)) {
      TableColumn column{Cell::Role::Value, span.first * form_.elementSize, span.count * form_.elementSize,
                         form_.element, fmt::format("[{}]", span.first)};
      if (byField) {
        const Slot& slot = slots_[span.first];
        const Slot& last = slots_[span.first + span.count - 1];
        column = {slot.kind == Slot::Kind::Padding ? Cell::Role::Padding : Cell::Role::Value, slot.offset,
                  last.offset + last.size - slot.offset, slot.type,
                  workshop_.measurer.elide(slot.path, Font::SmallCode, 90)};
        if (slot.kind == Slot::Kind::Many) column.role = Cell::Role::Many;
      }
      if (span.folded()) column = {Cell::Role::Many, column.offset, column.size};
      columns_.push_back(std::move(column));
    }
    if (form_.padded()) columns_.push_back({Cell::Role::Padding, form_.width, form_.pitch - form_.width});
  }

  /// Padding that the copy does not reach is folded, unless the user asked for true scale.
  void chooseStrips() {
    rowHeight_ = kStripHeight;
    box_.isToScale = true;
    const double room = std::clamp(46.0 * static_cast<double>(workshop_.detail.columns), 220.0, 420.0);
    std::uint64_t drawn = form_.pitch;
    if (const Region* side = copied(); side != nullptr && !workshop_.detail.trueScale) {
      const std::uint64_t reach = std::max(side->span().end() - block_.address, 2 * form_.width);
      if (reach < form_.pitch / 2) drawn = reach;
    }
    const double scale = (form_.padded() ? room : room / 2) / static_cast<double>(drawn);
    const auto add = [&](Cell::Role role, std::uint64_t from, std::uint64_t to, double width) {
      if (to > from) columns_.push_back({role, from, to - from, 0, "", std::max(std::round(width), 2.0)});
    };
    add(Cell::Role::Strip, 0, form_.width, static_cast<double>(form_.width) * scale);
    add(Cell::Role::Padding, form_.width, drawn, static_cast<double>(drawn - form_.width) * scale);
    add(Cell::Role::Padding, drawn, form_.pitch, kFoldWidth);
    paddingFolded_ = drawn < form_.pitch;
  }

  void makeCells() {
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      const Address start = origin_ + (rows_[r].first * stride_);
      if (rows_[r].folded()) {
        Cell cell = workshop_.cell(Cell::Role::Fold, {start, rows_[r].count * stride_});
        const bool countsRows = form_.hasRows() && block_.contains(cell.bytes);
        const std::string text = countsRows ? rules::counted(rows_[r].count, "more row")
                                 : form_.hasRows() || !block_.contains(cell.bytes)
                                     ? sizeText(cell.bytes.size) + " more"
                                     : numberText(cell.bytes.size / form_.elementSize) + " more";
        for (Face& face : cell.faces) face.text = text;
        add(std::move(cell), r, 0);
        continue;
      }
      for (std::size_t c = 0; c < columns_.size(); ++c) makeCell(start, r, c);
    }
  }

  void makeCell(Address rowStart, std::size_t row, std::size_t column) {
    const TableColumn& of = columns_[column];
    Range bytes{rowStart + of.offset, of.size};
    if ((!form_.hasRows() || block_.contains(rowStart)) && !bytes.overlaps(item_.extent)) return;
    if (bytes.overlaps(block_)) bytes = bytes.intersection(block_);
    const bool spill = of.role == Cell::Role::Padding && !bytes.overlaps(block_);
    add(workshop_.cell(spill ? Cell::Role::Strip : of.role, bytes, of.type), row, column);
    box_.cells.back().name.clear();
  }

  void add(Cell cell, std::size_t row, std::size_t column) {
    box_.cells.push_back(std::move(cell));
    places_.emplace_back(row, column);
  }

  void sizeColumns() {
    if (box_.isToScale) return;
    double widest = kNarrowestCell;
    for (std::size_t i = 0; i < box_.cells.size(); ++i) {
      TableColumn& column = columns_[places_[i].second];
      if (box_.cells[i].role != Cell::Role::Value && (box_.cells[i].role == Cell::Role::Fold || column.header.empty()))
        continue;
      column.width = std::max({column.width, kNarrowestCell, workshop_.widthFor(box_.cells[i]) - 4,
                               std::ceil(workshop_.measurer.width(column.header, Font::SmallCode)) + 4});
      widest = std::max(widest, column.width);
    }
    const auto values = static_cast<double>(std::ranges::count(columns_, Cell::Role::Value, &TableColumn::role));
    if (hasRulers() || rows_.size() > 1)
      widest = std::max(widest, std::ceil(kRoomForWidthRuler / std::max(values, 1.0)));
    for (TableColumn& column : columns_) {
      if (column.role == Cell::Role::Value && slots_.size() <= 1) column.width = widest;
    }
    if (form_.padded()) {
      const double cells = static_cast<double>(form_.pitch - form_.width) / static_cast<double>(form_.elementSize);
      const double folded =
          item_.rank == Rank::Touched && workshop_.detail.columns > 3 ? kFoldedPadding : 2.5 * kFoldWidth;
      const bool fitsTheRow =
          item_.rank == Rank::Touched && values + cells <= static_cast<double>(workshop_.detail.columns);
      paddingFolded_ = cells * widest > folded && !fitsTheRow;
      columns_.back().width = paddingFolded_ ? folded : std::max(std::round(cells * widest), 2.0);
    }
  }

  [[nodiscard]] double leftOf(std::size_t column) const {
    double x = 0;
    for (std::size_t c = 0; c < column; ++c) x += columns_[c].width;
    return x;
  }

  [[nodiscard]] std::string rowLabel(Address start) const {
    const bool before = start < block_.address;
    const std::uint64_t offset = before ? block_.address - start : start - block_.address;
    const char* const minus = before ? "−" : "";
    if (hasRulers()) return fmt::format("{}{}", before ? minus : "+", offset);
    const std::uint64_t index = offset / (form_.hasRows() ? stride_ : form_.elementSize);
    if (form_.rowsInSlice > 0 && !before)
      return fmt::format("[{}][{}]", index / form_.rowsInSlice, index % form_.rowsInSlice);
    return fmt::format("[{}{}]", minus, index);
  }

  void placeCells() {
    box_.grid.width = leftOf(columns_.size());
    for (const Cell& cell : box_.cells) {
      if (cell.role == Cell::Role::Fold) box_.grid.width = std::max(box_.grid.width, workshop_.widthFor(cell));
    }
    std::vector<double> tops;
    bool wasInside = origin_ == block_.address;
    for (const Span row : rows_) {
      const Address start = origin_ + (row.first * stride_);
      const bool inside = block_.overlaps({start, row.count * stride_});
      if (std::exchange(wasInside, inside) != inside) box_.grid.height += kGapAtEdge;
      tops.push_back(box_.grid.height);
      box_.grid.height += row.folded() ? kFoldHeight : rowHeight_;
      if (row.folded() || rows_.size() == 1) continue;
      box_.gutter.push_back(workshop_.measurer.label({-6, tops.back() + (rowHeight_ / 2)}, rowLabel(start),
                                                     Font::SmallCode, inside ? Tone::Muted : Tone::Wrong,
                                                     Align::Right));
    }
    for (std::size_t i = 0; i < box_.cells.size(); ++i) {
      const auto [row, column] = places_[i];
      box_.cells[i].rect = rows_[row].folded() ? Rect{0, tops[row], box_.grid.width, kFoldHeight}
                                               : Rect{leftOf(column), tops[row], columns_[column].width, rowHeight_};
    }
    if (paddingFolded_) addBreak(leftOf(columns_.size()) - (columns_.back().width / 2));
  }

  /// The zigzag of a technical drawing: what it crosses is longer than it looks.
  void addBreak(double x) {
    constexpr double kTooth = 6;
    for (const Cell& cell : box_.cells) {
      if (cell.role != Cell::Role::Padding || !cell.rect.contains(Point{x, cell.rect.y})) continue;
      Line zigzag{.tone = Tone::Card, .stroke = Stroke::Thick};
      const int teeth = static_cast<int>(cell.rect.height / kTooth / 2) * 2;
      for (int i = 0; i <= teeth; ++i) {
        zigzag.points.push_back({x + (i % 2 == 0 ? -2 : 2), cell.rect.y + (cell.rect.height * i / teeth)});
      }
      box_.trim.emplace_back(std::move(zigzag));
    }
  }

  void addHeaders() {
    const bool wraps = !form_.hasRows() && slots_.size() == 1 && rows_.size() > 1;
    if (wraps || origin_ != block_.address || (columns_.size() == 1 && slots_.size() <= 1)) return;
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      if (columns_[c].header.empty()) continue;
      top_ = -kHeaderHeight;
      box_.trim.emplace_back(workshop_.measurer.label({leftOf(c) + (columns_[c].width / 2), top_ / 2 - 1},
                                                      columns_[c].header, Font::SmallCode, Tone::Muted, Align::Centre));
    }
  }

  void addRuler(double from, double to, std::string_view name, std::uint64_t bytes, Tone tone) {
    const double y = top_ - (kRulerHeight / 2);
    const double middle = (from + to) / 2;
    for (const std::string& text : {fmt::format("{} {}", name, sizeText(bytes)), sizeText(bytes)}) {
      const Label label = workshop_.measurer.label({middle, y}, text, Font::Small, tone, Align::Centre);
      if (label.rect.width + 12 > to - from) continue;
      box_.trim.emplace_back(Line{{{from, y}, {label.rect.x - 4, y}}, tone, Stroke::Thin, Tip::Bar});
      box_.trim.emplace_back(Line{{{to, y}, {label.rect.right() + 4, y}}, tone, Stroke::Thin, Tip::Bar});
      box_.trim.emplace_back(label);
      return;
    }
    box_.trim.emplace_back(Line{{{from, y}, {to, y}}, tone, Stroke::Thin, Tip::Bar, Tip::Bar});
  }

  void addRulers() {
    const auto padding = std::ranges::find(columns_, Cell::Role::Padding, &TableColumn::role);
    const double edge = leftOf(padding - columns_.begin());
    const double end = leftOf(columns_.size());
    addRuler(0, edge, form_.padded() ? "width" : "width = pitch =", form_.width, toneOf(item_.block.kind));
    if (!form_.padded()) return;
    addRuler(edge, end, "padding", form_.pitch - form_.width, Tone::Muted);
    top_ -= kRulerHeight - 2;
    addRuler(0, end, "pitch", form_.pitch, Tone::Text);
  }

  const Workshop& workshop_;
  const Item& item_;
  const Form& form_;
  Range block_;
  std::vector<Slot> slots_;  ///< of an element, in a block with no rows of its own
  std::uint64_t stride_ = 1;
  Address origin_ = 0;  ///< of the first row, which may lie before the block
  double rowHeight_ = kCellHeight;
  double top_ = 0;
  bool paddingFolded_ = false;
  std::vector<TableColumn> columns_;
  std::vector<Span> rows_;
  std::vector<std::pair<std::size_t, std::size_t>> places_;  ///< each cell's row and column
  Box box_;
};

}  // namespace

Box tableBox(const Workshop& workshop) { return Table(workshop).build(); }

}  // namespace memlane::scene
