#include "core/scene/arrangement.h"

#include <fmt/format.h>

#include <cmath>

namespace memlane::scene {
namespace {

constexpr double kLaneInset = 22;
constexpr double kLaneGap = 14;
constexpr double kLaneHeader = 36;
constexpr double kLaneFooter = 14;
constexpr double kNarrowestLane = 150;
constexpr double kChannel = 44;  ///< between columns, for arrows
constexpr double kWidestChannel = 110;
constexpr double kBoxGap = 16;
constexpr double kChipGap = 4;
constexpr double kSectionHeight = 22;

/// How much each rank gets. No rows means a chip.
struct Level {
  std::size_t touchedRows;
  std::size_t nearRows;
  std::size_t restRows;
  std::size_t mostRest;
  std::size_t mostNear;
};
constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();
constexpr std::array<Level, 12> kLevels{{{14, 6, 4, kAll, kAll},
                                         {14, 6, 0, kAll, kAll},
                                         {12, 4, 0, 6, kAll},
                                         {10, 4, 0, 3, kAll},
                                         {10, 3, 0, 0, kAll},
                                         {9, 0, 0, 0, kAll},
                                         {8, 0, 0, 0, kAll},
                                         {7, 0, 0, 0, kAll},
                                         {6, 0, 0, 0, kAll},
                                         {5, 0, 0, 0, kAll},
                                         {4, 0, 0, 0, 4},
                                         {3, 0, 0, 0, 1}}};

struct Breadth {
  std::size_t columns;
  std::size_t firstLevel;
};
constexpr std::array<Breadth, 8> kBreadths{{{12, 0}, {8, 0}, {10, 1}, {8, 1}, {6, 1}, {5, 1}, {4, 1}, {3, 5}}};

/// One column's boxes and labels, from the origin down.
struct Pile {
  Lane lane = Lane::Host;
  Size size;
  std::vector<Box> boxes;
  std::vector<Label> labels;
};

class Arranger {
 public:
  Arranger(const Stage& stage, const Cast& cast, const Measurer& measurer, Size room, bool trueScale)
      : stage_(stage), cast_(cast), measurer_(measurer), room_(room), trueScale_(trueScale) {}

  Arrangement arrange() {
    std::vector<Pile> best;
    double bestScale = 0;
    for (const Breadth breadth : kBreadths) {
      std::vector<Pile> piles = pilesFor(breadth);
      const double scale = std::min({room_.width / widthOf(piles), room_.height / heightOf(piles), 1.0});
      if (scale > bestScale) {
        bestScale = scale;
        best = std::move(piles);
      }
      if (scale == 1) break;
    }
    return place(std::move(best));
  }

 private:
  const Box& boxFor(const Item& item, Detail detail) {
    if (detail.rows == 0) detail.columns = 0;
    const auto [entry, isNew] = boxes_.try_emplace({&item, detail});
    if (isNew) entry->second = boxOf({stage_, measurer_, item, detail});
    return entry->second;
  }

  /// A pointer or a number says all that it has to say in a chip, so that it looks the same from step to step.
  [[nodiscard]] Detail detailFor(const Item& item, const Level& level, std::size_t columns) const {
    if (item.rank == Rank::Touched) return {level.touchedRows, columns, trueScale_};
    const bool single = item.block.range.size == item.form.elementSize;
    const trace::Type& element = stage_.history().type(item.form.element);
    if (single && (element.members.empty() || element.hidesMembers)) return {};
    return {item.rank == Rank::Near ? level.nearRows : level.restRows, std::min<std::size_t>(columns, 5)};
  }

  /// A variable that an overrun covers is drawn there, next to the block that it follows.
  [[nodiscard]] bool drawnInOverrun(const Item& item, const Level& level, std::size_t columns) {
    if (item.block.variable == nullptr || item.extent != item.block.range || item.block.range.size > sizeof(Address))
      return false;
    return std::ranges::any_of(cast_.items, [&](const Item& other) {
      if (other.extent == other.block.range || !other.extent.overlaps(item.block.range)) return false;
      return std::ranges::any_of(boxFor(other, detailFor(other, level, columns)).cells, [&](const Cell& cell) {
        return !cell.name.empty() && cell.bytes == item.block.range;
      });
    });
  }

