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
constexpr std::array kLanes{Lane::Host, Lane::Managed, Lane::Device};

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
                                         {11, 4, 0, 3, kAll},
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
  double loss = 0;  ///< how much detail had to go
  std::vector<Box> boxes;
  std::vector<Label> labels;
};

class Arranger {
 public:
  Arranger(const Stage& stage, const Cast& cast, const Measurer& measurer, const View& view)
      : stage_(stage),
        cast_(cast),
        measurer_(measurer),
        room_(view.room),
        trueScale_(view.trueScale),
        mayShrink_(view.mayShrink) {}

  Arrangement arrange() {
    constexpr double kLossInShrinking = 100;
    std::vector<Pile> best;
    double leastLoss = std::numeric_limits<double>::infinity();
    for (std::size_t narrowing = 0; narrowing < kBreadths.size() && static_cast<double>(narrowing) < leastLoss;
         ++narrowing) {
      for (const bool splits : {false, true}) {
        std::vector<Pile> piles = pilesFor(kBreadths.at(narrowing), splits);
        double loss = static_cast<double>(narrowing) + (kLossInShrinking * (1 - scaleFor(piles)));
        if (!mayShrink_ && scaleFor(piles) < 1) loss += kLossInShrinking;
        for (const Pile& pile : piles) loss += pile.loss;
        if (loss >= leastLoss) continue;
        leastLoss = loss;
        best = std::move(piles);
      }
    }
    levelCopy(best);
    return place(std::move(best));
  }

 private:
  /// Lowers one side of a copy to the other, where that is only a little, so that their rows lie level.
  void levelCopy(std::vector<Pile>& piles) const {
    constexpr double kMostLowering = 40;
    const trace::Copy* copy = stage_.copy();
    if (copy == nullptr) return;
    std::vector<std::tuple<double, Pile*, double>> sides;  // the first byte's height, its pile, and its box's top
    for (const Address first : {copy->source.address, copy->destination.address}) {
      for (Pile& pile : piles) {
        const auto box = std::ranges::find_if(
            pile.boxes, [&](const Box& one) { return one.shows(first) && one.item->block.range.contains(first); });
        if (box != pile.boxes.end()) sides.emplace_back(box->cellNear(first).rect.centre().y, &pile, box->bounds.y);
      }
    }
    if (sides.size() != 2 || std::get<Pile*>(sides[0]) == std::get<Pile*>(sides[1])) return;
    std::ranges::sort(sides);
    const auto [height, pile, top] = sides.front();
    const double by = std::round(std::get<0>(sides.back()) - height);
    if (by > kMostLowering || !fits({.size = {0, pile->size.height + by}})) return;
    for (Box& box : pile->boxes) box.move({0, box.bounds.y >= top ? by : 0});
    for (Label& label : pile->labels) label.rect.y += label.rect.y >= top ? by : 0;
    pile->size.height += by;
  }

  [[nodiscard]] double scaleFor(const std::vector<Pile>& piles) const {
    return std::min({room_.width / widthOf(piles), room_.height / heightOf(piles), 1.0});
  }

  const Box& boxFor(const Item& item, Detail detail) {
    if (detail.rows == 0) detail.columns = 0;
    const auto [entry, isNew] = boxes_.try_emplace({&item, detail});
    if (isNew) entry->second = boxOf({stage_, measurer_, item, detail});
    return entry->second;
  }

  /// A pointer or a number says all that it has to say in a chip, so that it looks the same from step to step.
  [[nodiscard]] Detail detailFor(const Item& item, const Level& level, std::size_t columns) const {
    if (isScalar(item) && !item.isSubject && item.extent == item.block.range && item.remarks.empty()) return {};
    if (item.rank == Rank::Rest && item.block.name.empty()) return {};
    const bool isLeaked = item.isSubject && !item.block.reachable && stage_.copy() == nullptr;
    if (item.rank == Rank::Touched && !item.isAside && !isLeaked) return {level.touchedRows, columns, trueScale_};
    const std::size_t rows =
        item.rank == Rank::Rest ? level.restRows : std::max<std::size_t>(level.nearRows, item.isSubject ? 3 : 0);
    const bool fitsOneRow = item.block.range.size / item.form.elementSize <= std::min<std::size_t>(columns, 8);
    return {std::min<std::size_t>(rows, item.isAside ? 4 : rows), std::min<std::size_t>(columns, fitsOneRow ? 8 : 5)};
  }

  [[nodiscard]] bool isScalar(const Item& item) const {
    const trace::Type& element = stage_.history().type(item.form.element);
    return item.block.variable != nullptr && item.block.range.size == item.form.elementSize &&
           (element.members.empty() || element.hidesMembers);
  }

