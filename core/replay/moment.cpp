#include "core/replay/moment.h"

#include <fmt/compile.h>

#include <cstring>
#include <set>
#include <span>
#include <unordered_map>

namespace memlane::replay {
namespace {

constexpr std::size_t kMostPointers = 1 << 16;
constexpr std::size_t kLongestName = 120;
constexpr std::size_t kMostBorrowedMoments = 24;
/// Blocks and pointers: in the steps nearby, and again in those where nameless blocks were made.
constexpr std::size_t kMostWalked = 8192;

bool isDeclaredBy(const trace::Variable& variable, trace::Location now) {
  return variable.isParameter || variable.declared.source != now.source || variable.declared.line <= now.line;
}

/// The expression for a field of element `index` of a block.
std::string expressionFor(const History& history, const Block& block, std::uint64_t index, const std::string& path) {
  const bool isItsOwnValue = block.variable != nullptr || (block.allocation->symbol && block.type != 0);
  if (isItsOwnValue) return block.name + path;
  if (block.name.size() > kLongestName) return block.name.ends_with("...") ? block.name : block.name + "...";
  const bool single = block.range.size == history.type(block.type).size;
  if (single && path.starts_with('.')) return block.name + "->" + path.substr(1);
  return fmt::format(FMT_COMPILE("{}[{}]{}"), block.name, index, path);
}

}  // namespace

/// Follows pointers breadth first from the innermost frame, so that each block gets its shortest, nearest name.
class Moment::Walk {
 public:
  explicit Walk(Moment& moment) : moment_(moment), history_(*moment.history_), blocks_(moment.blocks_) {}

  void run() {
    collectBlocks();
    std::vector<Block*> roots;
    for (Block& block : blocks_) {
      if (block.type != 0) roots.push_back(&block);
    }
    std::ranges::stable_sort(roots, {}, [](const Block* block) {
      return std::pair(static_cast<unsigned>(block->frame),
                       block->variable != nullptr ? block->variable->declared.line : 0);
    });
    for (std::vector<Block*> level = roots; !level.empty();) {
      const std::size_t first = moment_.pointers_.size();
      for (const Block* block : level) readPointers(*block);
      level = nameTargets(first);
    }
    for (const Pointer& pointer : moment_.pointers_) {
      if (Block* target = targetOf(pointer)) target->reachable = true;
    }
  }

 private:
  void collectBlocks() {
    const auto addVariable = [&](MemoryKind kind, const trace::Variable& variable, int frame) {
      const Range range{variable.address, history_.type(variable.type).size};
      if (range.size > 0) blocks_.push_back({kind, range, variable.name, variable.type, &variable, nullptr, frame});
    };
    const auto& frames = history_.stack(moment_.when_.step).frames;
    // A frame is made whole on entry, so one that does not fit can fail before its arrays' lines.
    const auto* crash = history_.step(moment_.when_.step).as<trace::Crash>();
    const bool ranOutOfStack = crash != nullptr && crash->exhaustedStack != 0;
    for (int frame = 0; const trace::Frame& each : frames) {
      for (const trace::Variable& variable : each.variables) {
        if (ranOutOfStack || isDeclaredBy(variable, each.location)) addVariable(MemoryKind::Stack, variable, frame);
      }
      ++frame;
    }
    for (const trace::Variable& variable : history_.globals()) addVariable(MemoryKind::Global, variable, -1);
    for (const Allocation& allocation : history_.allocations()) {
      if (allocation.from > moment_.when_) break;
      if (allocation.liveAt(moment_.when_)) blocks_.push_back(describe(allocation));
    }
    // An optimiser can give two variables one slot; the larger stands for both.
    std::ranges::stable_sort(blocks_, {},
                             [](const Block& block) { return std::pair(block.range.address, ~block.range.size); });
    Address covered = 0;
    std::erase_if(blocks_, [&](const Block& block) {
      if (block.range.address < covered) return true;
      covered = block.range.end();
      return false;
    });
  }

  [[nodiscard]] Block describe(const Allocation& allocation) const {
    Block block{.kind = allocation.kind, .range = allocation.range, .allocation = &allocation, .reachable = false};
    if (allocation.annotation) {
      block.name = allocation.annotation->name;
      block.type = history_.typeNamed(allocation.annotation->element);
      block.reachable = true;
    } else if (allocation.symbol) {
      block.name = allocation.symbol->name;
      block.reachable = true;
      const auto standIn =
          std::ranges::find(history_.globals(), allocation.symbol->hostAddress, &trace::Variable::address);
      if (standIn != history_.globals().end()) {
        block.type = allocation.kind == MemoryKind::Managed ? history_.type(standIn->type).target : standIn->type;
      }
    }
    return block;
  }

  void readPointers(const Block& block) {
    const auto [known, isNew] = fieldsByType_.try_emplace(block.type);
    if (isNew) known->second = pointerFields(history_, block.type);
    const std::uint64_t stride = history_.type(block.type).size;
    if (known->second.empty() || stride == 0) return;
    constexpr std::uint64_t kReadAtOnce = 64 << 10;
    Range window;
    Contents contents;
    for (const std::uint64_t index : indicesToVisit(block.range.size / stride)) {
      for (const Field& field : known->second) {
        if (moment_.pointers_.size() >= kMostPointers) return;
        const std::uint64_t offset = (index * stride) + field.offset;
        const Address location = block.range.address + offset;
        if (!window.contains(Range{location, sizeof(Address)})) {
          window = {location,
                    std::clamp(block.range.size - std::min(offset, block.range.size), sizeof(Address), kReadAtOnce)};
          contents = history_.read(window, moment_.when_);
        }
        const auto value = wordIn(contents, location - window.address);
        const PointerState state = value ? stateOf(location, *value) : PointerState::NotRecorded;
        if (field.inLibraryClass && state == PointerState::Elsewhere) continue;
        moment_.pointers_.push_back({location, value.value_or(0), expressionFor(history_, block, index, field.path),
                                     field.type, state, field.inLibraryClass});
      }
    }
  }

