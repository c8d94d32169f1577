#include "core/scene/closeup.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/scene/cast.h"

namespace memlane::scene {
namespace {

constexpr double kCellScale = 58;  ///< from here up, values are written
constexpr double kCellHeight = 27;
constexpr double kByteWidth = 26;
constexpr double kBytesHeight = 58;
constexpr double kSmallestTile = 4;
constexpr std::uint64_t kLargestElement = 32;

Rect areaIn(Size room) { return {92, 64, std::max(room.width - 114, 1.0), std::max(room.height - 80, 1.0)}; }

/// Rows for a block that has none: a power of two, so that offsets are round, and a little wider than tall.
Form withRows(Form form, Range block, std::uint64_t columns) {
  if (form.elementSize > kLargestElement || form.pitch % form.elementSize != 0) {
    form.element = 0;
    form.elementSize = 1;
  }
  const std::uint64_t count = std::max<std::uint64_t>(block.size / form.elementSize, 1);
  if (columns == 0 && form.hasRows()) return form;
  if (columns == 0) columns = std::max<std::uint64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(count))), 8);
  form.width = form.pitch = std::min(columns, count) * form.elementSize;
  return form;
}

/// The last of a tile's `depth` levels says whether it is drawn.
bool hasGaps(const HeatMap& map, std::size_t depth) {
  for (std::size_t last = depth - 1; last < map.levels.size(); last += depth) {
    if (map.levels[last] == HeatMap::kNoLevel) return true;
  }
  return false;
}

}  // namespace

class Closeup::Drawing {
 public:
  Drawing(const Closeup& of, Camera camera, Size room)
      : of_(of),
        measurer_(of.measurer_),
        camera_(camera),
        room_(room),
        area_(areaIn(room)),
        height_(of.rowHeight(camera.scale)) {
    if (camera.scale >= kCellScale) camera_.corner = {std::round(camera.corner.x), std::round(camera.corner.y)};
    const auto reach = [&](double corner, double cells, std::uint64_t limit) {
      return std::min(static_cast<std::uint64_t>(corner + std::max(cells, 1.0)), limit);
    };
    firstColumn_ = static_cast<std::uint64_t>(camera_.corner.x);
    firstRow_ = static_cast<std::uint64_t>(camera_.corner.y);
    endColumn_ = reach(firstColumn_, (area_.width / camera.scale) + 1e-6, of.columns_);
    endRow_ = reach(firstRow_, (area_.height / height_) + 1e-6, of.rows_);
  }

  Shapes draw(const std::vector<Range>& selection) {
    shapes_.emplace_back(Panel{.rect = {0, 0, room_.width, room_.height}, .radius = 9});
    addHeading();
    if (camera_.scale >= kCellScale) {
      for (std::uint64_t row = firstRow_; row < endRow_; ++row) addCells(row);
    } else {
      addHeatMap();
    }
    const Rect padding = rectOf(of_.form_.width / of_.form_.elementSize, 0, of_.columns_, of_.rows_);
    if (padding.width > 0)
      shapes_.emplace_back(Panel{padding, Tone::Faint, Fill::None, Stroke::Thin, Pattern::Padding});
    addGrid();
    for (const Mark& mark : of_.marks_) addMark(mark);
    for (const Range range : selection) addRange(range, {{}, Tone::Text, Fill::None, Stroke::Thick});
    addAxes();
    return std::move(shapes_);
  }

  [[nodiscard]] std::optional<Range> hit(Point point) const {
    if (!rectOf(0, 0, of_.columns_, of_.rows_).contains(point)) return std::nullopt;
    const auto column = firstColumn_ + static_cast<std::uint64_t>((point.x - area_.x) / camera_.scale);
    const auto row = firstRow_ + static_cast<std::uint64_t>((point.y - area_.y) / height_);
    const Range bytes = of_.block_.intersection({addressOf(column, row), of_.form_.elementSize});
    return bytes.size > 0 ? std::optional(bytes) : std::nullopt;
  }

 private:
  [[nodiscard]] Address addressOf(std::uint64_t column, std::uint64_t row) const {
    return of_.block_.address + (row * of_.form_.pitch) + (column * of_.form_.elementSize);
  }

  /// The part in view of the cells from one corner up to another.
  [[nodiscard]] Rect rectOf(std::uint64_t column, std::uint64_t row, std::uint64_t endColumn,
                            std::uint64_t endRow) const {
    const auto x = [&](std::uint64_t at) {
      return static_cast<double>(std::clamp(at, firstColumn_, endColumn_) - firstColumn_) * camera_.scale;
    };
    const auto y = [&](std::uint64_t at) {
      return static_cast<double>(std::clamp(at, firstRow_, endRow_) - firstRow_) * height_;
    };
    return {area_.x + x(column), area_.y + y(row), x(endColumn) - x(column), y(endRow) - y(row)};
  }

