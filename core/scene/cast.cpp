#include "core/scene/cast.h"

#include <fmt/format.h>

#include <cstring>
#include <tuple>

namespace memlane::scene {
namespace {

constexpr std::size_t kMostTouched = 10;
constexpr std::size_t kMostInColumn = 16;
constexpr std::size_t kFirstAlike = 3;

Column columnOf(const Item& item) {
  const MemoryKind kind = item.block.kind;
  if (kind == MemoryKind::Stack || kind == MemoryKind::Global) return Column::Variables;
  if (kind == MemoryKind::Managed) return Column::Managed;
  if (trace::isHost(kind)) return item.form.holdsPointers ? Column::HostTables : Column::HostData;
  return item.form.holdsPointers || item.kind == Item::Kind::Kernel ? Column::DeviceTables : Column::DeviceData;
}

/// "modes" for "modes[2]".
std::string_view stemOf(std::string_view name) { return name.substr(0, name.find_first_of("[-")); }

bool alike(const replay::Block& a, const replay::Block& b) {
  return a.allocation != nullptr && b.allocation != nullptr && a.kind == b.kind && a.type == b.type &&
         stemOf(a.name) == stemOf(b.name);
}

Range including(Range range, Range other) {
  const Address first = std::min(range.address, other.address);
  return {first, std::max(range.end(), other.end()) - first};
}

class Casting {
 public:
  Casting(const Stage& stage, const View& view) : stage_(stage), view_(view), history_(stage.history()) {}

  Cast cast() {
    if (view_.chosen) touch(*view_.chosen);
    for (const Address byte : view_.only) touch(byte);
    for (const Address byte : stage_.participants()) touch(byte);
    addSubjects();
    addAction();
    for (const Mark& mark : stage_.marks()) place(mark);
    addNeighbours();
    for (const Address byte : view_.favoured) {
      if (stage_.blockAt(byte) != nullptr) touch(byte);
    }
    followPointers();
    Cast cast{.isPartial = !view_.only.empty() || view_.mostItems};
    view_.only.empty() ? addTheRest(cast) : keepOnly(view_.only);
    for (Item& item : items_) describe(item);
    if (view_.mostItems) keepWeightiest(*view_.mostItems, cast);
    std::ranges::stable_sort(items_, {}, [&](const Item& item) { return std::pair(item.column, orderOf(item)); });
    cast.items = std::move(items_);
    return cast;
  }

 private:
  /// Globals, then frames from the outermost with their variables as declared; allocations as they were made.
  static std::tuple<int, std::uint64_t, std::uint64_t> orderOf(const replay::Block& block) {
    if (const trace::Variable* variable = block.variable) {
      const int frame = block.kind == MemoryKind::Global ? std::numeric_limits<int>::min() : -block.frame;
      // Columns are seldom known, but a frame lists the variables of a line in order.
      return {frame, variable->declared.line, reinterpret_cast<std::uintptr_t>(variable)};
    }
    if (block.allocation == nullptr) return {1, 0, 0};
    return {block.allocation->symbol ? -1 : 0, block.allocation->from.step, block.range.address};
  }
  static std::tuple<int, std::uint64_t, std::uint64_t> orderOf(const Item& item) {
    return item.kind == Item::Kind::Kernel ? std::tuple(-2, 0UL, 0UL) : orderOf(item.block);
  }

  Item* find(Address address) {
    const auto found = std::ranges::find_if(items_, [&](const Item& item) {
      return item.kind < Item::Kind::Kernel &&
             (item.block.range.contains(address) || item.block.range.address == address);
    });
    return found == items_.end() ? nullptr : &*found;
  }

  Item& add(Item::Kind kind, const replay::Block& block, Rank rank) {
    return items_.emplace_back(Item{.kind = kind, .block = block, .rank = rank, .extent = block.range});
  }

