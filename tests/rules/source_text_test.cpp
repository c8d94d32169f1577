#include "core/rules/evidence/source_text.h"

#include <gmock/gmock.h>

#include <random>

namespace memlane::rules {
namespace {

const trace::Source kSource{1, "main.cu", R"cuda(#define BYTES (n * sizeof(float))
void helper(size_t size) { int n = 1; use(size); }
int main() {
  float *a, *b = nullptr;  // cudaMemcpy(not, this)
  size_t size = n * 4;
  CHECK(cudaMemcpy((void*)&a, f(b, ")"), /* why */ size,
                   cudaMemcpyHostToDevice));
  if (ready) cudaFree(b);  // memlane: ignore leak, invalid-free
  add<float><<<dim3(1, 2), 32>>>(a,
                                 b + 1);
  cudaFree(a); cudaFree(b);
})cuda"};

TEST(SourceText, SplitsACallInsideACheckMacroFromEitherOfItsLines) {
  const Code code(kSource);
  for (const std::uint32_t line : {6, 7}) {
    const CallText call = code.call(line, "cudaMemcpy");
    ASSERT_EQ(call.arguments.size(), 4U);
    EXPECT_EQ(call.argument(0).bare().text, "&a");
    EXPECT_EQ(call.argument(1).text, "f(b, \")\")");
    EXPECT_EQ(call.argument(2).text, "size");
    EXPECT_FALSE(call.discarded);
  }
}

TEST(SourceText, FindsNothingInDoubt) {
  const Code code(kSource);
  EXPECT_TRUE(code.call(4, "cudaMemcpy").whole.empty());
  EXPECT_TRUE(code.call(11, "cudaFree").whole.empty());
  EXPECT_TRUE(code.call(8, "cudaFree").discarded);
}

TEST(SourceText, SplitsALaunch) {
  const CallText launch = Code(kSource).launch(10);
  EXPECT_EQ(launch.callee.text, "add<float>");
  EXPECT_EQ(launch.configuration.at(0).text, "dim3(1, 2)");
  EXPECT_EQ(launch.argument(1).text, "b + 1");
}

TEST(SourceText, LooksForDefinitionsInTheFunctionAndThenOutside) {
  const Code code(kSource);
  EXPECT_EQ(code.definitionOf("size", 6).text, "n * 4");
  EXPECT_EQ(code.definitionOf("BYTES", 6).firstSizeof().second.text, "float");
  EXPECT_TRUE(code.definitionOf("size", 2).empty());
  EXPECT_TRUE(code.definitionOf("n", 6).empty());
  EXPECT_TRUE(code.maySet("b", 6));
}

TEST(SourceText, AFixChangesOnlyItsArguments) {
  const CallText call = Code(kSource).call(8, "cudaFree");
  const auto fix = call.rewritten({{call.argument(0), "a"}, {call.callee, "cudaFreeHost"}});
  EXPECT_EQ(fix->preview, "cudaFreeHost(a);");
  EXPECT_THAT(fix->appliedTo(kSource), ::testing::HasSubstr("if (ready) cudaFreeHost(a);  //"));
  EXPECT_FALSE(call.rewritten({{call.argument(3), "x"}}));
}

TEST(SourceText, HonoursIgnoreCommentsByRule) {
  const Code code(kSource);
  EXPECT_TRUE(code.ignores(8, "invalid-free"));
  EXPECT_FALSE(code.ignores(8, "api-error"));
  EXPECT_FALSE(code.ignores(9, "leak"));
}

TEST(SourceText, StaysWithinAnyText) {
  std::mt19937 random(11);
  const std::vector<std::string> pieces = {"f",  "(", ")", "{",   "}",   "\"", "'", "\\",     "/*",       "*/", "//",
                                           "\n", ",", ";", "<<<", ">>>", "=",  " ", "sizeof", "#define ", "*"};
  for (int round = 0; round < 3000; ++round) {
    trace::Source source{1};
    for (int piece = 0; piece < 14; ++piece) source.text += pieces[random() % pieces.size()];
    const Code code(source);
    for (const Snippet found :
         {code.call(1, "f").argument(0).bare(), code.launch(1).whole, code.definitionOf("f", 1).firstSizeof().first}) {
      ASSERT_EQ(found.text, std::string_view(source.text).substr(found.offset, found.text.size())) << source.text;
    }
  }
}

}  // namespace
}  // namespace memlane::rules