  void addPanel(Rect rect, Panel style) {
    if (rect.width <= 0 || rect.height <= 0) return;
    style.rect = rect;
    shapes_.emplace_back(style);
  }

  /// The end of one row, whole rows, and the start of another.
  void addRange(Range range, const Panel& style) {
    range = range.intersection(of_.block_);
    if (range.size == 0) return;
    const std::uint64_t first = (range.address - of_.block_.address) / of_.form_.elementSize;
    const std::uint64_t end = ((range.end() - 1 - of_.block_.address) / of_.form_.elementSize) + 1;
    const std::uint64_t columns = of_.columns_;
    const std::uint64_t wholeFrom = (first + columns - 1) / columns;
    if (wholeFrom > end / columns)
      return addPanel(rectOf(first % columns, first / columns, end % columns, wholeFrom), style);
    addPanel(rectOf(first % columns, first / columns, columns, wholeFrom), style);
    addPanel(rectOf(0, wholeFrom, columns, end / columns), style);
    addPanel(rectOf(0, end / columns, end % columns, (end / columns) + 1), style);
  }

  void addMark(const Mark& mark) {
    const Panel style{{},
                      mark.kind == Mark::Kind::Wrong ? Tone::Wrong : Tone::Moving,
                      Fill::None,
                      mark.ghost ? Stroke::Dashed : Stroke::Medium};
    const Range inView{addressOf(0, firstRow_), (endRow_ - firstRow_) * of_.form_.pitch};
    if (mark.region.pitch == mark.region.width) return addRange(mark.region.span(), style);
    if (mark.region.rowCount() > 1 && height_ < kSmallestTile) return;
    for (const RowPart& part : partsOf(mark.region, inView, 256)) addRange(part.bytes, style);
  }

  void addHeading() {
    const Label title =
        measurer_.label({22, 22}, measurer_.elide(of_.title_, Font::Name, room_.width / 3), Font::Name, Tone::Text);
    const double room = room_.width - title.rect.right() - 34;
    shapes_.emplace_back(measurer_.label({title.rect.right() + 12, 22},
                                         measurer_.elide(of_.summary_, Font::Small, room), Font::Small, Tone::Muted));
    shapes_.emplace_back(title);
  }

  /// A tile shows the first recorded element that it covers.
  void addHeatMap() {
    const std::uint64_t columns = of_.columns_;
    const auto tilesFor = [](std::uint64_t cells, double size) {
      return static_cast<int>(
          std::clamp(static_cast<double>(cells) * size / kSmallestTile, 1.0, static_cast<double>(cells)));
    };
    const std::uint64_t across = endColumn_ - firstColumn_;
    const std::uint64_t down = endRow_ - firstRow_;
    HeatMap map{
        rectOf(0, 0, columns, of_.rows_), tilesFor(across, camera_.scale), tilesFor(down, height_), {}, of_.tone_};
    const std::size_t depth = of_.levels_.depth();
    map.levels.resize(depth * map.columns * map.rows);
    const auto setTile = [&](std::size_t tile, const std::uint8_t* levels) {
      if (depth == 1) {
        map.levels[tile] = *levels;
      } else {
        std::copy_n(levels, depth, &map.levels[tile * depth]);
      }
    };
    const std::size_t tiles = map.levels.size() / depth;
    if (const auto& uniform = of_.levels_.uniform(); uniform.back() != HeatMap::kNoLevel) {
      for (std::size_t tile = 0; tile < tiles; ++tile) setTile(tile, uniform.data());
    }
    const std::vector<Levels::Run>& runs = of_.levels_.runs();
    for (int y = 0; y < map.rows; ++y) {
      const std::uint64_t top = (firstRow_ + (y * down / map.rows)) * columns;
      const std::uint64_t bottom = (firstRow_ + ((y + 1) * down / map.rows)) * columns;
      for (auto run = std::ranges::upper_bound(runs, top, {}, &Levels::Run::end);
           run != runs.end() && run->first < bottom; ++run) {
        const std::uint64_t rowStart = std::max(run->first, top) / columns * columns;
        const std::uint64_t left = rowStart + firstColumn_;
        const std::uint64_t from = std::max(run->first, left);
        const std::uint64_t to = std::min(run->end(), left + across);
        for (std::uint64_t x = from < to ? (from - left) * map.columns / across : map.columns;
             x < static_cast<std::uint64_t>(map.columns); ++x) {
          const std::uint64_t element = std::max(from, left + (x * across / map.columns));
          if (element >= to) break;
          setTile((y * static_cast<std::size_t>(map.columns)) + x, &run->levels[(element - run->first) * depth]);
        }
      }
    }
    if (hasGaps(map, depth)) addRange(of_.block_, {{}, of_.tone_, Fill::None, Stroke::None, Pattern::NotRecorded});
    for (const Range range : of_.neverWritten_)
      addRange(range, {{}, Tone::Card, Fill::Soft, Stroke::None, Pattern::NeverWritten});
    shapes_.emplace_back(std::move(map));
  }

