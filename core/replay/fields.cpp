#include "core/replay/fields.h"

#include <fmt/core.h>

#include <cctype>
#include <cstring>

namespace memlane::replay {
namespace {

using trace::TypeKind;

/// With every element of every array, a type can have far more.
constexpr int kMostParts = 1 << 16;

bool isImplementationDetail(const trace::Type& owner, const trace::Member& member) {
  return owner.hidesMembers && (member.name.empty() || member.name.starts_with('_') || member.name.starts_with("m_"));
}

Field memberOf(const History& history, Field outer, const trace::Member& member) {
  const bool hidden = outer.inLibraryClass || isImplementationDetail(history.type(outer.type), member);
  // The one member of a std::array is the user's own data.
  const bool isArray =
      history.type(member.type).kind == TypeKind::Array && history.type(outer.type).members.size() == 1;
  if (!hidden && !member.name.empty()) outer.path += "." + member.name;
  return {outer.offset + member.offset, member.type, std::move(outer.path),
          outer.inLibraryClass || (hidden && !isArray)};
}

Field elementOf(const History& history, Field outer, std::uint64_t index) {
  const trace::TypeId element = history.type(outer.type).target;
  if (!outer.inLibraryClass) outer.path += fmt::format("[{}]", index);
  return {outer.offset + (index * history.type(element).size), element, std::move(outer.path), outer.inLibraryClass};
}

class PointerSearch {
 public:
  explicit PointerSearch(const History& history) : history_(history) {}

  void search(const Field& field) {
    const trace::Type& type = history_.type(field.type);
    if (++parts_ > kMostParts) return;
    if (type.kind == TypeKind::Pointer) {
      const bool secondOfItsClass = field.inLibraryClass && !found.empty() && found.back().path == field.path;
      if (!secondOfItsClass) found.push_back(field);
    } else if (type.kind == TypeKind::Array && type.count > 0) {
      const std::size_t foundBefore = found.size();
      search(elementOf(history_, field, 0));
      if (found.size() == foundBefore) return;
      for (const std::uint64_t index : indicesToVisit(type.count)) {
        if (parts_ > kMostParts) break;
        if (index > 0) search(elementOf(history_, field, index));
      }
    } else if (type.kind == TypeKind::Struct) {
      for (const trace::Member& member : type.members) {
        if (!member.name.starts_with("_vptr")) search(memberOf(history_, field, member));
      }
    }
  }

  std::vector<Field> found;

 private:
  const History& history_;
  int parts_ = 0;
};

/// Empty base classes take up a byte on paper, and share it with the member that really holds it.
std::optional<Field> descend(const History& history, const Field& field, std::uint64_t offset, int& budget) {
  const trace::Type& type = history.type(field.type);
  if (--budget < 0 || offset < field.offset || offset - field.offset >= type.size) return std::nullopt;
  if (type.kind == TypeKind::Array) {
    const std::uint64_t stride = std::max<std::uint64_t>(history.type(type.target).size, 1);
    return descend(history, elementOf(history, field, (offset - field.offset) / stride), offset, budget);
  }
  if (type.kind != TypeKind::Struct && type.kind != TypeKind::Union) return field;
  for (const trace::Member& member : type.members) {
    if (field.offset + member.offset > offset) continue;
    if (auto found = descend(history, memberOf(history, field, member), offset, budget)) return found;
  }
  return std::nullopt;
}

template <class T>
T readAs(const trace::Bytes& bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

}  // namespace

std::optional<Field> fieldAt(const History& history, trace::TypeId type, std::uint64_t offset) {
  int budget = 1024;
  return descend(history, {.type = type}, offset, budget);
}

trace::TypeId innermostElement(const History& history, trace::TypeId type) {
  while (history.type(type).kind == TypeKind::Array) type = history.type(type).target;
  return type;
}

std::vector<Field> pointerFields(const History& history, trace::TypeId type) {
  PointerSearch search(history);
  search.search({.type = type});
  return std::move(search.found);
}

std::vector<std::uint64_t> indicesToVisit(std::uint64_t count) {
  constexpr std::uint64_t kFirst = 4096;
  constexpr std::uint64_t kLast = 16;
  std::vector<std::uint64_t> indices;
  for (std::uint64_t index = 0; index < count; ++index) {
    if (index == kFirst) index = std::max(index, count - kLast);
    indices.push_back(index);
  }
  return indices;
}

std::string formatValue(const trace::Type& type, const trace::Bytes& bytes) {
  if (bytes.empty()) return {};
  const auto bits = readAs<std::uint64_t>(bytes);
  const auto unusedBits = 64 - (8 * std::min<std::size_t>(bytes.size(), 8));
  const auto signedValue = static_cast<std::int64_t>(bits << unusedBits) >> unusedBits;
  switch (type.kind) {
    case TypeKind::Bool: return bits > 1 ? std::to_string(bits) : fmt::format("{}", bits == 1);
    case TypeKind::Char:
      return bits < 0x7f && bits >= ' ' ? fmt::format("'{}'", static_cast<char>(bits)) : std::to_string(signedValue);
    case TypeKind::Signed: return std::to_string(signedValue);
    case TypeKind::Unsigned: return std::to_string(bits);
    case TypeKind::Pointer: return bits == 0 ? "null" : fmt::format("{:#x}", bits);
    case TypeKind::Float:
      if (bytes.size() == sizeof(float)) return fmt::format("{}", readAs<float>(bytes));
      if (bytes.size() == sizeof(double)) return fmt::format("{}", readAs<double>(bytes));
      if (bytes.size() == sizeof(long double)) return fmt::format("{}", readAs<long double>(bytes));
      [[fallthrough]];
    default: return fmt::format("{:#x}", bits);
  }
}

}  // namespace memlane::replay
