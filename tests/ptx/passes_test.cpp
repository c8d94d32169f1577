#include <gmock/gmock.h>

#include "core/ptx/access_rules.h"
#include "core/ptx/coalescing.h"
#include "core/ptx/frame_promotion.h"
#include "core/ptx/fusion.h"
#include "core/ptx/module.h"
#include "core/ptx/origins.h"
#include "core/ptx/simplify.h"

namespace memlane::ptx {
namespace {

using ::testing::ElementsAre;

/// A kernel whose registers `a` and `b` hold two parameters, and `i` the thread's index.
class Passes : public ::testing::Test {
 public:
  void parse(const std::string& code) {
    text = R"(.shared .b8 tile[64];
      .entry k(.param .u64 first, .param .u64 second) {
        .reg .b64 a, b, x, y; .reg .b32 i, j, n; .reg .f32 f, g; .reg .pred p; .local .b8 frame[8];
        ld.param.u64 a, [first]; ld.param.u64 b, [second]; mov.u32 i, %tid.x;)" +
           code + "}";
    module.emplace(text);
    function = module->body(*module->find("k"));
  }

  /// Without those of the opening.
  std::vector<std::string_view> mnemonics() {
    simplify(function);
    std::vector<std::string_view> names;
    forEachInstruction(function, [&](const Instruction& instruction) {
      if (!instruction.mnemonic->has("param") && instruction.mnemonic->text != "mov.u32") {
        names.push_back(instruction.mnemonic->text);
      }
    });
    return names;
  }

  /// Of the address `x` once `code` has run: a parameter's or variable's name, the instruction that picks it, or
  /// "none".
  std::string originAfter(const std::string& code) {
    parse(code + "st.u8 [x], 0;");
    addOrigins(function);
    simplify(function);
    const Operand* origin = function.blocks.back().code.back().find(Operand::Role::Origin);
    if (origin == nullptr) return "none";
    std::string_view name = origin->symbol != nullptr ? origin->symbol->name : "";
    forEachInstruction(function, [&](const Instruction& instruction) {
      if (!origin->isRegister() || !instruction.operands[0].writesRegister() ||
          instruction.operands[0].index != origin->index)
        return;
      name = instruction.is("ld") ? function.frame[instruction.operands[1].index].name : instruction.mnemonic->opcode;
    });
    return std::string(name);
  }

  std::string text;
  std::optional<Module> module;
  Function function;
};

TEST_F(Passes, AnOriginSurvivesOffsetsAndRounding) {
  EXPECT_EQ(originAfter("mul.wide.u32 y, i, 4; add.s64 x, y, b;"), "second");
  EXPECT_EQ(originAfter("add.s64 y, a, 15; and.b64 x, y, -16;"), "first");
  EXPECT_EQ(originAfter("and.b64 y, a, 15; add.s64 x, y, b;"), "second");
  EXPECT_EQ(originAfter("mov.u32 j, tile; add.s32 n, j, i; cvt.u64.u32 y, n; add.s64 x, a, y;"), "tile");
}

TEST_F(Passes, AnOriginThatDependsOnValuesIsWorkedOutAtRunTime) {
  EXPECT_EQ(originAfter("add.s64 x, a, b;"), "max");
  EXPECT_EQ(originAfter("setp.eq.u32 p, i, 0; selp.b64 x, a, b, p;"), "selp");
}

TEST_F(Passes, ADifferenceOfPointersLeavesNoOrigin) {
  EXPECT_EQ(originAfter("sub.s64 y, b, a; shr.s64 y, y, 2; shl.b64 y, y, 2; add.s64 x, a, y;"), "none");
  EXPECT_EQ(originAfter("xor.b64 x, a, b;"), "none");
}

TEST_F(Passes, AFrameVariableBecomesRegistersUnlessItsAddressIsKept) {
  const std::string code = "mov.u64 x, frame; add.u64 y, x, 4; st.u32 [y], i; ld.u32 j, [frame+4]; st.u32 [a], j;";
  parse(code);
  simplify(function);
  EXPECT_TRUE(promoteFrameVariables(function));
  EXPECT_THAT(mnemonics(), ElementsAre("st.u32"));

  parse(code + "st.u64 [b], x;");
  simplify(function);
  EXPECT_FALSE(promoteFrameVariables(function));
}

TEST_F(Passes, AnUnusedLoadStaysToBeChecked) {
  parse("ld.u32 j, [a]; add.s32 n, j, 1;");
  EXPECT_THAT(mnemonics(), ElementsAre("ld.u32"));
}

TEST_F(Passes, AProductIsContractedOnlyIfItIsNotKept) {
  const std::string code = "mov.b32 j, i; mul.f32 f, i, j; add.f32 g, f, i; st.f32 [a], g;";
  parse(code);
  contractFloatProducts(function);
  EXPECT_THAT(mnemonics(), ElementsAre("fma.rn.f32", "st.f32"));

  parse(code + "st.f32 [b], f;");
  contractFloatProducts(function);
  EXPECT_THAT(mnemonics(), ElementsAre("mul.f32", "add.f32", "st.f32", "st.f32"));
}

TEST_F(Passes, ALoopNeedsNoCopies) {
  parse("mov.b32 n, i; Top: mov.b32 j, n; add.s32 i, j, 1; setp.lt.s32 p, i, 9; mov.b32 n, i; @p bra Top;");
  coalesceRegisters(function);
  EXPECT_THAT(mnemonics(), ElementsAre("add.s32", "setp.lt.s32", "bra"));
}

TEST(AccessRules, HoldAtTheEdges) {
  constexpr Bounds kBlock{1000, 1024, 180, 512};
  EXPECT_TRUE(isWithin(kBlock, 2020, 4));
  EXPECT_FALSE(isWithin(kBlock, 2021, 4));
  EXPECT_FALSE(isWithin(kBlock, 999, 1));
  EXPECT_FALSE(isWithin({1000, 2}, 1000, 4));
  EXPECT_FALSE(isInPadding(kBlock, 1000 + 512 + 179));
  EXPECT_TRUE(isInPadding(kBlock, 1000 + 512 + 180));
  EXPECT_TRUE(surelyStrayed(1000, kBlock, {2024, 8}));
  EXPECT_FALSE(surelyStrayed(1000, kBlock, {992, 8}));
  EXPECT_FALSE(surelyStrayed(2020, kBlock, {2024, 8}));
}

}  // namespace
}  // namespace memlane::ptx