  void addLabel(Pile& pile, std::string_view text, double height) const {
    pile.labels.push_back(measurer_.label({0, pile.size.height + (lineHeight(Font::Small) / 2)},
                                          measurer_.elide(text, Font::Small, 200), Font::Small, Tone::Muted));
    pile.size.width = std::max(pile.size.width, pile.labels.back().rect.width);
    pile.size.height += height;
  }

  Pile pileOf(const std::vector<const Item*>& items, std::size_t leftOut, const Level& level, std::size_t columns) {
    Pile pile{laneOf(items.front()->column)};
    std::array<std::size_t, 3> allowed{level.mostRest, level.mostNear, kAll};
    const Item* previous = nullptr;
    for (const Item* item : items) {
      if (drawnInOverrun(*item, level, columns)) continue;
      std::size_t& room = allowed.at(static_cast<std::size_t>(item->rank));
      if (room == 0) {
        leftOut += 1 + item->likeItLeftOut;
        continue;
      }
      --room;
      Box box = boxFor(*item, detailFor(*item, level, columns));
      const bool newSection = previous == nullptr || previous->section != item->section;
      if (previous != nullptr)
        pile.size.height += !newSection && box.isChip && pile.boxes.back().isChip ? kChipGap : kBoxGap;
      if (newSection && !item->section.empty()) addLabel(pile, item->section, kSectionHeight);
      box.move({0, pile.size.height});
      pile.size = {std::max(pile.size.width, box.bounds.right()), std::ceil(box.bounds.bottom())};
      pile.boxes.push_back(std::move(box));
      if (item->likeItLeftOut > 0) addCount(pile, numberText(item->likeItLeftOut) + " more like it");
      previous = item;
    }
    if (leftOut > 0)
      addCount(pile,
               rules::counted(leftOut, items.front()->column == Column::Variables ? "other variable" : "other block"));
    evenOutChips(pile);
    return pile;
  }

  void addCount(Pile& pile, const std::string& text) const {
    pile.size.height += kChipGap;
    addLabel(pile, "+ " + text, lineHeight(Font::Small));
  }

  static void evenOutChips(Pile& pile) {
    double widest = 0;
    for (const Box& box : pile.boxes) widest = std::max(widest, box.isChip ? box.grid.width : 0);
    for (Box& box : pile.boxes) {
      if (!box.isChip) continue;
      box.bounds.width += widest - box.grid.width;
      box.cells.front().rect.width = box.grid.width = widest;
      pile.size.width = std::max(pile.size.width, box.bounds.right());
    }
  }

  Pile tallestThatFits(const std::vector<const Item*>& items, std::size_t leftOut, Breadth breadth) {
    Pile pile;
    for (std::size_t level = breadth.firstLevel; level < kLevels.size(); ++level) {
      pile = pileOf(items, leftOut, kLevels.at(level), breadth.columns);
      if (fits(pile)) break;
    }
    return pile;
  }

  [[nodiscard]] bool fits(const Pile& pile) const {
    return pile.size.height + kLaneHeader + kLaneFooter <= room_.height;
  }

  std::vector<Pile> pilesFor(Breadth breadth) {
    std::vector<Pile> piles;
    std::size_t leftOut = 0;
    for (std::size_t column = kColumnCount; column-- > 0;) {
      std::vector<const Item*> items;
      for (const Item& item : cast_.items) {
        if (static_cast<std::size_t>(item.column) == column) items.push_back(&item);
      }
      // Blocks that are only counted were never sorted into tables and data.
      leftOut += cast_.leftOut.at(column);
      if (items.empty()) continue;
      Pile pile = tallestThatFits(items, leftOut, breadth);
      if (const auto cut = halfway(items); !fits(pile) && cut != items.end()) {
        piles.insert(piles.begin(), tallestThatFits({cut, items.cend()}, leftOut, breadth));
        pile = tallestThatFits({items.cbegin(), cut}, 0, breadth);
      }
      piles.insert(piles.begin(), std::move(pile));
      leftOut = 0;
    }
    return piles;
  }

