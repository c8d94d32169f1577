#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/run/workspace.h"

namespace memlane::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

/// Commands, and the file that each writes.
const auto kWriters = std::to_array<std::pair<std::string, std::string>>({
    {"run --device emulated program.cu -o", "run.mlane"},
    {"lab --rows 2 --columns 2 -o", "lab.mlane"},
    {"lab --rows 2 --columns 2 --save", "lab.cu"},
    {"eigen --device emulated matrix.csv --vectors", "vectors.npy"},
    {"report " RELEASED_TRACE " --json", "report.json"},
    {"report " RELEASED_TRACE " --sarif", "report.sarif"},
    {"export " RELEASED_TRACE " -o", "figure.png"},
    {"open program.cu --screenshot", "window.png"},
    {"lessons record program.cu -o", "lesson.mlesson"},
});

class FullDisk : public ::testing::Test {
 protected:
  FullDisk() {
    workspace.write("program.cu",
                    "//: Title: A\nint main() {\n  void* p;\n  //: Say: B\n  cudaMalloc(&p, 4);\n  cudaFree(p);\n}\n");
    workspace.write("matrix.csv", "1\n");
  }

  [[nodiscard]] std::string shell(const std::string& script) const {
    return workspace.shell(
        "export QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD XDG_RUNTIME_DIR=$PWD/..; " + script);
  }

  run::Workspace workspace;
};

auto reportsIt() { return AllOf(HasSubstr("No space left on device"), EndsWith("status 2\n")); }

TEST_F(FullDisk, IsReportedByEveryCommandThatWrites) {
  for (const auto& [command, file] : kWriters) {
    std::filesystem::create_symlink("/dev/full", workspace.path() / file);
    EXPECT_THAT(shell(fmt::format("memlane {} {}", command, file)), reportsIt()) << command;
  }
  for (const std::string command : {"report --steps " RELEASED_TRACE, "diagonal matrix.csv", "explain", "--help"}) {
    EXPECT_THAT(shell("memlane " + command + " >/dev/full"), reportsIt()) << command;
  }
}

TEST_F(FullDisk, DamagesNoEarlierFileAndLeavesNoOther) {
  const std::string onSmallDisk = "mkdir -p disk; unshare -rm bash -c 'mount -t tmpfs -o size=4k none disk && ";
  if (!shell(onSmallDisk + "true'").ends_with("status 0\n")) GTEST_SKIP() << "a small disk needs user namespaces";
  for (const auto& [command, file] : kWriters) {
    const std::string script =
        fmt::format("echo earlier >disk/{1}; memlane {0} disk/{1}; status=$?; ls -A disk; cat disk/*; exit $status'",
                    command, file);
    EXPECT_THAT(shell(onSmallDisk + script), AllOf(reportsIt(), EndsWith("\n" + file + "\nearlier\nstatus 2\n")))
        << command;
    EXPECT_THAT(shell("ls -A tmp"), "status 0\n") << command;
  }
}

TEST_F(FullDisk, ForTemporaryFilesIsReportedToo) {
  const std::string onSmallDisk = "unshare -rm bash -c 'mount -t tmpfs -o size=4k none tmp && echo >tmp/filler && ";
  if (!shell(onSmallDisk + "true'").ends_with("status 0\n")) GTEST_SKIP() << "a small disk needs user namespaces";
  for (const std::string command : {"run --device emulated program.cu", "diagonal matrix.csv"}) {
    workspace.forgetBuilds();
    EXPECT_THAT(shell(fmt::format("{} memlane {}'", onSmallDisk, command)), reportsIt()) << command;
  }
}

TEST(Trace, IsReadableByItsOwnerAloneWhateverTheUmask) {
  const run::Workspace workspace;
  workspace.write("program.cu", "int main() { cudaFree(nullptr); }");
  EXPECT_THAT(workspace.shell("umask 0; touch old.mlane; memlane run --device emulated program.cu -o old.mlane; "
                              "memlane lab --rows 2 --columns 2 -o new.mlane; stat -c %a old.mlane new.mlane"),
              EndsWith("\n600\n600\nstatus 0\n"));
}

}  // namespace
}  // namespace memlane::testing
