// The limits of docs/limits.md, through the command line.
#include <gmock/gmock.h>

#include "core/trace/codec.h"
#include "tests/fuzz/trace_parts.h"
#include "tests/run/workspace.h"

namespace memlane::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using trace::Bytes;
using trace::FrameKind;

constexpr std::size_t kMiB = 1 << 20;

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string framed(const trace::Record& record, std::size_t count = 1) {
  return frameOf(FrameKind::Records, TraceParts{std::vector(count, record)}.encodedRecords());
}

class Limits : public ::testing::Test {
 protected:
  /// With 2 GB of memory, and too little processor time to go through anything that is past a limit.
  [[nodiscard]] std::string capped(const std::string& script) const {
    return workspace.shell("ulimit -v 2000000 -t 10; " + script);
  }
  [[nodiscard]] std::string reportOn(const std::string& frames) const {
    workspace.write("run.mlane", TraceParts{{trace::Run()}}.file() + frames);
    return capped("memlane report run.mlane");
  }

  run::Workspace workspace;
};

auto isRefused(const std::string& words) { return AllOf(HasSubstr(words), EndsWith("status 2\n")); }

TEST_F(Limits, OfEachKindOfFileHoldBeforeItIsRead) {
  const auto sized = [&](const std::string& size, const std::string& name, const std::string& command) {
    return capped("truncate -s " + size + " " + name + " && truncate -s +1 " + name + " && memlane " + command);
  };
  EXPECT_THAT(sized("2G", "a.mlane", "report a.mlane"), isRefused("a.mlane: it is past the limit of 2 GiB"));
  EXPECT_THAT(sized("2G", "a.mlane", "export a.mlane -o a.png"), isRefused("a.mlane: it is past the limit of 2 GiB"));
  EXPECT_THAT(sized("2G", "a.csv", "diagonal a.csv"), isRefused("a.csv: it is past the limit of 2 GiB"));
  EXPECT_THAT(sized("256M", "a.mlesson", "export a.mlesson -o a.png"), isRefused("past the limit of 256 MiB"));
  EXPECT_THAT(sized("1M", "a.cu", "lessons record a.cu"), isRefused("a.cu: it is past the limit of 1 MiB"));
  EXPECT_THAT(sized("64K", "a.view", "export " RELEASED_TRACE " --view a.view -o a.png"),
              isRefused("a.view: it is past the limit of 64 KiB"));
}

TEST_F(Limits, LeaveAClearMessageWhereTheMemoryRunsOutFirst) {
  EXPECT_THAT(capped("truncate -s 2G a.mlane; memlane report a.mlane"),
              isRefused("a.mlane: there is not enough memory"));
}

TEST_F(Limits, OfWhatATraceExpandsTo) {
  EXPECT_THAT(reportOn(frameOf(FrameKind::Records, Bytes((64 * kMiB) + 1))),
              isRefused("a frame expands past the limit of 64 MiB"));
  EXPECT_THAT(reportOn(frameOf(FrameKind::Chunk, Bytes(kMiB))), isRefused("a frame expands past the limit of 64 KiB"));
  const std::string output = framed(trace::Output{std::string(63 * kMiB, 'x')});
  EXPECT_THAT(reportOn(repeated(output, 33)), isRefused("it expands past the limit of 2 GiB"));
  EXPECT_THAT(reportOn(repeated(output, 30)), isRefused("MiB of memory for a file of its size"));
  EXPECT_THAT(reportOn(repeated(frameOf(FrameKind::Records, Bytes(64 * kMiB)), 30)),
              isRefused("MiB of memory for a file of its size"));
}

TEST_F(Limits, OfATracesListsAndSources) {
  // Globals, with a list of variables that are one byte each.
  Bytes variables{static_cast<std::uint8_t>(trace::Record(trace::Globals()).index()), 1};
  trace::Encoder(variables).put(Bytes(60 * kMiB));
  EXPECT_THAT(reportOn(frameOf(FrameKind::Records, variables)), isRefused("past the limit of 2097152 entries"));
  EXPECT_THAT(reportOn(framed(trace::Source(), 8192)), HasSubstr("The trace was cut short"));
  EXPECT_THAT(reportOn(framed(trace::Source(), 8193)), isRefused("past the limit of 8192 sources"));
}

TEST_F(Limits, OfAMatrix) {
  const auto solving = [&](const std::string& contents) {
    workspace.write("matrix", contents);
    return capped("memlane eigen matrix");
  };
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  EXPECT_THAT(solving(banner + "16777217 1 0\n"), isRefused("past the limit of 16777216 rows or columns"));
  EXPECT_THAT(solving(banner + "9 9 67108865\n"), isRefused("past the limit of 67108864"));
  EXPECT_THAT(solving(banner + "8193 8193 0\n"), isRefused("takes 1 to 8192 rows"));
  EXPECT_THAT(solving(repeated(repeated("0,", 8192) + "0\n", 8193)), isRefused("past the limit of 67108864"));
  EXPECT_THAT(solving(repeated(repeated("0,", kMiB), 17)), isRefused("past the limit of 16777216 columns"));
}

TEST_F(Limits, OfTheLabAndOfAFigure) {
  EXPECT_THAT(capped("memlane lab --rows 65537 --columns 1"), isRefused("at most 65536 rows"));
  EXPECT_THAT(capped("memlane lab --rows 60000 --columns 60000"), isRefused("at most 1 GiB"));
  EXPECT_THAT(capped("memlane export " RELEASED_TRACE " --size 8193x240 -o a.png"), isRefused("8193x240"));
}

}  // namespace
}  // namespace memlane::testing
