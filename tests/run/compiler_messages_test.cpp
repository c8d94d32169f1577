#include "core/run/build/compiler_messages.h"

#include <gmock/gmock.h>

namespace memlane::run {
namespace {

using testing::HasSubstr;

TEST(CompilerMessages, NameTheReplacementInEitherCompilersWords) {
  EXPECT_THAT(replacementsFor("a.cu(3): error: identifier \"__shfl_down\" is undefined\n"),
              HasSubstr("__shfl_down_sync("));
  EXPECT_THAT(replacementsFor("a.cpp:3:5: error: ‘cudaThreadExit’ was not declared in this scope\n"),
              HasSubstr("cudaDeviceReset"));
  EXPECT_THAT(replacementsFor("a.cu(1): error: texture is not a template\n  texture<float> t;\n"),
              HasSubstr("cudaTextureObject_t"));
}

TEST(CompilerMessages, LeaveOtherErrorsAlone) {
  EXPECT_EQ(replacementsFor("a.cu(3): error: identifier \"texture\" is undefined\n  cudaThreadExit(texture);\n"), "");
  EXPECT_EQ(replacementsFor("a.cu(3): error: identifier \"cudaLaunchKernl\" is undefined\n"), "");
}

TEST(CompilerMessages, HelpWithTheFirstOfABeginnersErrors) {
  EXPECT_THAT(helpFor("a.cu(9): error: a host function call cannot be configured\n"
                      "a.cu(12): error: a __global__ function call must be configured\n"),
              testing::AllOf(HasSubstr("put __global__"), testing::Not(HasSubstr("launch a kernel"))));
  EXPECT_THAT(helpFor("a.cu:1:10: fatal error: a.h: No such file or directory\ncompilation terminated.\n"),
              HasSubstr("-I"));
  EXPECT_EQ(helpFor("a.cu(3): error: expected a \";\"\n"), "");
}

TEST(CompilerMessages, ShowAWarningOnce) {
  const std::string warning = "a.cu(2): warning #549-D: unset\n      use(p);\n          ^\n\n";
  const std::string error = "a.cu(4): error: unknown\n      use(p);\n";
  EXPECT_EQ(withoutRepeats(warning + warning + error), warning + error);
}

TEST(CompilerMessages, GiveThePlaceOfTheFirstError) {
  const auto nvcc = firstErrorIn("a.cu(2): warning: unused\nmy (old) a.cu(31): error: expected a \";\"\n");
  ASSERT_TRUE(nvcc);
  EXPECT_EQ(nvcc->file, "my (old) a.cu");
  EXPECT_EQ(nvcc->line, 31U);
  const auto host = firstErrorIn("src/b.cpp:7:10: fatal error: x.h: No such file or directory\n");
  ASSERT_TRUE(host);
  EXPECT_EQ(host->file, "src/b.cpp");
  EXPECT_EQ(host->line, 7U);
  EXPECT_FALSE(firstErrorIn("collect2: error: ld returned 1 exit status\n"));
}

}  // namespace
}  // namespace memlane::run
