#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "core/run/build/command.h"
#include "tests/run/workspace.h"

namespace memlane::run {
namespace {

using testing::HasSubstr;

/// The command line, installed and then moved.
class Installed : public testing::Test {
 public:
  void SetUp() override {
    const CommandResult result = runCommand(
        {{MEMLANE_CMAKE, "--install", MEMLANE_BUILD, "--component", "cli", "--prefix", workspace.path() / "first"}});
    ASSERT_TRUE(result.succeeded) << result.output;
    rename(workspace.path() / "first", workspace.path() / "my tools, é");
  }

  [[nodiscard]] std::string shell(const std::string& script) const {
    const std::string path = (workspace.path() / "my tools, é/bin").string() + ":" + environmentVariable("PATH");
    return runCommand({{"bash", "-c", script}, workspace.path(), {{"PATH", path}}}).output;
  }

  Workspace workspace;
};

TEST_F(Installed, FindsItsPartsWhereverItIs) {
  workspace.write("twice.cu", "int main() { int* p; cudaMalloc(&p, 4); cudaFree(p); cudaFree(p); }\n");
  EXPECT_THAT(shell("memlane run --device emulated --build 'nvcc twice.cu' a.out"), HasSubstr("[invalid-free]"));
  EXPECT_EQ(shell("memlane lab --rows 2 --columns 3 --device emulated >/dev/null 2>&1; echo $?"), "0\n");
  EXPECT_EQ(shell("ldd my*/bin/* my*/lib/memlane/*.so | grep -E 'not found|Qt|libcu'"), "");
}

TEST_F(Installed, SaysWhereTheWindowIs) {
  EXPECT_THAT(shell("memlane export lesson:deep-copy -o copy.png"), HasSubstr("come with the package memlane"));
}

TEST_F(Installed, RefusesARecorderFromAnotherBuild) {
  EXPECT_THAT(shell("sed -i 's/memlane records ./memlane records !/' my*/lib/memlane/libmemlane-record.so\n"
                    "memlane lab --rows 2 --columns 3 --device emulated"),
              HasSubstr("comes from another build"));
}

TEST_F(Installed, PassesOverACompilerThatIsTooOld) {
  workspace.write("old/bin/nvcc", "#!/bin/sh\nexit 1\n");
  workspace.write("old/include/cuda_runtime_api.h", "#define CUDART_VERSION  11080\n");
  EXPECT_THAT(shell("chmod +x old/bin/nvcc; PATH=$PWD/old/bin:$PATH memlane doctor"), HasSubstr("built and ran"));
}

TEST_F(Installed, CompletesCommandsOptionsAndTheirValues) {
  const auto complete = [&](const std::string& line) {
    return shell("source my*/share/bash-completion/completions/memlane; COMP_WORDS=(" + line +
                 R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                 _memlane memlane "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}")");
  };
  EXPECT_EQ(complete("memlane r"), "run report");
  EXPECT_EQ(complete("memlane run --de"), "--device --device-memory");
  EXPECT_EQ(complete("memlane run --device ''"), "auto emulated gpu");
  EXPECT_EQ(complete("memlane report --ignore copy-"), "copy-direction copy-overrun");
  EXPECT_EQ(complete("memlane run prog"), "");
}

TEST_F(Installed, TheManualPageNamesEveryCommandAndTheOptionsOfRun) {
  const std::string page = boost::replace_all_copy(workspace.read("my tools, é/share/man/man1/memlane.1"), "\\-", "-");
  const Words names =
      splitQuoted(shell("memlane --help | sed -n '/^Subcommands/,/^$/p' | grep -o '^  [a-z]*'; memlane run --help | "
                        "grep -o '^  --[a-z-]*'"));
  EXPECT_GT(names.size(), 15U);
  for (const std::string& name : names) EXPECT_THAT(page, HasSubstr(name));
}

}  // namespace
}  // namespace memlane::run