  static std::optional<Address> wordIn(const Contents& contents, std::uint64_t offset) {
    const auto states = std::span(contents.states).subspan(offset, sizeof(Address));
    if (std::ranges::count(states, ByteState::Known) != sizeof(Address)) return std::nullopt;
    Address value = 0;
    std::memcpy(&value, &contents.bytes[offset], sizeof value);
    return value;
  }

  [[nodiscard]] PointerState stateOf(Address location, Address value) const {
    if (value == 0) return PointerState::Null;
    if (moment_.blockAt(value) != nullptr) return PointerState::Valid;
    if (history_.freedAllocationAt(value, moment_.when_) != nullptr) return PointerState::Dangling;
    if (moment_.blockAt(value - 1) != nullptr) return PointerState::Valid;
    for (const Write& write : history_.writesTo({location, sizeof(Address)}, moment_.when_, 1)) {
      const Step& step = history_.step(write.step);
      const bool wroteData = step.as<trace::Copy>() != nullptr || step.as<trace::Fill>() != nullptr;
      if (wroteData && history_.word(location, after(write.step)) == value) return PointerState::Overwritten;
    }
    return PointerState::Elsewhere;
  }

  Block* targetOf(const Pointer& pointer) {
    const Block* target = pointer.state == PointerState::Valid ? moment_.blockAt(pointer.value) : nullptr;
    return target == nullptr ? nullptr : &blocks_[target - blocks_.data()];
  }

  /// Names the blocks that the pointers from `first` on lead to, and returns those that have just gained a type.
  std::vector<Block*> nameTargets(std::size_t first) {
    std::vector<Block*> typed;
    for (const Pointer& pointer : std::span(moment_.pointers_).subspan(first)) {
      Block* target = targetOf(pointer);
      if (target == nullptr || target->allocation == nullptr || pointer.value != target->range.address) continue;
      if (target->allocation->symbol || target->allocation->annotation) continue;
      const trace::TypeId element = history_.type(pointer.type).target;
      const bool typesIt = target->type == 0 && history_.type(element).size > 0;
      if (target->name.empty() || typesIt) target->name = pointer.name;
      if (!typesIt) continue;
      target->type = element;
      typed.push_back(target);
    }
    return typed;
  }

  Moment& moment_;
  const History& history_;
  std::vector<Block>& blocks_;
  std::unordered_map<trace::TypeId, std::vector<Field>> fieldsByType_;
};

Moment::Moment(const History* history, When when) : history_(history), when_(when) { Walk(*this).run(); }

Moment::Moment(const History& history, When when) : Moment(&history, when) { borrowNames(); }

/// A block can be nameless because its pointer is not stored yet, is lost, or was not recorded at this step.
void Moment::borrowNames() {
  std::vector<Block*> nameless;
  for (Block& block : blocks_) {
    if (block.allocation == nullptr || !block.name.empty()) continue;
    nameless.push_back(&block);
    const bool pointersKnown = history_->step(when_.step).captured && history_->run().hasDebugInfo;
    block.reachable |= !pointersKnown || block.allocation->allocated == when_.step;
  }
  if (!history_->run().hasDebugInfo) return;

  std::set<When> tried{when_};
  std::size_t walked = 0;
  const auto borrowFrom = [&](When other) {
    if (nameless.empty() || tried.size() > kMostBorrowedMoments || walked > kMostWalked) return;
    if (!history_->step(other.step).captured || !tried.insert(other).second) return;
    const Moment lender(history_, other);
    walked += lender.blocks_.size() + lender.pointers_.size();
    std::erase_if(nameless, [&](Block* block) {
      const Block* same = lender.blockAt(block->range.address);
      if (same == nullptr || same->allocation != block->allocation || same->name.empty()) return false;
      block->name = same->name;
      block->type = same->type;
      return true;
    });
  };
  for (const int distance : {0, -1, 1, -2, 2}) borrowFrom(before(when_.step + distance));
  walked = 0;
  for (const Block* block : std::vector(nameless)) {
    const StepIndex born = block->allocation->from.step;
    for (const When other : {before(born + 1), after(born), before(born + 2)}) {
      if (block->name.empty()) borrowFrom(other);
    }
  }
}

const Block* Moment::blockAt(Address address) const {
  const auto next =
      std::ranges::upper_bound(blocks_, address, {}, [](const Block& block) { return block.range.address; });
  return next != blocks_.begin() && std::prev(next)->range.contains(address) ? &*std::prev(next) : nullptr;
}

const Pointer* Moment::pointerAt(Address location) const {
  const auto found = std::ranges::find(pointers_, location, &Pointer::location);
  return found == pointers_.end() ? nullptr : &*found;
}

std::optional<Field> Moment::fieldAt(Address address) const {
  const Block* block = blockAt(address);
  const std::uint64_t stride = block != nullptr ? history_->type(block->type).size : 0;
  if (stride == 0) return std::nullopt;
  const std::uint64_t offset = address - block->range.address;
  auto field = replay::fieldAt(*history_, block->type, offset % stride);
  if (!field) return std::nullopt;
  field->offset += offset - (offset % stride);
  field->path = expressionFor(*history_, *block, offset / stride, field->path);
  return field;
}

}  // namespace memlane::replay
