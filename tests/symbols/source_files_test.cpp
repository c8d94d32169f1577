#include "core/symbols/source_files.h"

#include <gtest/gtest.h>

#include "tests/support/scratch_folder.h"

namespace memlane::symbols {
namespace {

TEST(SourceFiles, FindsAFileWhoseNameTheCompilerSpelledInOctal) {
  const memlane::testing::ScratchFolder folder;
  folder.write("lab3é日2.cu", "accents");
  folder.write("303251.cu", "digits");
  SourceFiles files(folder.path(), [](const trace::Record&) {});
  const trace::SourceId source = files.locate("lab33032513462272452.cu", 1).source;
  EXPECT_EQ(files.text(source), "accents");
  EXPECT_EQ(files.locate("lab3é日2.cu", 1).source, source);
  EXPECT_EQ(files.text(files.locate("303251.cu", 1).source), "digits");
}

}  // namespace
}  // namespace memlane::symbols