  [[nodiscard]] static bool isNumber(const Item& item) {
    return item.block.variable != nullptr && item.block.range.size == item.form.elementSize && !item.form.holdsPointers;
  }

  /// A variable that an overrun covers is drawn there, next to the block that it follows.
  [[nodiscard]] bool drawnInOverrun(const Item& item, const Level& level, std::size_t columns) {
    if (item.block.variable == nullptr || item.extent != item.block.range || item.block.range.size > sizeof(Address))
      return false;
    return std::ranges::any_of(cast_.items, [&](const Item& other) {
      if (other.extent == other.block.range || !other.extent.overlaps(item.block.range)) return false;
      return std::ranges::any_of(boxFor(other, detailFor(other, level, columns)).cells, [&](const Cell& cell) {
        return cell.name == item.block.name && cell.bytes == item.block.range;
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
    // Bystanders that lead to blocks or hold data have their places before plain numbers do.
    const auto telling = static_cast<std::size_t>(
        std::ranges::count_if(items, [&](const Item* item) { return item->rank == Rank::Rest && !isNumber(*item); }));
    std::size_t numbers = level.mostRest - std::min(level.mostRest, telling);
    std::array<std::size_t, 3> allowed{level.mostRest, level.mostNear, kAll};
    const Item* previous = nullptr;
    for (const Item* item : items) {
      if (drawnInOverrun(*item, level, columns)) continue;
      std::size_t& room =
          item->rank == Rank::Rest && isNumber(*item) ? numbers : allowed.at(static_cast<std::size_t>(item->rank));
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
    align(pile);
    return pile;
  }

  void addCount(Pile& pile, const std::string& text) const {
    pile.size.height += kChipGap;
    addLabel(pile, "+ " + text, lineHeight(Font::Small));
  }

  /// Cells start at one edge, whatever the labels beside them, and chips are of one width.
  static void align(Pile& pile) {
    double edge = 0;
    double widest = 0;
    for (const Box& box : pile.boxes) {
      edge = std::max(edge, box.grid.x);
      widest = std::max(widest, box.isChip ? box.grid.width : 0);
    }
    for (Box& box : pile.boxes) {
      box.move({edge - box.grid.x, 0});
      if (box.isChip) {
        box.bounds.width += widest - box.grid.width;
        box.cells.front().rect.width = box.grid.width = widest;
      }
      pile.size.width = std::max(pile.size.width, box.bounds.right());
    }
    for (Label& label : pile.labels) {
      label.rect.x = edge;
      pile.size.width = std::max(pile.size.width, label.rect.right());
    }
  }

  Pile tallestThatFits(const std::vector<const Item*>& items, std::size_t leftOut, Breadth breadth) {
    Pile pile;
    // A mistake is easier to see with less beside it.
    const std::size_t first = std::max<std::size_t>(breadth.firstLevel, stage_.showsMistake() ? 1 : 0);
    for (std::size_t level = first; level < kLevels.size(); ++level) {
      pile = pileOf(items, leftOut, kLevels.at(level), breadth.columns);
      if (fits(pile) || level + 1 == kLevels.size())
        return withBystanders(std::move(pile), items, leftOut, level, breadth.columns);
    }
    return pile;
  }

  /// Spends what is left of the height on more chips, so that they do not come and go by the handful between steps.
  Pile withBystanders(Pile pile, const std::vector<const Item*>& items, std::size_t leftOut, std::size_t index,
                      std::size_t columns) {
    const auto bystanders = static_cast<std::size_t>(std::ranges::count(items, Rank::Rest, &Item::rank));

    for (Level level = kLevels.at(index); level.mostRest < bystanders;) {
      ++level.mostRest;
      Pile fuller = pileOf(items, leftOut, level, columns);
      if (!fits(fuller) || fuller.size.width > pile.size.width) break;
      pile = std::move(fuller);
    }
    pile.loss = static_cast<double>(std::max<std::size_t>(index, 1) - 1);
    return pile;
  }

  [[nodiscard]] bool fits(const Pile& pile) const {
    return pile.size.height + kLaneHeader + kLaneFooter <= room_.height;
  }

  std::vector<Pile> pilesFor(Breadth breadth, bool splits) {
    std::vector<Pile> piles;
    std::size_t leftOut = 0;
    for (std::size_t column = kColumnCount; column-- > 0;) {
      std::vector<const Item*> items;
      for (const Item& item : cast_.items) {
        if (static_cast<std::size_t>(item.column) == column) items.push_back(&item);
      }
      // Blocks that are only counted were never sorted into tables and data.
      const auto which = static_cast<Column>(column);
      if (which != Column::HostTables && which != Column::DeviceTables) leftOut = 0;
      leftOut += cast_.leftOut.at(column);
      if (items.empty()) continue;
      Pile pile = tallestThatFits(items, leftOut, breadth);
      if (const auto [left, right] = halves(items); splits && pile.loss > 1 && !left.empty() && !right.empty()) {
        piles.insert(piles.begin(), tallestThatFits(right, 0, breadth));
        pile = tallestThatFits(left, leftOut, breadth);
        pile.loss += 1;
      }
      piles.insert(piles.begin(), std::move(pile));
      leftOut = 0;
    }
    return piles;
  }

  /// Scalars apart from arrays, or else half of what the step touches on each side.
  [[nodiscard]] std::array<std::vector<const Item*>, 2> halves(const std::vector<const Item*>& items) const {
    const bool byKind = std::ranges::any_of(items, [&](const Item* item) { return isScalar(*item); });
    auto toSkip = (std::ranges::count(items, Rank::Touched, &Item::rank) + 1) / 2;
    std::array<std::vector<const Item*>, 2> halves;
    for (const Item* item : items) {
      if (item->rank == Rank::Touched) --toSkip;
      halves.at((byKind ? !isScalar(*item) : toSkip < 0) ? 1 : 0).push_back(item);
    }
    return halves;
  }

  [[nodiscard]] double widthOf(const std::vector<Pile>& piles, Lane lane) const {
    double width = 0;
    for (const Pile& pile : piles) width += pile.lane == lane ? std::ceil(pile.size.width) + kChannel : 0;
    if (width == 0 && (lane == Lane::Managed || (cast_.isPartial && !piles.empty()))) return 0;
    return std::max(width - kChannel + (2 * kLaneInset), kNarrowestLane);
  }

  [[nodiscard]] double widthOf(const std::vector<Pile>& piles) const {
    double width = -kLaneGap;
    for (const Lane lane : kLanes) width += widthOf(piles, lane) > 0 ? widthOf(piles, lane) + kLaneGap : 0;
    return width;
  }

  /// How each lane widens. The border between them stays where it is from step to step, for as long as both sides fit.
  [[nodiscard]] std::array<double, kLanes.size()> extrasFor(const std::vector<Pile>& piles, double width) const {
    const double spare = width - widthOf(piles);
    const auto [host, managed, device] =
        std::tuple(widthOf(piles, Lane::Host), widthOf(piles, Lane::Managed), widthOf(piles, Lane::Device));
    const double usual = managed + device == 0 ? width : std::floor(width * (managed > 0 ? 0.36 : 0.54));
    const double forHost = host > 0 ? std::clamp(usual - host, 0.0, spare) : 0;
    const double forManaged = managed > 0 ? std::floor((spare - forHost) / (device > 0 ? 2 : 1)) : 0;
    return {forHost, forManaged, spare - forHost - forManaged};
  }

  static double heightOf(const std::vector<Pile>& piles) {
    double tallest = 0;
    for (const Pile& pile : piles) tallest = std::max(tallest, pile.size.height);
    return tallest + kLaneHeader + kLaneFooter;
  }

  [[nodiscard]] Arrangement place(std::vector<Pile> piles) const {
    constexpr std::array kNames{"HOST", "MANAGED", "DEVICE"};
    constexpr std::array kTones{Tone::Host, Tone::Managed, Tone::Device};
    Arrangement result{
        {std::max(std::floor(room_.width / std::max(scaleFor(piles), 0.7)), widthOf(piles)), heightOf(piles)}};
    const std::array extras = extrasFor(piles, result.size.width);
    double x = 0;
    for (const Lane lane : kLanes) {
      if (widthOf(piles, lane) == 0) continue;
      const auto count = static_cast<double>(std::ranges::count(piles, lane, &Pile::lane));
      const double extra = extras.at(static_cast<std::size_t>(lane));
      const double width = widthOf(piles, lane) + extra;
      const double widening = std::floor(std::min(extra / (count + 0.5), kWidestChannel - kChannel));
      const auto index = static_cast<std::size_t>(lane);
      result.lanes.emplace_back(Panel{.rect = {x, 0, width, result.size.height}, .radius = 9});
      result.labels.push_back(
          measurer_.label({x + kLaneInset, 19}, kNames.at(index), Font::SmallBold, kTones.at(index)));
      const bool isAlone = width == result.size.width;
      const double indent = isAlone ? extra - ((count - 1) * widening) : lane == Lane::Host ? 0 : widening;
      double left = x + kLaneInset + std::floor(indent / 2);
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
  bool mayShrink_;
  std::map<std::pair<const Item*, Detail>, Box> boxes_;
};

}  // namespace

Arrangement arrange(const Stage& stage, const Cast& cast, const Measurer& measurer, const View& view) {
  return Arranger(stage, cast, measurer, view).arrange();
}

}  // namespace memlane::scene
