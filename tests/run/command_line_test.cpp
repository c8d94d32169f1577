#include <gmock/gmock.h>

#include "core/symbols/file_text.h"
#include "tests/run/workspace.h"

namespace memlane::run {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kProgram = R"(#include <cstdio>
#include <cstdlib>
int main(int count, char** words) {
  const char mode = count > 1 ? words[1][0] : 0;
  char bytes[8] = {};
  char* block;
  cudaMalloc(&block, 4);
  size_t unused, total;
  cudaMemGetInfo(&unused, &total);
  if (mode == 'm') printf("%zu\n", total);
  if (mode == 'o') cudaMemcpy(block, bytes, 8, cudaMemcpyHostToDevice);
  if (mode == 'i') cudaMemcpy(block, bytes, 8, cudaMemcpyHostToDevice);  // memlane: ignore copy-overrun
  if (mode == 'w') cudaMalloc(&block, 4);
  while (mode == 'e') continue;
  cudaFree(block);
  return mode == 'f';
}
)";

class CommandLine : public testing::Test {
 public:
  CommandLine() { workspace.write("program.cu", kProgram); }

  [[nodiscard]] std::string shell(const std::string& script) const { return workspace.shell(script); }

  Workspace workspace;
};

auto exitsWith(int status) { return EndsWith("status " + std::to_string(status) + "\n"); }
auto isRefused(const std::string& words) { return AllOf(HasSubstr(words), exitsWith(2)); }

TEST_F(CommandLine, ExitStatusSaysWhatWasFound) {
  EXPECT_THAT(shell("memlane run program.cu"), exitsWith(0));
  EXPECT_THAT(shell("memlane run program.cu -- overrun"),
              AllOf(HasSubstr("program.cu:11"), Not(HasSubstr("\033")), exitsWith(1)));
  EXPECT_THAT(shell("memlane run program.cu -- fail"), exitsWith(3));
  EXPECT_THAT(shell("memlane run --timeout 0.2 program.cu -- endless"), exitsWith(3));
  EXPECT_THAT(shell("memlane run program.cu -- warn"), exitsWith(0));
  EXPECT_THAT(shell("memlane run program.cu --fail-on warning -- warn"), exitsWith(1));
  EXPECT_THAT(shell("memlane run --ignore copy-overrun program.cu -- overrun"), exitsWith(0));
  EXPECT_THAT(shell("memlane run program.cu -- inline"), exitsWith(0));
  EXPECT_THAT(shell("memlane run --no-inline-ignores program.cu -- inline"), exitsWith(1));
  EXPECT_EQ(shell("memlane run --device-memory 64M program.cu -- memory 2>/dev/null"), "67108864\nstatus 0\n");
  EXPECT_EQ(shell("ls -A . tmp"), ".:\nprogram.cu\ntmp\n\ntmp:\nstatus 0\n");
}

TEST_F(CommandLine, AKeptTraceGivesTheSameReportWithoutItsSource) {
  EXPECT_THAT(shell("memlane run -o kept.mlane --json first.json program.cu -- overrun"), exitsWith(1));
  EXPECT_THAT(shell("rm program.cu; memlane report kept.mlane --json second.json --sarif out.sarif"), exitsWith(1));
  EXPECT_THAT(workspace.read("first.json"), HasSubstr("copy-overrun"));
  EXPECT_EQ(workspace.read("first.json"), workspace.read("second.json"));
  EXPECT_THAT(workspace.read("out.sarif"), HasSubstr("2.1.0"));
  EXPECT_THAT(shell("memlane report --steps kept.mlane 2>/dev/null"), HasSubstr("cudaMemcpy"));
  EXPECT_THAT(shell("memlane report kept.mlane --json kept.mlane"), isRefused("would destroy"));
}

TEST_F(CommandLine, ToldToEndDuringABuildItOpensNoWindowAndLeavesNothing) {
  workspace.write("Makefile", "app:\n\ttouch started; sleep 60\n");
  EXPECT_THAT(shell("QT_QPA_PLATFORM=offscreen memlane run --open --build make app &\n"
                    "until [ -e started ]; do sleep 0.05; done; kill $!; wait $!"),
              exitsWith(3));
  EXPECT_TRUE(is_empty(workspace.path() / "tmp"));
}

TEST_F(CommandLine, AFailedBuildStillWritesJson) {
  workspace.write("broken.cpp", "int main() { return missing; }\n");
  EXPECT_THAT(shell("memlane run --json out.json broken.cpp"), isRefused("broken.cpp:1:21: error"));
  EXPECT_THAT(workspace.read("out.json"), HasSubstr("build-failed"));
}

TEST_F(CommandLine, WrongUseNamesItsCause) {
  EXPECT_THAT(shell("memlane run"), isRefused("name the sources"));
  EXPECT_THAT(shell("memlane run missing.cu"), isRefused("cannot read missing.cu"));
  EXPECT_THAT(shell("memlane run program.cu tmp/../Makefile"), isRefused("Makefile"));
  EXPECT_THAT(shell("memlane run /bin/true input.txt"), isRefused("after --"));
  EXPECT_THAT(shell("memlane run --ignore overrun program.cu"), isRefused("no rule called overrun"));
  EXPECT_THAT(shell("memlane run --device gpu program.cu"), isRefused("no GPU"));
  EXPECT_THAT(shell("memlane run --device emulated /bin/true"), isRefused("ready-made"));
  EXPECT_THAT(shell("memlane run --jsno out.json program.cu"), isRefused("--jsno"));
  EXPECT_THAT(shell("memlane run -o program.cu"), exitsWith(2));
  EXPECT_THAT(shell("memlane run program.cu -o program.cu"), isRefused("named like a source"));
  EXPECT_EQ(workspace.read("program.cu"), kProgram);
  EXPECT_THAT(shell("memlane report program.cu"), exitsWith(2));
  EXPECT_THAT(shell("memlane program.cu"), isRefused("memlane run program.cu"));
  EXPECT_THAT(shell("memlane run program.cu 100"), isRefused("after --"));
}

TEST_F(CommandLine, ExplainsItselfAndTheMachine) {
  EXPECT_THAT(shell("memlane --version"), AllOf(HasSubstr("memlane 0."), exitsWith(0)));
  EXPECT_THAT(shell("memlane run --help"), AllOf(HasSubstr("Examples:"), exitsWith(0)));
  EXPECT_THAT(shell("memlane explain pitch-mismatch"), AllOf(HasSubstr("pitch"), exitsWith(0)));
  EXPECT_THAT(shell("memlane doctor"), AllOf(HasSubstr("built and ran a program"), exitsWith(0)));
}

TEST_F(CommandLine, TheManualsGradingRecipeGivesItsTable) {
  const std::string manual = symbols::fileText(MEMLANE_MANUAL).value_or("");
  const auto blockAfter = [&](const std::string& fence) {
    const std::size_t start = manual.find(fence, manual.find("## Grading")) + fence.size();
    return manual.substr(start, manual.find("```", start) - start);
  };
  workspace.write("submissions/ada.cu", kProgram);
  workspace.write("submissions/ben, late.cu", "int main() { int* p; cudaMalloc(&p, 4); cudaFree(p); cudaFree(p); }\n");
  workspace.write("submissions/cy.cu", "int main() { oops }\n");
  EXPECT_EQ(shell(blockAfter("```sh\n")), "status 0\n");
  EXPECT_EQ(workspace.read("results.csv"), blockAfter("```csv\n"));
}

}  // namespace
}  // namespace memlane::run
