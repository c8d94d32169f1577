#include "core/replay/builtin_types.h"

namespace memlane::replay {
namespace {

using trace::Type;
using trace::TypeKind;

constexpr trace::TypeId kFirstId = 0xffff0000;

std::vector<Type> makeTypes() {
  std::vector<Type> types;
  const auto add = [&](Type type) {
    type.id = kFirstId + static_cast<trace::TypeId>(types.size());
    return types.emplace_back(std::move(type));
  };
  const auto scalar = [&](const std::string& name, TypeKind kind, std::uint64_t size) {
    return add({.kind = kind, .name = name, .size = size});
  };
  const auto vector = [&](const std::string& name, const Type& element, std::uint64_t count) {
    Type type{.kind = TypeKind::Struct, .name = name, .size = count * element.size};
    for (std::uint64_t i = 0; i < count; ++i) type.members.push_back({{"xyzw"[i]}, element.id, i * element.size});
    add(type);
  };

  scalar("char", TypeKind::Char, 1);
  scalar("int", TypeKind::Signed, 4);
  for (const std::uint64_t size : {1, 2, 4, 8}) {
    scalar("int" + std::to_string(8 * size) + "_t", TypeKind::Signed, size);
    scalar("uint" + std::to_string(8 * size) + "_t", TypeKind::Unsigned, size);
  }
  const Type single = scalar("float", TypeKind::Float, 4);
  const Type twice = scalar("double", TypeKind::Float, 8);
  vector("cuComplex", single, 2);
  vector("cuDoubleComplex", twice, 2);
  for (const std::uint64_t count : {2, 3, 4}) vector("float" + std::to_string(count), single, count);
  for (const Type& target : std::vector(types)) {
    add({.kind = TypeKind::Pointer, .name = target.name + "*", .size = sizeof(Address), .target = target.id});
  }
  return types;
}

}  // namespace

const std::vector<Type>& builtinTypes() {
  static const std::vector<Type> types = makeTypes();
  return types;
}

}  // namespace memlane::replay
