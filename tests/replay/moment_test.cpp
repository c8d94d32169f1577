#include "core/replay/moment.h"

#include <gmock/gmock.h>

#include "tests/support/trace_script.h"

namespace memlane::replay {
namespace {

using memlane::testing::TraceScript;
using trace::Type;
using trace::TypeKind;

constexpr Address kStack = 0x7ffc'0000'0000;
constexpr Address kTable = 0x1000;
constexpr Address kRow = 0x2000;

enum : trace::TypeId { Double = 1, Row, Table, Mesh, Endless };

/// `struct Mesh { double scale; double** rows; } mesh`, with a table of two rows of which the first is allocated.
void declareMesh(TraceScript& script) {
  script.add(Type{Double, TypeKind::Float, "double", 8});
  script.add(Type{Row, TypeKind::Pointer, "double*", 8, Double});
  script.add(Type{Table, TypeKind::Pointer, "double**", 8, Row});
  script.add(Type{.id = Mesh,
                  .kind = TypeKind::Struct,
                  .name = "Mesh",
                  .size = 16,
                  .members = {{"scale", Double, 0}, {"rows", Table, 8}}});
  script.add(trace::Stack{
      1, {{"main", {1, 9}, {kStack, 64}, {{"mesh", Mesh, kStack, {1, 2}}, {"later", Double, kStack + 16, {1, 10}}}}}});
  script.call("malloc", trace::Allocate{.kind = MemoryKind::Heap, .width = 16}, {.address = kTable});
  script.call("malloc", trace::Allocate{.kind = MemoryKind::Heap, .width = 24}, {.address = kRow});
  script.call("cudaMemcpy", trace::Copy{{kTable, 8}, {0x9000, 8}});
  script.see<Address>(Phase::Before, kStack, {0, kTable});
  script.see<Address>(Phase::Before, kTable, {kRow, 0});
  script.see<double>(Phase::After, kTable, {0.5});
}

TEST(Moment, NamesAndTypesBlocksByThePointersThatReachThem) {
  TraceScript script;
  declareMesh(script);
  const History history = script.finish();
  const Moment moment(history, before(2));
  EXPECT_EQ(moment.blockAt(kTable)->name, "mesh.rows");
  EXPECT_EQ(moment.blockAt(kRow)->type, Double);
  EXPECT_EQ(moment.fieldAt(kRow + 17)->path, "mesh.rows[0][2]");
  EXPECT_EQ(moment.pointerAt(kTable + 8)->state, PointerState::Null);
  EXPECT_EQ(moment.blockAt(kStack + 16), nullptr) << "it is declared on a later line";
}

TEST(Moment, ABlockWhosePointerWasOverwrittenKeepsItsName) {
  TraceScript script;
  declareMesh(script);
  const History history = script.finish();
  const Moment moment(history, after(2));
  EXPECT_EQ(moment.pointerAt(kTable)->state, PointerState::Overwritten);
  EXPECT_EQ(moment.blockAt(kRow)->name, "mesh.rows[0]");
  EXPECT_FALSE(moment.blockAt(kRow)->reachable);
}

TEST(Moment, AFrameThatOverflowsTheStackHasAllItsVariables) {
  TraceScript script;
  declareMesh(script);
  script.call("crash", trace::Crash{.exhaustedStack = 8 << 20});
  const History history = script.finish();
  EXPECT_EQ(Moment(history, before(3)).blockAt(kStack + 16)->name, "later");
}

TEST(Fields, ATypeThatContainsItselfIsOpaque) {
  TraceScript script;
  script.add(Type{.id = Endless, .kind = TypeKind::Struct, .size = 8, .members = {{"a", Endless}, {"b", Endless}}});
  const History history = script.finish();
  EXPECT_TRUE(pointerFields(history, Endless).empty());
  EXPECT_EQ(history.type(Endless).kind, TypeKind::Opaque);
}

TEST(Fields, FormatsValuesAsTheirTypes) {
  EXPECT_EQ(formatValue({.kind = TypeKind::Signed}, {0xfe, 0xff}), "-2");
  EXPECT_EQ(formatValue({.kind = TypeKind::Unsigned}, {0xfe, 0xff}), "65534");
  EXPECT_EQ(formatValue({.kind = TypeKind::Float}, {0, 0, 0, 0x3f}), "0.5");
  EXPECT_EQ(formatValue({.kind = TypeKind::Char}, {'A'}), "'A'");
}

}  // namespace
}  // namespace memlane::replay
