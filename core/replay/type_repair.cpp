#include "core/replay/type_repair.h"

#include "core/trace/limits.h"

namespace memlane::replay {
namespace {

using trace::Type;
using trace::TypeId;
using trace::TypeKind;

constexpr std::uint64_t kLargestScalar = 16;

void makeOpaque(Type& type) { type = {.id = type.id, .name = std::move(type.name), .size = type.size}; }

std::uint64_t sizeOf(const TypesById& types, TypeId id) {
  const auto found = types.find(id);
  return found == types.end() ? 0 : found->second.size;
}

bool hasItsSize(const TypesById& types, const Type& type) {
  switch (type.kind) {
    case TypeKind::Opaque: return false;
    case TypeKind::Struct:
    case TypeKind::Union: return true;
    case TypeKind::Pointer: return type.size == sizeof(Address);
    case TypeKind::Array: return type.size == layout::Region{0, sizeOf(types, type.target), type.count}.byteCount();
    default: return type.size > 0 && type.size <= kLargestScalar;
  }
}

using PartsOf = std::vector<TypeId> (*)(const Type&);

/// Peels the types off a level at a time. What is left after the last level is too deep, or goes round in a circle.
void limitNesting(TypesById& types, PartsOf partsOf) {
  std::vector<Type*> left;
  for (auto& [id, type] : types) left.push_back(&type);
  std::unordered_map<TypeId, std::uint64_t> unfolded;  // each peeled type's parts at all levels
  const auto isLeft = [&](TypeId id) { return types.contains(id) && !unfolded.contains(id); };
  for (int level = 0; level <= trace::kDeepestType && !left.empty(); ++level) {
    const auto peeled =
        std::ranges::partition(left, [&](Type* type) { return std::ranges::any_of(partsOf(*type), isLeft); });
    for (Type* type : peeled) {
      std::uint64_t count = 0;
      for (const TypeId part : partsOf(*type)) count += 1 + unfolded[part];
      if (count > trace::kMostPartsOfType) makeOpaque(*type);
      unfolded[type->id] = count > trace::kMostPartsOfType ? 0 : count;
    }
    left.erase(peeled.begin(), peeled.end());
  }
  for (Type* type : left) makeOpaque(*type);
}

std::vector<TypeId> heldBy(const Type& type) {
  std::vector<TypeId> parts(type.kind == TypeKind::Array ? 1 : 0, type.target);
  for (const trace::Member& member : type.members) parts.push_back(member.type);
  return parts;
}

/// A struct may point to itself, but a chain of stars and brackets must end.
std::vector<TypeId> targetOf(const Type& type) { return {type.target}; }

}  // namespace

void repairTypes(TypesById& types) {
  for (auto& entry : types) {
    Type& type = entry.second;
    if (!hasItsSize(types, type)) makeOpaque(type);
    if (type.kind != TypeKind::Pointer && type.kind != TypeKind::Array) type.target = 0;
    const bool hasMembers = type.kind == TypeKind::Struct || type.kind == TypeKind::Union;
    std::erase_if(type.members, [&](const trace::Member& member) {
      return !hasMembers || member.offset > type.size || sizeOf(types, member.type) > type.size - member.offset;
    });
  }
  limitNesting(types, heldBy);
  limitNesting(types, targetOf);
}

}  // namespace memlane::replay