  /// Raises the live or freed block at `address` to `rank`, if there is one and room for it.
  Item* raise(Address address, Rank rank) {
    Item* item = find(address);
    if (item != nullptr) {
      item->rank = std::max(item->rank, rank);
      return item;
    }
    if (items_.size() >= (rank == Rank::Touched ? kMostTouched : 3 * kMostTouched)) return nullptr;
    if (const replay::Block* block = stage_.blockAt(address)) return &add(Item::Kind::Live, *block, rank);
    const replay::Allocation* freed = history_.freedAllocationAt(address, replay::before(stage_.index()));
    if (freed == nullptr || rank != Rank::Touched) return nullptr;
    const replay::Block* last = stage_.lastSeen(*freed);
    return &add(
        Item::Kind::Freed,
        last != nullptr ? *last : replay::Block{.kind = freed->kind, .range = freed->range, .allocation = freed}, rank);
  }
  Item* touch(Address address) { return raise(address, Rank::Touched); }

  void addSubjects() {
    if (!stage_.showsMistake()) return;
    for (const Address subject : stage_.finding()->subjects) {
      const replay::Block* block = stage_.blockAt(subject);
      const auto twins = std::ranges::count_if(
          items_, [&](const Item& item) { return block != nullptr && alike(item.block, *block); });
      if (Item* item = twins < 2 ? touch(subject) : nullptr) item->isSubject = true;
    }
  }

  void addGauge(MemoryKind kind, std::uint64_t asked, std::uint64_t capacity, std::string title) {
    Item& gauge = add(Item::Kind::Gauge, {.kind = kind, .range = {0, asked}}, Rank::Touched);
    gauge.capacity = capacity;
    gauge.title = std::move(title);
  }

  void addAction() {
    const replay::Step& step = stage_.step();
    if (const auto* allocate = step.as<trace::Allocate>(); allocate != nullptr && step.result) {
      const Region asked{.width = allocate->width, .height = allocate->height, .depth = allocate->depth};
      if (step.succeeded()) touch(step.result->address);
      if (allocate->kind == MemoryKind::Heap) addTakers();
      if (step.failed()) {
        addGauge(allocate->kind, asked.byteCount(), trace::isHost(allocate->kind) ? 0 : history_.device().capacity,
                 "not allocated");
      }
    } else if (const auto* free = step.as<trace::Free>()) {
      touch(free->address);
    } else if (const auto* launch = step.as<trace::Launch>()) {
      addLaunch(*launch);
    } else if (const auto* crash = step.as<trace::Crash>(); crash != nullptr && crash->exhaustedStack != 0) {
      std::uint64_t needed = 0;
      for (const replay::Block& block : stage_.moment(Phase::Before).blocks()) {
        if (block.kind == MemoryKind::Stack) needed += block.range.size;
      }
      if (needed > crash->exhaustedStack) addGauge(MemoryKind::Heap, needed, crash->exhaustedStack, "the stack");
    }
  }

  void addTakers() {
    for (const replay::Pointer& pointer : stage_.moment(Phase::After).pointers()) {
      const replay::Block* holder = stage_.blockAt(pointer.location);
      const bool isVariable = holder != nullptr && holder->variable != nullptr;
      if (isVariable && stage_.takesResult(pointer.location)) raise(pointer.location, Rank::Near);
    }
  }

  void addLaunch(const trace::Launch& launch) {
    add(Item::Kind::Kernel, {.kind = MemoryKind::Device}, Rank::Touched).title = history_.label(stage_.index());
    for (const trace::KernelFault& fault : stage_.step().faults) {
      const bool onChip = fault.memory == MemoryKind::Shared || fault.memory == MemoryKind::Local;
      if (!onChip || fault.block.size == 0 || find(fault.block.address) != nullptr) continue;
      add(Item::Kind::OnChip, {.kind = fault.memory, .range = fault.block, .name = fault.variable}, Rank::Touched)
          .form.elementSize = std::max<std::uint64_t>(fault.range.size, 1);
    }
    for (const trace::Bytes& argument : launch.arguments) {
      for (std::size_t at = 0; at + sizeof(Address) <= argument.size(); at += sizeof(Address)) {
        Address value = 0;
        std::memcpy(&value, &argument[at], sizeof value);
        raise(value, Rank::Near);
      }
    }
  }