  void addCells(std::uint64_t row) {
    const std::uint64_t size = of_.form_.elementSize;
    const std::uint64_t endColumn = std::clamp(of_.form_.width / size, firstColumn_, endColumn_);
    const Range range = of_.block_.intersection({addressOf(firstColumn_, row), (endColumn - firstColumn_) * size});
    const replay::Contents contents = of_.recording_->history.read(range, of_.when_);
    const auto stateOf = [&](std::uint64_t i) {
      return *std::min_element(&contents.states[i * size], &contents.states[i * size] + size);
    };
    const std::uint64_t count = contents.bytes.size() / size;
    for (std::uint64_t first = 0, end = 0; first < count; first = end) {
      const replay::ByteState state = stateOf(first);
      while (end < count && stateOf(end) == state) ++end;
      const bool known = state == replay::ByteState::Known;
      const Pattern unknown = state == replay::ByteState::NeverWritten ? Pattern::NeverWritten : Pattern::NotRecorded;
      addPanel(rectOf(firstColumn_ + first, row, firstColumn_ + end, row + 1),
               {{}, of_.tone_, known ? Fill::Soft : Fill::None, Stroke::None, known ? Pattern::None : unknown});
      for (std::uint64_t i = first; known && i < end; ++i) {
        addValue(firstColumn_ + i, row, trace::Bytes(&contents.bytes[i * size], &contents.bytes[i * size] + size));
      }
    }
  }

  void addValue(std::uint64_t column, std::uint64_t row, const trace::Bytes& bytes) {
    const Rect rect = rectOf(column, row, column + 1, row + 1);
    const bool showsBytes = camera_.scale >= of_.byteScale();
    const std::string text =
        measurer_.elide(cellText(of_.recording_->history, of_.form_.element, bytes), Font::Code, rect.width - 4);
    shapes_.emplace_back(measurer_.label({rect.centre().x, showsBytes ? rect.y + 13 : rect.centre().y}, text,
                                         Font::Code, Tone::Text, Align::Centre));
    if (!showsBytes) return;
    const std::string offset = fmt::format("+{}", addressOf(column, row) - of_.block_.address);
    shapes_.emplace_back(measurer_.label({rect.centre().x, rect.y + 30}, fmt::format("{:02x}", fmt::join(bytes, " ")),
                                         Font::Code, of_.tone_, Align::Centre));
    shapes_.emplace_back(
        measurer_.label({rect.centre().x, rect.y + 46}, offset, Font::SmallCode, Tone::Muted, Align::Centre));
  }

  void addGrid() {
    const Rect data = rectOf(0, 0, of_.form_.width / of_.form_.elementSize, of_.rows_);
    addPanel(data, {{}, of_.tone_, Fill::None});
    if (camera_.scale < kCellScale || data.width <= 0) return;
    for (std::uint64_t row = firstRow_ + 1; row < endRow_; ++row) {
      addPanel({data.x, std::round(rectOf(0, row, 0, row).y), data.width, 1},
               {{}, of_.tone_, Fill::Strong, Stroke::None});
    }
    for (std::uint64_t column = firstColumn_ + 1;
         column < std::min(endColumn_, of_.form_.width / of_.form_.elementSize); ++column) {
      addPanel({std::round(rectOf(column, 0, column, 0).x), data.y, 1, data.height},
               {{}, of_.tone_, Fill::Strong, Stroke::None});
    }
  }

  void addAxes() {
    const auto strideFor = [](double needed, double size) {
      return std::bit_ceil(static_cast<std::uint64_t>(std::ceil(needed / size)));
    };
    const std::uint64_t rowStride = strideFor(height_ < kCellHeight ? 44 : 1, height_);
    for (std::uint64_t row = (firstRow_ + rowStride - 1) / rowStride * rowStride; row < endRow_; row += rowStride) {
      shapes_.emplace_back(measurer_.label({area_.x - 6, rectOf(0, row, 0, row + 1).centre().y},
                                           fmt::format("+{}", row * of_.form_.pitch), Font::SmallCode, Tone::Muted,
                                           Align::Right));
    }
    const std::uint64_t columnStride = strideFor(kCellScale, camera_.scale);
    for (std::uint64_t column = (firstColumn_ + columnStride - 1) / columnStride * columnStride; column < endColumn_;
         column += columnStride) {
      const double x = rectOf(column, 0, column + 1, 0).centre().x;
      if (x + 30 > room_.width) break;
      shapes_.emplace_back(
          measurer_.label({x, area_.y - 11}, fmt::format("[{}]", column), Font::SmallCode, Tone::Muted, Align::Centre));
    }
  }

