// Each folder here holds a program with one mistake, its correct twin, and expect.json: the acceptable rules, lines and
// names (model-labelled), and what the twin printed on an H100. MEMLANE_CASES names another folder of such folders.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/rules/evidence/scanning.h"
#include "core/trace/codec.h"
#include "core/trace/reader.h"
#include "tests/support/diagnosed_run.h"

namespace memlane {
namespace {

using namespace memlane::testing;
using ::testing::Contains;

std::vector<std::string> caseFolders() {
  const char* other = std::getenv("MEMLANE_CASES");
  std::vector<std::string> folders;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(other != nullptr ? other : CASES)) {
    if (entry.path().filename() == "expect.json") folders.push_back(absolute(entry.path().parent_path()));
  }
  return folders;
}

class Case : public ::testing::TestWithParam<std::string> {
 protected:
  void checkRight(const DiagnosedRun& run) const {
    EXPECT_TRUE(run.mistakes.empty()) << run.report();
    EXPECT_EQ(run.status(), 0) << run.report();
    EXPECT_EQ(run.history.output(), expected_["stdout"].get<std::string>());
  }

  void checkWrong(const DiagnosedRun& run) const {
    SCOPED_TRACE(run.report());
    ASSERT_EQ(run.mistakes.size(), 1U);
    const rules::Finding& finding = run.mistakes.front();
    EXPECT_THAT(expected_["rule"].get<std::vector<std::string>>(), Contains(finding.rule));
    EXPECT_THAT(expected_["lines"].get<std::vector<std::uint32_t>>(), Contains(finding.location.line));
    const auto isNamed = [&](const std::string& name) { return !rules::occurrencesOf(wordsOf(finding), name).empty(); };
    EXPECT_TRUE(std::ranges::any_of(expected_["names"].get<std::vector<std::string>>(), isNamed));
    EXPECT_FALSE(finding.help.empty());
  }

  void check(run::DeviceChoice device, const std::filesystem::path& traces) const {
    const std::string name = folder_.filename();
    checkRight(DiagnosedRun(folder_, "fixed.cu", traces / (name + ".fixed.mlane"), {}, device));
    if (!exists(folder_ / "bug.cu")) return;
    const DiagnosedRun wrong(folder_, "bug.cu", traces / (name + ".bug.mlane"), {}, device);
    checkWrong(wrong);
    if (wrong.mistakes.empty() || !wrong.mistakes.front().fix) return;
    const ScratchFolder scratch;
    scratch.write("mended.cu", wrong.mistakes.front().fix->appliedTo(wrong.history.sources().front()));
    checkRight(DiagnosedRun(scratch.path(), "mended.cu", scratch / "mended.mlane", {}, device));
  }

 private:
  std::filesystem::path folder_ = GetParam();
  nlohmann::json expected_ = nlohmann::json::parse(contentsOf(folder_ / "expect.json"));
};

TEST_P(Case, OnTheEmulatedDevice) { check(run::DeviceChoice::Emulated, TRACES); }

TEST_P(Case, OnAGpu) {
  if (run::chooseDevice(run::DeviceChoice::Auto) != trace::DeviceKind::Gpu) GTEST_SKIP() << "there is no GPU";
  check(run::DeviceChoice::Gpu, ScratchFolder().path());
}

/// Every record and chunk of a trace, expanded.
std::string plainContents(const std::filesystem::path& path) {
  trace::Reader reader(path);
  trace::Bytes bytes;
  reader.readRecords([&](trace::Record&& record) {
    trace::Encoder(bytes).put(record);
    if (const auto* snapshot = std::get_if<trace::Snapshot>(&record))
      trace::Encoder(bytes).put(reader.chunk(snapshot->chunk));
  });
  return {bytes.begin(), bytes.end()};
}

TEST(Privacy, ACopyThatRunsOverTheEnvironmentLeavesNoneOfItInTheTrace) {
  const std::string secret = "plum-7c41-never-in-a-trace";
  ::setenv("MEMLANE_TEST_SECRET", secret.c_str(), 1);
  const ScratchFolder scratch;
  const DiagnosedRun run(CASES "/residue-weights", "bug.cu", scratch / "run.mlane");
  const std::string contents = plainContents(scratch / "run.mlane");
  EXPECT_NE(contents.find("ABCDEFGHIJKLMNOPQRSTABCD"), std::string::npos) << "the program's own bytes are there";
  EXPECT_EQ(contents.find(secret.substr(0, 9)), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Cases, Case, ::testing::ValuesIn(caseFolders()),
                         [](const auto& info) { return testName(std::filesystem::path(info.param).filename()); });

}  // namespace
}  // namespace memlane
