#include "core/scene/slots.h"

#include <fmt/format.h>

namespace memlane::scene {
namespace {

using trace::TypeKind;

constexpr std::size_t kMostSlots = 96;
constexpr int kDeepest = 12;

class Flattener {
 public:
  explicit Flattener(const replay::History& history) : history_(history) {}

  void add(trace::TypeId id, std::uint64_t offset, const std::string& path, int depth) {
    const trace::Type& type = history_.type(id);
    if (type.size == 0 || offset < end_) return;  // an empty base, a bit field's neighbour or a union's other member
    if (depth == kDeepest || slots_.size() >= kMostSlots) {
      push({Slot::Kind::Many, offset, type.size, 0, path});
    } else if (type.hidesMembers) {
      push(firstPointer(id, offset, depth).value_or(Slot{Slot::Kind::Value, offset, type.size, id}), offset, type.size);
      slots_.back().path = path;
    } else if (type.kind == TypeKind::Array) {
      addElements(type, offset, path, depth);
    } else if (type.members.empty()) {
      push({Slot::Kind::Value, offset, type.size, id, path});
    } else {
      for (const trace::Member& member : type.members) {
        add(member.type, offset + member.offset, member.name.empty() ? path : path + "." + member.name, depth + 1);
      }
    }
  }

  std::vector<Slot> finish(std::uint64_t size) {
    if (slots_.empty()) return {{Slot::Kind::Value, 0, size}};
    padTo(size);
    return std::move(slots_);
  }

 private:
  void addElements(const trace::Type& array, std::uint64_t offset, const std::string& path, int depth) {
    constexpr std::uint64_t kMostElements = 4;
    const std::uint64_t size = history_.type(array.target).size;
    const std::uint64_t shown = array.count <= kMostElements ? array.count : 2;
    for (std::uint64_t i = 0; i < shown; ++i) {
      add(array.target, offset + (i * size), fmt::format("{}[{}]", path, i), depth + 1);
    }
    if (shown == array.count || size == 0) return;
    push({Slot::Kind::Many, offset + (shown * size), (array.count - shown) * size, 0,
          fmt::format("{}[{}…{}]", path, shown, array.count - 1)});
  }

  [[nodiscard]] std::optional<Slot> firstPointer(trace::TypeId id, std::uint64_t offset, int depth) const {
    const trace::Type& type = history_.type(id);
    if (type.kind == TypeKind::Pointer) return Slot{Slot::Kind::Value, offset, type.size, id};
    if (depth == kDeepest) return std::nullopt;
    for (const trace::Member& member : type.members) {
      if (auto found = firstPointer(member.type, offset + member.offset, depth + 1)) return found;
    }
    return std::nullopt;
  }

  void padTo(std::uint64_t offset) {
    if (offset > end_) slots_.push_back({Slot::Kind::Padding, end_, offset - end_});
  }
  void push(Slot slot, std::uint64_t offset, std::uint64_t size) {
    padTo(offset);
    slots_.push_back(std::move(slot));
    end_ = offset + size;
  }
  void push(const Slot& slot) { push(slot, slot.offset, slot.size); }

  const replay::History& history_;
  std::vector<Slot> slots_;
  std::uint64_t end_ = 0;
};

}  // namespace

std::vector<Slot> slotsOf(const replay::History& history, trace::TypeId type, std::uint64_t size) {
  Flattener flattener(history);
  flattener.add(type, 0, "", 0);
  return flattener.finish(size);
}

}  // namespace memlane::scene
