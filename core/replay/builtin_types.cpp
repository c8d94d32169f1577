#include "core/replay/builtin_types.h"

#include "core/layout/element.h"

namespace memlane::replay {
namespace {

using trace::Type;
using trace::TypeKind;

constexpr trace::TypeId kFirstId = 0xffff0000;

trace::TypeId idOf(layout::Element element) { return kFirstId + static_cast<trace::TypeId>(element); }

Type describe(const layout::ElementInfo& element) {
  Type type{.kind = TypeKind::Struct, .name = std::string(element.typeName), .size = element.size};
  if (element.isStruct()) {
    for (const layout::Field& field : element.fields) {
      type.members.push_back({std::string(field.name), idOf(field.scalar), field.offset});
    }
  } else if (element.isFloatingPoint()) {
    type.kind = TypeKind::Float;
  } else {
    type.kind = element.element == layout::Element::UInt8 ? TypeKind::Unsigned : TypeKind::Signed;
  }
  return type;
}

std::vector<Type> makeTypes() {
  std::vector<Type> types;
  for (const layout::ElementInfo& element : layout::elements()) types.push_back(describe(element));
  types.push_back(describe(layout::infoOf(layout::Element::ComplexFloat)));
  types.back().name = "cuComplex";
  for (const layout::ElementInfo& element : layout::elements()) {
    types.push_back({.kind = TypeKind::Pointer,
                     .name = std::string(element.typeName) + "*",
                     .size = sizeof(Address),
                     .target = idOf(element.element)});
  }
  for (trace::TypeId id = kFirstId; Type & type : types) type.id = id++;
  return types;
}

}  // namespace

const std::vector<Type>& builtinTypes() {
  static const std::vector<Type> types = makeTypes();
  return types;
}

}  // namespace memlane::replay