  const Closeup& of_;
  const Measurer& measurer_;
  Camera camera_;
  Size room_;
  Rect area_;
  double height_;
  std::uint64_t firstColumn_ = 0;
  std::uint64_t endColumn_ = 0;
  std::uint64_t firstRow_ = 0;
  std::uint64_t endRow_ = 0;
  Shapes shapes_;
};

std::shared_ptr<const Closeup> Closeup::of(std::shared_ptr<const Recording> recording, StepIndex step, Address address,
                                           const std::vector<Reshaping>& reshapings, const Measurer& measurer) {
  const Stage stage(*recording, step);
  const replay::Block* block = stage.moment(Phase::After).blockAt(address);
  if (block == nullptr) return nullptr;
  const std::uint64_t columns = columnsIn(reshapings, stage.titleOf(*block));
  const Form own = formOf(stage, *block, true);
  const Form form = withRows(own, block->range, columns);
  // In rows of memlane's own choosing, a picture would be sheared.
  const auto channels = own.hasRows() || columns != 0 ? channelsOf(stage.history(), form) : std::nullopt;
  return std::shared_ptr<const Closeup>(new Closeup(std::move(recording), stage, *block, form, channels, measurer));
}

Closeup::Closeup(std::shared_ptr<const Recording> recording, const Stage& stage, const replay::Block& block,
                 const Form& form, const std::optional<Channels>& channels, const Measurer& measurer)
    : recording_(std::move(recording)),
      measurer_(measurer),
      when_(replay::after(stage.index())),
      block_(block.range),
      form_(form),
      tone_(toneOf(block.kind)),
      title_(stage.titleOf(block)),
      columns_(form.pitch / form.elementSize),
      rows_(((block.range.size - 1) / form.pitch) + 1),
      levels_(stage.history(), when_, block.range, form, channels),
      neverWritten_(stage.history().neverWritten(block.range, when_)) {
  constexpr std::size_t kMostRanges = 256;
  summary_ = fmt::format("{} · {} · {} · {} to a row", typeText(stage.history(), block, formOf(stage, block, true)),
                         sizeText(block_.size), memoryText(block.kind), numberText(form.width / form.elementSize));
  if (levels_.isImage()) summary_ += " · drawn as red, green and blue";
  if (!levels_.rangeText().empty()) summary_ += " · recorded values: " + levels_.rangeText();
  if (neverWritten_.size() > kMostRanges) neverWritten_.resize(kMostRanges);
  for (const Mark& mark : stage.marks()) {
    if (touches(mark.region, block_) && (marks_.size() < kMostRanges || mark.kind == Mark::Kind::Wrong))
      marks_.push_back(mark);
  }
}

double Closeup::byteScale() const {
  return std::max(kByteWidth * static_cast<double>(form_.elementSize), 2 * kCellScale);
}

/// Square tiles become wide cells, which grow taller to make room for their bytes.
double Closeup::rowHeight(double scale) const {
  const double part = std::clamp(((scale / byteScale()) - 0.75) * 4, 0.0, 1.0);
  return std::min(scale, kCellHeight) + (part * (kBytesHeight - kCellHeight));
}

Camera Closeup::fitted(Size room) const {
  const Rect area = areaIn(room);
  const double down = area.height / static_cast<double>(rows_);
  return {std::min(
      {area.width / static_cast<double>(columns_), down >= kCellHeight ? byteScale() : down, 0.75 * byteScale()})};
}

Camera Closeup::zoomed(Camera camera, Size room, Point about, double factor) const {
  const Point offset = about - Point{areaIn(room).x, areaIn(room).y};
  const Point under = camera.corner + Point{offset.x / camera.scale, offset.y / rowHeight(camera.scale)};
  const double scale = std::clamp(camera.scale * factor, fitted(room).scale, 1.25 * byteScale());
  return panned({scale, under}, room, offset);
}

Camera Closeup::panned(Camera camera, Size room, Point by) const {
  const Rect area = areaIn(room);
  const auto moved = [](double corner, double pixels, double size, double room, std::uint64_t count) {
    return std::clamp(corner - (pixels / size), 0.0,
                      std::max(static_cast<double>(count) - std::max(std::floor(room / size), 1.0), 0.0));
  };
  camera.corner = {moved(camera.corner.x, by.x, camera.scale, area.width, columns_),
                   moved(camera.corner.y, by.y, rowHeight(camera.scale), area.height, rows_)};
  return camera;
}

Shapes Closeup::draw(Camera camera, Size room, const std::vector<Range>& selection) const {
  return Drawing(*this, panned(camera, room, {}), room).draw(selection);
}

std::optional<Range> Closeup::hit(Camera camera, Size room, Point point) const {
  return Drawing(*this, panned(camera, room, {}), room).hit(point);
}

}  // namespace memlane::scene
