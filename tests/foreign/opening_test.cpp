// What opening someone else's file must and must not do, through the command line.
#include <gmock/gmock.h>

#include "tests/fuzz/trace_parts.h"
#include "tests/run/workspace.h"
#include "tests/support/folder_watch.h"
#include "tests/support/scratch_folder.h"

namespace memlane::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class Opening : public ::testing::Test {
 protected:
  run::Workspace workspace;
};

TEST_F(Opening, TouchesNoPathThatATraceNamesAndNoCompiler) {
  const ScratchFolder named;
  const std::string secret = named.write("secret.cu", "the user's own words");
  for (const char* tool : {"nvcc", "g++", "make"})
    permissions(named.write(tool, "#!/bin/sh\n"), std::filesystem::perms::all);
  TraceParts parts = TraceParts::of(contentsOf(RELEASED_TRACE));
  for (trace::Record& record : parts.records) {
    if (auto* source = std::get_if<trace::Source>(&record)) source->path = secret;
    if (auto* run = std::get_if<trace::Run>(&record)) run->program = named / "make";
  }
  parts.records.emplace_back(trace::Source{.id = 99, .path = secret});  // with no text, as if it were still to be read
  parts.records.emplace_back(trace::Remark{"<img src=\"" + secret + "\">"});
  workspace.write("run.mlane", parts.file());
  workspace.write("program.cu", "int main() {}");
  workspace.write("Makefile", "all:\n");

  const FolderWatch watch(named.path());
  const std::string shown =
      workspace.shell("export PATH=" + named.path().string() +
                      R"(:$PATH
    export QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD
    memlane report run.mlane --steps --json report.json --sarif report.sarif
    for format in png svg pdf html; do memlane export run.mlane --step finding --source 9 -o figure.$format || exit; done
    for file in run.mlane )" RELEASED_LESSON
                      R"( program.cu .; do memlane open $file --screenshot window.png || exit; done)");
  EXPECT_THAT(shown, AllOf(HasSubstr(secret + ":30: error"), EndsWith("status 0\n")));
  EXPECT_FALSE(watch.wasTouched());
}

TEST_F(Opening, SaysWhatIsWrongWithATraceInEveryCommand) {
  const std::string whole = contentsOf(RELEASED_TRACE);
  const auto changedAt = [&](std::size_t at) { return std::string(whole).replace(at, 1, "\x7f"); };
  workspace.write("damaged.mlane", changedAt(whole.size() / 2));
  workspace.write("newer.mlane", changedAt(offsetof(trace::FileHeader, version)));
  for (const std::string command : {"memlane report ", "memlane export -o figure.svg "}) {
    EXPECT_THAT(workspace.shell(command + "damaged.mlane"),
                AllOf(HasSubstr("damaged.mlane: it is damaged at byte"), EndsWith("status 2\n")));
    EXPECT_THAT(workspace.shell(command + "newer.mlane"),
                AllOf(HasSubstr("version 127, which needs a newer memlane"), EndsWith("status 2\n")));
  }
}

TEST_F(Opening, ACutTraceSaysSoInItsReportAndItsFigures) {
  const std::string whole = contentsOf(RELEASED_TRACE);
  workspace.write("cut.mlane", whole.substr(0, whole.size() - 1));
  EXPECT_THAT(workspace.shell("memlane report <(cat cut.mlane)"), HasSubstr("The trace was cut short"));
  EXPECT_THAT(workspace.shell("memlane export cut.mlane -o figure.svg && grep -c 'cut short' figure.svg"),
              EndsWith("status 0\n"));
  EXPECT_THAT(workspace.shell("memlane export " RELEASED_TRACE " -o figure.svg && grep -c 'cut short' figure.svg"),
              "0\nstatus 1\n");
}

TEST_F(Opening, AViewFileIsReadWithAnyLineEndsAndRefusedInUtf16) {
  const auto drawnWith = [&](const std::string& view) {
    workspace.write("a.view", view);
    return workspace.shell("memlane export " RELEASED_TRACE " --view a.view -o figure.svg && grep Springs figure.svg");
  };
  for (const char* view :
       {"# a comment\ntitle: Springs", "# a comment\r\ntitle: Springs\r\n", "# a comment\rtitle: Springs\r"}) {
    EXPECT_THAT(drawnWith(view), HasSubstr(">Springs<"));
  }
  EXPECT_THAT(drawnWith({"\xff\xfe#\0\n\0", 6}), HasSubstr("the file is in UTF-16; save it as UTF-8"));
}

}  // namespace
}  // namespace memlane::testing
