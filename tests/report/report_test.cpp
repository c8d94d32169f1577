#include "core/report/report.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/rules/diagnose.h"
#include "core/trace/format.h"
#include "tests/support/trace_script.h"

namespace memlane::report {
namespace {

using memlane::testing::TraceScript;
using rules::Severity;
using ::testing::HasSubstr;
using ::testing::Not;

replay::History historyEnding(const std::optional<trace::Ending>& ending) {
  TraceScript script;
  script.add(trace::Source{1, "my prüfung.cu",
                           "int main() {\r\n  /* é */ cudaFree(&p); // \x1b[2J \xc2\xc2\x9b\x9b \xff\r\n}\r\n"});
  script.allocate({0x1000, 8});
  if (ending) script.add(*ending);
  return script.finish();
}

rules::Diagnosis oneFinding(Severity severity) {
  rules::Finding finding{
      .rule = "address-of-pointer", .severity = severity, .location = {1, 2}, .message = "&p is wrong \xff"};
  finding.notes = {{{1, 1}, "p is declared here"}};
  finding.help = "pass p";
  finding.fix = rules::Fix{{{1, 34, 1, ""}}, "cudaFree(p);"};
  return {{finding}};
}

TEST(Report, ExitStatusTellsTheFourOutcomesApart) {
  const trace::Ending clean{.exit = 0};
  EXPECT_EQ(exitStatus(historyEnding(clean), {}), 0);
  EXPECT_EQ(exitStatus(historyEnding(clean), oneFinding(Severity::Warning)), 0);
  EXPECT_EQ(exitStatus(historyEnding(clean), oneFinding(Severity::Warning), Severity::Warning), 1);
  EXPECT_EQ(exitStatus(historyEnding(trace::Ending{.signal = 11}), oneFinding(Severity::Error)), 1);
  EXPECT_EQ(exitStatus(historyEnding(trace::Ending{.outcome = trace::Outcome::Unsupported}), {}), 2);
  EXPECT_EQ(exitStatus(historyEnding(trace::Ending{.exit = 5}), {}), 3);
  EXPECT_EQ(exitStatus(historyEnding(std::nullopt), {}), 3);
}

TEST(Report, TerminalTextIsCompilerStyleAndCannotDriveTheTerminal) {
  const std::string text = terminalText(historyEnding(std::nullopt), oneFinding(Severity::Error), false);
  EXPECT_THAT(text, HasSubstr("my prüfung.cu:2: error: &p is wrong"));
  EXPECT_THAT(text, HasSubstr("    2 |   /* é */ cudaFree(&p);"));
  EXPECT_THAT(text, HasSubstr("1 error so far on the emulated device. The trace was cut short"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text, Not(HasSubstr("\x9b")));
  EXPECT_THAT(text, Not(HasSubstr("\r")));
}

TEST(Report, ATraceOfEachReleasedFormatStillGivesItsFinding) {
  for (std::uint32_t version = 1; version <= trace::kFormatVersion; ++version) {
    const auto history = replay::History::open(RELEASED_TRACES "/version-" + std::to_string(version) + ".mlane");
    const std::string text = terminalText(history, rules::diagnose(history), false);
    EXPECT_THAT(text, HasSubstr("bug.cu:30: error: modes is a table of 3 row pointers"));
    EXPECT_THAT(text, HasSubstr("modes[0] now holds the double"));
  }
}

TEST(Report, JsonHasTheFixedFields) {
  const auto report =
      nlohmann::json::parse(json(historyEnding(trace::Ending{.signal = 11}), oneFinding(Severity::Error)));
  EXPECT_EQ(report["device"], "emulated");
  EXPECT_EQ(report["outcome"], "ran");
  EXPECT_EQ(report["program"], nlohmann::json::parse(R"({"exit": null, "signal": 11})"));
  EXPECT_EQ(report["findings"][0]["notes"][0]["line"], 1);
  EXPECT_EQ(report["findings"][0]["fix"]["edits"][0]["column"], 20);
}

TEST(Report, SarifEscapesPathsAndCountsColumnsInCharacters) {
  const auto log = nlohmann::json::parse(sarif(historyEnding(trace::Ending{.exit = 0}), oneFinding(Severity::Warning)));
  const auto& result = log["runs"][0]["results"][0];
  EXPECT_EQ(result["level"], "warning");
  EXPECT_EQ(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20pr%C3%BCfung.cu");
  EXPECT_EQ(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["deletedRegion"],
            nlohmann::json::parse(R"({"startLine": 2, "startColumn": 20, "endLine": 2, "endColumn": 21})"));
}

/// What SARIF 2.1.0's schema asks of the objects that memlane writes, by the property that holds them.
struct Shape {
  std::set<std::string> required;
  std::set<std::string> optional;
};
const Shape kMessage{{"text"}};
const Shape kLocation{{"physicalLocation"}, {"id", "message"}};
const Shape kRegion{{"startLine"}, {"startColumn", "endLine", "endColumn"}};
const std::map<std::string, Shape> kSarifShapes{
    {"", {{"version", "runs"}, {"$schema"}}},
    {"runs", {{"tool"}, {"invocations", "columnKind", "results", "properties"}}},
    {"tool", {{"driver"}}},
    {"driver", {{"name"}, {"version", "rules"}}},
    {"rules", {{"id"}, {"shortDescription"}}},
    {"invocations", {{"executionSuccessful"}, {"toolExecutionNotifications"}}},
    {"toolExecutionNotifications", {{"message"}, {"level"}}},
    {"results", {{"message"}, {"ruleId", "level", "locations", "relatedLocations", "occurrenceCount", "fixes"}}},
    {"physicalLocation", {{"artifactLocation"}, {"region"}}},
    {"artifactLocation", {{"uri"}}},
    {"fixes", {{"artifactChanges"}, {"description"}}},
    {"artifactChanges", {{"artifactLocation", "replacements"}}},
    {"replacements", {{"deletedRegion"}, {"insertedContent"}}},
    {"locations", kLocation},
    {"relatedLocations", kLocation},
    {"region", kRegion},
    {"deletedRegion", kRegion},
    {"message", kMessage},
    {"description", kMessage},
    {"shortDescription", kMessage},
    {"insertedContent", kMessage},
};

void expectSarif(const std::string& name, const nlohmann::json& value) {
  SCOPED_TRACE(name);
  if (name == "properties") return;
  if (!kSarifShapes.contains(name)) {
    const bool countsFromOne = name.ends_with("Line") || name.ends_with("Column") || name == "occurrenceCount";
    EXPECT_TRUE(countsFromOne ? value.is_number_integer() && value >= 1 : value.is_primitive() && !value.is_null());
    if (name == "level") {
      EXPECT_THAT(value, ::testing::AnyOf("note", "warning", "error"));
    }
    return;
  }
  const Shape& shape = kSarifShapes.at(name);
  ASSERT_EQ(value.is_array(), name.ends_with('s'));
  for (const nlohmann::json& object : value.is_array() ? value : nlohmann::json::array({value})) {
    for (const std::string& key : shape.required) EXPECT_TRUE(object.contains(key) && !object[key].empty()) << key;
    for (const auto& [key, inner] : object.items()) {
      EXPECT_TRUE(shape.required.contains(key) || shape.optional.contains(key)) << key;
      expectSarif(key, inner);
    }
  }
}

TEST(Report, SarifKeepsToItsSchema) {
  const auto released = replay::History::open(RELEASED_TRACES "/version-1.mlane");
  rules::Diagnosis placeless = oneFinding(Severity::Note);
  placeless.findings.front().location = {};
  for (const std::string& log : {sarif(released, rules::diagnose(released)), sarif(historyEnding(std::nullopt), {}),
                                 sarif(historyEnding(trace::Ending{.exit = 0}), placeless)}) {
    expectSarif("", nlohmann::json::parse(log));
  }
}

}  // namespace
}  // namespace memlane::report