  /// The block that a range in no block was most likely meant for: one that the finding names, close by.
  Item* meantFor(Range span) {
    constexpr std::uint64_t kReach = 4096;
    for (Item& item : items_) {
      if (item.kind < Item::Kind::Kernel && item.extent.contains(span.address)) return &item;
    }
    for (Item& item : items_) {
      const Range block = item.block.range;
      const bool isData = item.block.variable == nullptr || history_.type(item.block.type).count > 0;
      if (item.isSubject && isData &&
          including(block, span).size - block.size <= span.size + kReach + (16 * block.size)) {
        return &item;
      }
    }
    return nullptr;
  }

  /// Which side an address in no block was meant to be on.
  [[nodiscard]] MemoryKind sideOf(const Mark& mark) const {
    const auto* copy = stage_.step().as<trace::Copy>();
    if (copy == nullptr) {
      const bool byHost =
          stage_.step().as<trace::HostAccess>() != nullptr || stage_.step().as<trace::Allocate>() != nullptr;
      return byHost ? MemoryKind::Heap : MemoryKind::Device;
    }
    using enum trace::Direction;
    const trace::Direction hostSide = mark.kind == Mark::Kind::Read ? HostToDevice : DeviceToHost;
    return copy->direction == hostSide || copy->direction == HostToHost ? MemoryKind::Heap : MemoryKind::Device;
  }

  void place(const Mark& mark) {
    const Range span = mark.region.span();
    if (span.size == 0) return;
    const auto spillsOver = [&](const Item& item) {
      return item.kind < Item::Kind::Kernel && item.extent.contains(span) && !item.block.range.contains(span.address);
    };
    if (mark.kind == Mark::Kind::Wrong && std::ranges::any_of(items_, spillsOver)) return;
    Item* owner = touch(mark.owner);
    if (owner == nullptr && stage_.blockAt(mark.owner) != nullptr) return;
    if (owner == nullptr) owner = meantFor(span);
    if (owner != nullptr) {
      owner->extent = including(owner->extent, span);
    } else if (stage_.step().as<trace::Allocate>() == nullptr && items_.size() < kMostTouched) {
      add(Item::Kind::Nowhere, {.kind = sideOf(mark), .range = span}, Rank::Touched);
    }
  }

  [[nodiscard]] bool isGhost() const { return std::ranges::any_of(stage_.marks(), &Mark::ghost); }

  /// The first blocks that an overrun lands on.
  void addNeighbours() {
    constexpr int kMostNeighbours = 3;
    const std::vector<Item> owners = items_;
    for (const Item& owner : owners) {
      if (owner.extent == owner.block.range || isGhost()) continue;
      int found = 0;
      for (const replay::Block& block : stage_.moment(Phase::After).blocks()) {
        const auto hits = [&](const Mark& mark) { return touches(mark.region, block.range); };
        if (block.range == owner.block.range || !block.range.overlaps(owner.extent)) continue;
        if (std::ranges::any_of(stage_.marks(), hits)) raise(block.range.address, Rank::Near);
        if (++found == kMostNeighbours) break;
      }
    }
  }

  void followPointers() {
    constexpr int kMostForEach = 4;
    const std::vector<Item> touched = items_;
    for (const Item& item : touched) {
      if (item.rank != Rank::Touched || item.kind >= Item::Kind::Nowhere) continue;
      for (const Phase phase : {Phase::Before, Phase::After}) {
        int holders = 0;
        int targets = 0;
        for (const replay::Pointer& pointer : stage_.moment(phase).pointers()) {
          const bool leads = pointer.state == replay::PointerState::Valid;
          if (item.block.range.contains(pointer.value) && holders++ < kMostForEach) raise(pointer.location, Rank::Near);
          if (leads && item.block.range.contains(pointer.location) && targets++ < kMostForEach) {
            raise(pointer.value, Rank::Near);
          }
        }
      }
    }
  }

  /// Whether a block that the step has nothing to do with would only be in the way.
  [[nodiscard]] bool saysNothing(const replay::Block& block) const {
    if (block.kind == MemoryKind::Stack) return block.variable->isParameter && block.name == "argv";
    // A library's own block, which a pointer that was never set may once have seemed to name.
    if (block.kind == MemoryKind::Heap)
      return (block.name.empty() || !block.reachable) && block.allocation->allocated == replay::kNoStep;
    if (block.kind != MemoryKind::Global) return false;
    // A library's global, a symbol's stand-in, or a constant whose value was not recorded.
    return history_.source(block.variable->declared.source).text.empty() ||
           history_.symbolStandingAt(block.range.address) != nullptr ||
           (block.range.size <= sizeof(Address) && !history_.read(block.range, replay::after(stage_.index())).known());
  }

