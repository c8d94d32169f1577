#include "core/run/build/flags.h"

#include <gmock/gmock.h>

#include <random>

#include "core/run/project/recipe.h"
#include "tests/run/workspace.h"

namespace memlane::run {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Flags nvcc(std::string_view line) { return parseFlags(splitQuoted(line), Dialect::Nvcc); }

TEST(Words, AnyWordsSurviveAResponseFile) {
  std::mt19937 random(1);
  constexpr std::string_view kLetters = "ab \t\n'\"\\$,\xc3\xa9";
  for (int round = 0; round < 500; ++round) {
    Words words(random() % 5);
    for (std::string& word : words) {
      for (auto length = random() % 6; length > 0; --length) word += kLetters[random() % kLetters.size()];
    }
    ASSERT_EQ(splitQuoted(joinQuoted(words)), words);
  }
}

TEST(Words, DependencyFilesAreUnescaped) {
  EXPECT_THAT(prerequisites("u.o: /b.h \\\n /a\\ $$x\\#.h\nu.o: /b.h /c'.h\n"),
              ElementsAre("/a $x#.h", "/b.h", "/c'.h"));
}

TEST(Flags, ValuesAreJoinedSeparateOrAfterEquals) {
  const Flags flags = nvcc("-Ia -I b --include-path=c,d -lm,z -L lib -std c++17 --optimize 2 -o app x.cu -DN=3 -UM");
  EXPECT_THAT(flags.includeFolders, ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(flags.libraries, ElementsAre("m", "z"));
  EXPECT_THAT(flags.libraryFolders, ElementsAre("lib"));
  EXPECT_THAT(flags.inputs, ElementsAre("x.cu"));
  EXPECT_EQ(flags.standard, "c++17");
  EXPECT_EQ(flags.optimisation, "2");
  EXPECT_EQ(flags.output, "app");
  EXPECT_EQ(flags.macros, "#undef N\n#define N 3\n#undef M\n");
  EXPECT_THROW(nvcc("x.cu -I"), RequestError);
}

TEST(Flags, LongerNamesAreNotTakenForJoinedValues) {
  const Flags flags =
      nvcc("-lineinfo -lib -odir out -gencode arch=compute_90,code=sm_90 -arch=sm_86 -maxrregcount 32 -m64 -ldl");
  EXPECT_THAT(flags.libraries, ElementsAre("dl"));
  EXPECT_EQ(flags.output, "");
  EXPECT_EQ(flags.architecture, 86);
  EXPECT_THAT(flags.forNvcc, ElementsAre("-maxrregcount", "32", "-m64"));
  EXPECT_THAT(flags.inputs, IsEmpty());
}

TEST(Flags, HostFlagsAreReadThroughXcompiler) {
  const Flags flags = nvcc("-Xcompiler '-fopenmp -O3,-Werror' -Xcompiler=-Iinc -Xlinker -rpath,/x -dc");
  EXPECT_THAT(flags.forHost, ElementsAre("-fopenmp"));
  EXPECT_THAT(flags.includeFolders, ElementsAre("inc"));
  EXPECT_THAT(flags.forLinker, ElementsAre("-Xlinker", "-rpath", "-Xlinker", "/x"));
  EXPECT_EQ(flags.optimisation, "3");
  EXPECT_TRUE(flags.relocatable);
  EXPECT_EQ(flags.goal, Flags::Goal::Objects);
}

TEST(Flags, LinkerFlagsKeepTheirSpacesAndNeverStrip) {
  EXPECT_THAT(parseFlags({"-Wl,-rpath,/Ada's work,-s"}, Dialect::Host).forLinker,
              ElementsAre("-Xlinker", "-rpath", "-Xlinker", "/Ada's work"));
}

TEST(Flags, ResponseFilesAreExpanded) {
  const Workspace workspace;
  workspace.write("a.rsp", "-I\"my folder\" -DX\n");
  EXPECT_THAT(expandResponseFiles({"--options-file", "a.rsp", "@a.rsp", "@missing"}, workspace.path()),
              ElementsAre("-Imy folder", "-DX", "-Imy folder", "-DX", "@missing"));
}

TEST(Flags, OnlyRetiredArchitecturesAreLeftOut) {
  const Words arguments =
      splitQuoted("--gpu-architecture compute_61 -gencode arch=compute_80,code=sm_80 -arch=native -DV_1 a_2.cu");
  EXPECT_THAT(withoutArchitecturesBelow(75, arguments),
              ElementsAre("-gencode", "arch=compute_80,code=sm_80", "-arch=native", "-DV_1", "a_2.cu"));
}

TEST(Recipes, ToolsAreKnownByAnyOfTheirNames) {
  EXPECT_EQ(toolAt("/usr/bin/x86_64-linux-gnu-g++-12"), Tool::CppCompiler);
  EXPECT_EQ(toolAt("/opt/bin/x86_64-conda-linux-gnu-cc"), Tool::CCompiler);
  EXPECT_EQ(toolAt("/usr/local/cuda-13.0/bin/nvcc"), Tool::Nvcc);
  EXPECT_EQ(toolAt("/usr/bin/ar"), Tool::Archiver);
  EXPECT_EQ(toolAt("/usr/bin/tar"), Tool::None);
}

}  // namespace
}  // namespace memlane::run