  /// Where to split a column so that each half has half of what the step touches.
  static std::vector<const Item*>::const_iterator halfway(const std::vector<const Item*>& items) {
    const auto touched = std::ranges::count(items, Rank::Touched, &Item::rank);
    auto toSkip = (touched + 1) / 2;
    return std::ranges::find_if(items, [&](const Item* item) { return item->rank == Rank::Touched && toSkip-- == 0; });
  }

  static double widthOf(const std::vector<Pile>& piles, Lane lane) {
    double width = 0;
    for (const Pile& pile : piles) width += pile.lane == lane ? std::ceil(pile.size.width) + kChannel : 0;
    if (width == 0 && lane == Lane::Managed) return 0;
    return std::max(width - kChannel + (2 * kLaneInset), kNarrowestLane);
  }

  static double widthOf(const std::vector<Pile>& piles) {
    const double managed = widthOf(piles, Lane::Managed);
    return widthOf(piles, Lane::Host) + widthOf(piles, Lane::Device) + kLaneGap +
           (managed > 0 ? managed + kLaneGap : 0);
  }

  static double heightOf(const std::vector<Pile>& piles) {
    double tallest = 0;
    for (const Pile& pile : piles) tallest = std::max(tallest, pile.size.height);
    return tallest + kLaneHeader + kLaneFooter;
  }

  [[nodiscard]] Arrangement place(std::vector<Pile> piles) const {
    constexpr std::array kNames{"HOST", "MANAGED", "DEVICE"};
    constexpr std::array kTones{Tone::Host, Tone::Managed, Tone::Device};
    const double scale = std::min({room_.width / widthOf(piles), room_.height / heightOf(piles), 1.0});
    Arrangement result{{std::max(room_.width / std::max(scale, 0.7), widthOf(piles)), heightOf(piles)}};
    const double spare = result.size.width - widthOf(piles);
    const double shares = static_cast<double>(piles.size()) + 2;
    double x = 0;
    for (const Lane lane : {Lane::Host, Lane::Managed, Lane::Device}) {
      if (widthOf(piles, lane) == 0) continue;
      const auto count = static_cast<double>(std::ranges::count(piles, lane, &Pile::lane));
      const double extra = std::floor(spare * (count + (lane == Lane::Managed ? 0 : 1)) / shares);
      const double width = lane == Lane::Device ? result.size.width - x : widthOf(piles, lane) + extra;
      const double widening = std::floor(std::min(extra / (count + 1), kWidestChannel - kChannel));
      const auto index = static_cast<std::size_t>(lane);
      result.lanes.emplace_back(Panel{.rect = {x, 0, width, result.size.height}, .radius = 9});
      result.labels.push_back(
          measurer_.label({x + kLaneInset, 19}, kNames.at(index), Font::SmallBold, kTones.at(index)));
      double left = x + kLaneInset + (lane == Lane::Host ? 0 : std::floor(widening / 2));
      for (Pile& pile : piles) {
        if (pile.lane != lane) continue;
        for (Box& box : pile.boxes) result.boxes.emplace_back(std::move(box)).move({left, kLaneHeader});
        for (Label& label : pile.labels) result.labels.emplace_back(label).rect = label.rect.moved({left, kLaneHeader});
        left += std::ceil(pile.size.width) + kChannel + widening;
      }
      x += width + kLaneGap;
    }
    return result;
  }

  const Stage& stage_;
  const Cast& cast_;
  const Measurer& measurer_;
  Size room_;
  bool trueScale_;
  std::map<std::pair<const Item*, Detail>, Box> boxes_;
};

}  // namespace

Arrangement arrange(const Stage& stage, const Cast& cast, const Measurer& measurer, Size room, bool trueScale) {
  return Arranger(stage, cast, measurer, room, trueScale).arrange();
}

}  // namespace memlane::scene
