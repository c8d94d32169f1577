#include "core/replay/type_repair.h"

#include <gtest/gtest.h>

#include "core/trace/limits.h"

namespace memlane::replay {
namespace {

using trace::Type;
using trace::TypeId;
using enum trace::TypeKind;

TypesById repaired(const std::vector<Type>& list) {
  TypesById types;
  for (const Type& type : list) types[type.id] = type;
  repairTypes(types);
  return types;
}

/// Type 1 is an int, and each later one is a struct of `width` members of the one before.
std::vector<Type> nested(TypeId levels, std::size_t width) {
  std::vector<Type> types{{1, Signed, "int", 4}};
  for (TypeId id = 2; id <= levels + 1; ++id) {
    types.push_back({.id = id, .kind = Struct, .size = 4, .members = std::vector(width, trace::Member{"m", id - 1})});
  }
  return types;
}

TEST(TypeRepair, KeepsAStructThatPointsToArraysOfItself) {
  const TypesById types = repaired({{.id = 1, .kind = Struct, .size = 8, .members = {{"pairs", 2}, {"rest", 4, 8}}},
                                    {2, Pointer, "Node (*)[2]", 8, 3},
                                    {3, Array, "Node[2]", 16, 1, 2},
                                    {4, Array, "Node[]", 0, 2, 0}});
  EXPECT_EQ(types.at(1).members.size(), 2U);
  for (const auto& [id, type] : types) EXPECT_NE(type.kind, Opaque) << id;
}

TEST(TypeRepair, MakesOpaqueWhatCannotBe) {
  const TypesById types = repaired({{1, Pointer, "to itself", 8, 1},
                                    {2, Array, "of itself", 8, 2, 1},
                                    {3, Pointer, "short", 2},
                                    {4, Float, "vast", 1ULL << 40},
                                    {5, Array, "overfull", 8, 1, 1ULL << 61},
                                    {6, Signed, "empty", 0}});
  for (const auto& [id, type] : types) {
    EXPECT_EQ(type.kind, Opaque) << type.name;
    EXPECT_EQ(type.target, 0U) << type.name;
  }
}

TEST(TypeRepair, StopsAtTheLimitsOfDepthAndOfParts) {
  constexpr TypeId kLevels = trace::kDeepestType;
  const TypesById deep = repaired(nested(kLevels + 1, 1));
  EXPECT_EQ(deep.at(kLevels + 1).kind, Struct);
  EXPECT_EQ(deep.at(kLevels + 2).kind, Opaque);
  const TypesById wide = repaired(nested(3, 100));
  EXPECT_EQ(wide.at(3).kind, Struct);
  EXPECT_EQ(wide.at(4).kind, Opaque);
}

}  // namespace
}  // namespace memlane::replay