  void keepWeightiest(std::size_t most, Cast& cast) {
    std::ranges::stable_sort(items_, std::greater{}, &Item::weight);
    for (; items_.size() > most; items_.pop_back()) {
      const Item& item = items_.back();
      if (item.kind == Item::Kind::Live)
        cast.leftOut.at(static_cast<std::size_t>(item.column)) += 1 + item.likeItLeftOut;
    }
  }

  void keepOnly(const std::vector<Address>& bytes) {
    std::erase_if(items_, [&](const Item& item) {
      return std::ranges::none_of(bytes, [&](Address byte) { return item.block.range.contains(byte); });
    });
  }

  void addTheRest(Cast& cast) {
    std::vector<const replay::Block*> blocks;
    for (const replay::Block& block : stage_.moment(Phase::After).blocks()) blocks.push_back(&block);
    std::ranges::stable_sort(blocks, {},
                             [](const replay::Block* block) { return std::pair(block->kind, orderOf(*block)); });
    std::array<std::size_t, kColumnCount> shown{};
    std::size_t inRun = 0;
    std::size_t lastShown = 0;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const replay::Block& block = *blocks[i];
      inRun = i > 0 && alike(*blocks[i - 1], block) ? inRun + 1 : 0;
      if (const Item* present = find(block.range.address)) {
        lastShown = present - items_.data();
        continue;
      }
      if (saysNothing(block)) continue;
      const bool inMiddleOfRun = inRun >= kFirstAlike && i + 1 < blocks.size() && alike(block, *blocks[i + 1]);
      if (inMiddleOfRun && lastShown < items_.size() && alike(items_[lastShown].block, block)) {
        ++items_[lastShown].likeItLeftOut;
        continue;
      }
      const auto column = static_cast<std::size_t>(columnOf({.block = block}));
      if (inMiddleOfRun || shown.at(column)++ >= kMostInColumn) {
        ++cast.leftOut.at(column);
      } else {
        lastShown = items_.size();
        add(Item::Kind::Live, block, Rank::Rest);
      }
    }
  }

  [[nodiscard]] std::string sectionOf(const Item& item) const {
    constexpr std::array kSections{"stack",         "globals", "heap",      "pinned",   "pinned", "managed",
                                   "global memory", "arrays",  "variables", "constant", "shared", "local"};
    if (item.kind == Item::Kind::Kernel) return "kernel";
    if (item.kind == Item::Kind::Nowhere || item.kind == Item::Kind::Gauge) return {};
    const auto& frames = history_.stack(stage_.index()).frames;
    if (item.block.kind == MemoryKind::Stack && static_cast<std::size_t>(item.block.frame) < frames.size()) {
      return "stack · " + frames[item.block.frame].function;
    }
    return kSections.at(std::min(static_cast<std::size_t>(item.block.kind), kSections.size() - 1));
  }

  /// A star tells a block from the pointer variable that has the same name.
  [[nodiscard]] std::string titleOf(const Item& item) const {
    const replay::Block& block = item.block;
    if (item.kind == Item::Kind::Nowhere) {
      const trace::Copy* copy = stage_.copy();
      if (block.range.address == 0) return "address 0";
      return copy != nullptr && (copy->toSymbol || copy->fromSymbol) ? "no such symbol" : "no block here";
    }
    if (block.name.empty()) return stage_.titleOf(block);
    const auto isNamesake = [&](const Item& other) {
      const bool isVariable =
          other.block.variable != nullptr || (other.block.allocation != nullptr && other.block.allocation->symbol);
      return isVariable && other.block.name == block.name &&
             history_.type(other.block.type).kind == trace::TypeKind::Pointer;
    };
    const bool pointedTo = block.allocation != nullptr && !block.allocation->symbol;
    return pointedTo && std::ranges::any_of(items_, isNamesake) ? "*" + block.name : block.name;
  }

