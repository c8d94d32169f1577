#include "core/ptx/module.h"

#include <gmock/gmock.h>

namespace memlane::ptx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Mnemonic, IsTakenApartWhateverTheOrder) {
  const Mnemonic& name = mnemonic("cvt.rn.f16x2.relu.f32");
  EXPECT_EQ(name.opcode, "cvt");
  EXPECT_THAT(name.modifiers, ElementsAre("rn", "relu"));
  EXPECT_TRUE(name.type(0).isHalf());
  EXPECT_EQ(name.type(1).bytes(), 4U);
  EXPECT_TRUE(mnemonic("ld.shared::cta.u8").has("shared"));
  EXPECT_FALSE(mnemonic("add.cc.u32").pure);
}

TEST(PtxModule, ReadsInitialValuesAndTheAddressesInThem) {
  const Module module(R"(
    .const .align 4 .s16 grid[2][2] = {{1, -1}, {0x10U}};
    .global .f32 real = -1.5;
    .global .u64 table[3] = {0, generic(grid)+4};
    .global .u8 packed[9] = {7, 0xFF(real), 0xFF00(real)};)");
  EXPECT_EQ(module.find("grid")->size, 8U);
  EXPECT_THAT(initialValue(*module.find("grid")).bytes, ElementsAre(1, 0, 255, 255, 16, 0));
  EXPECT_THAT(initialValue(*module.find("real")).bytes, ElementsAre(0, 0, 0xc0, 0xbf));
  EXPECT_THAT(initialValue(*module.find("table")).relocations, ElementsAre(::testing::FieldsAre(8, 8, 0, "grid", 4)));
  EXPECT_THAT(initialValue(*module.find("packed")).relocations.at(1), ::testing::FieldsAre(2, 1, 8, "real", 0));
}

TEST(PtxModule, ResolvesNamesByScopeAndLocationsByInlining) {
  Module module(R"(
    .entry k() {
      .reg .b32 %r<2>;  /* } */
      .loc 1 7 3
      { .reg .b32 %r1; mov.u32 %r1, 1; } // }
      .loc 2 40 1, function_name $L__name, inlined_at 1 7 3
      shfl.sync.up.b32 %r1|_, %r0, 1, 0, -1;
    }
    .file 1 "a \"b\" \303\251.cu"
    .file 2 "header.h", 1234, 56)");
  const Function& body = module.body(*module.find("k"));
  const std::vector<Instruction>& code = body.blocks.at(0).code;
  EXPECT_NE(code.at(0).operands[0].index, code.at(1).operands[0].index);
  EXPECT_EQ(code[1].at(0).size(), 2U);
  const Location& inner = body.locations[code[1].location];
  EXPECT_EQ(inner.file, "header.h");
  EXPECT_EQ(body.locations[inner.inlinedAt].file, "a \"b\" \303\251.cu");
  EXPECT_EQ(body.locations[inner.inlinedAt].line, 7U);
}

TEST(PtxModule, AssemblesSectionsWithTheirLabels) {
  const Module module(".section .debug_info { .b8 1, 2\n here: .b32 .debug_abbrev+3\n .b16 here\n .b8 outside }");
  EXPECT_THAT(module.section(".debug_info", [](std::string_view name) { return name.size(); }),
              ElementsAre(1, 2, 3, 0, 0, 0, 2, 0, 7));
}

TEST(PtxModule, ReadsABodyOnlyWhenAskedAndSaysWhatIsWrong) {
  Module module(".entry good() { ret; } .entry bad() { bra nowhere; }");
  EXPECT_EQ(module.body(*module.find("good")).blocks.size(), 1U);
  EXPECT_THAT([&] { module.body(*module.find("bad")); }, ThrowsMessage<ParseError>(HasSubstr("the label nowhere")));
  EXPECT_THAT([] { Module("int main() {}"); }, ThrowsMessage<ParseError>(HasSubstr("a directive at \"int main")));
  EXPECT_THAT([] { Module(".entry open() { ret;"); }, ThrowsMessage<ParseError>(HasSubstr("'}'")));
}

TEST(Module, RefusesBracesThatNestPastTheLimit) {
  const auto parse = [](std::size_t depth) {
    const std::string text = ".entry k() {" + std::string(depth, '{') + std::string(depth, '}') + "}";
    Module module(text);
    module.body(*module.find("k"));
  };
  EXPECT_NO_THROW(parse(256));
  EXPECT_THAT([&] { parse(257); }, ThrowsMessage<ParseError>(HasSubstr("at most 256 deep")));
}

}  // namespace
}  // namespace memlane::ptx