  [[nodiscard]] std::vector<Mark> marksOn(const Item& item) const {
    std::vector<Mark> marks;
    const bool ghost = isGhost();
    for (Mark mark : stage_.marks()) {
      // What a call only asked for is drawn on the block that it named, and not on the neighbours.
      if (!touches(mark.region, item.extent) || (ghost && !item.extent.contains(mark.region.address))) continue;
      const Region whole = mark.region;
      if (stage_.copy() != nullptr && stage_.showsMistake() && item.form.padded() && whole.rowCount() == 1 &&
          whole.width % item.form.width == 0) {
        // Numbering the rows that a flat copy was meant to fill shows where each one went instead.
        mark.region = {.address = whole.address,
                       .width = item.form.width,
                       .height = whole.width / item.form.width,
                       .pitch = item.form.width};
      }
      marks.push_back(mark);
    }
    return marks;
  }

  [[nodiscard]] Weight weightOf(const Item& item) const {
    const auto has = [&](Mark::Kind kind) { return std::ranges::count(item.marks, kind, &Mark::kind) > 0; };
    if (item.kind == Item::Kind::Gauge) return Weight::Gauge;
    if (item.kind == Item::Kind::Kernel) return item.remarks.empty() ? Weight::Kernel : Weight::Vital;
    if (item.rank == Rank::Rest) return Weight::Bystander;
    const trace::Copy* copy = stage_.copy();
    const bool isCopied = copy != nullptr && (item.block.range.contains(copy->source.address) ||
                                              item.block.range.contains(copy->destination.address));
    if (isCopied || (copy == nullptr && has(Mark::Kind::Wrong)) || item.appears || item.vanishes) return Weight::Vital;
    if (item.marks.empty() && item.block.variable != nullptr && item.block.range.size <= sizeof(Address))
      return Weight::Scalar;
    if (item.isSubject || has(Mark::Kind::Written) || has(Mark::Kind::Wrong)) return Weight::Written;
    if (item.rank == Rank::Near) return Weight::Near;
    if (item.form.holdsPointers) return Weight::Table;
    return item.marks.empty() ? Weight::Touched : Weight::Read;
  }

  void describe(Item& item) const {
    if (item.kind <= Item::Kind::Freed) item.form = formOf(stage_, item.block, item.rank == Rank::Touched);
    if (const std::uint64_t columns = columnsIn(view_.shapes, stage_.titleOf(item.block)); columns != 0) {
      const std::uint64_t width =
          std::min(columns, item.block.range.size / item.form.elementSize) * item.form.elementSize;
      item.form = {item.form.element, item.form.elementSize, width, width, 0, false, item.form.holdsPointers};
    }
    if (item.title.empty()) item.title = titleOf(item);
    item.column = columnOf(item);
    item.section = sectionOf(item);
    if (const replay::Allocation* allocation = item.block.allocation;
        allocation != nullptr && item.kind == Item::Kind::Live) {
      item.appears = !allocation->liveAt(replay::before(stage_.index()));
      item.vanishes = !allocation->liveAt(replay::after(stage_.index()));
    }
    if (item.kind < Item::Kind::Kernel) item.marks = marksOn(item);
    item.isAside = stage_.showsMistake() && stage_.copy() == nullptr && !item.isSubject &&
                   item.kind == Item::Kind::Live && item.extent == item.block.range &&
                   std::ranges::count(item.marks, Mark::Kind::Wrong, &Mark::kind) == 0;
    item.remarks = remarksOn(stage_, item);
    item.weight = weightOf(item);
  }

  const Stage& stage_;
  const View& view_;
  const replay::History& history_;
  std::vector<Item> items_;
};

}  // namespace

Lane laneOf(Column column) {
  if (column == Column::Managed) return Lane::Managed;
  return column < Column::Managed ? Lane::Host : Lane::Device;
}

Tone toneOf(MemoryKind kind) {
  if (kind == MemoryKind::Managed) return Tone::Managed;
  return trace::isHost(kind) ? Tone::Host : Tone::Device;
}

Cast castOf(const Stage& stage, const View& view) { return Casting(stage, view).cast(); }

}  // namespace memlane::scene
