#include <gmock/gmock.h>

#include <QProcess>
#include <QXmlStreamReader>
#include <numeric>

#include "core/run/installation.h"
#include "tests/support/diagnosed_run.h"
#include "tests/ui/application.h"
#include "ui/paint/exporter.h"
#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

using namespace memlane::testing;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Export : public ::testing::Test {
 protected:
  Export() { startApplication(); }

  /// Runs the real command with no display, and returns its status.
  int exportTo(const std::filesystem::path& trace, const std::string& name, const QStringList& options = {}) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* variable : {"DISPLAY", "QT_QPA_PLATFORM", "XDG_RUNTIME_DIR"}) environment.remove(variable);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(run::installedProgram("memlane-gui").c_str(),
                  QStringList{"export", trace.c_str(), "-o", (folder / name).c_str()} + options);
    process.waitForFinished();
    complaint = process.readAllStandardError().toStdString();
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
  }

  ScratchFolder folder;
  std::string complaint;
};

std::vector<std::string> textsInSvg(const QByteArray& svg) {
  std::vector<std::string> texts;
  QXmlStreamReader reader(svg);
  while (!reader.atEnd()) {
    if (reader.readNext() != QXmlStreamReader::StartElement) continue;
    EXPECT_NE(reader.name().toString(), "script");
    if (reader.name() == u"text" || reader.name() == u"desc") texts.push_back(reader.readElementText().toStdString());
  }
  EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
  return texts;
}

TEST_F(Export, WritesEachFormatWithNoDisplayAndSaysNothing) {
  const std::filesystem::path trace = caseTrace("line-votes.bug");
  ASSERT_EQ(exportTo(trace, "a.png", {"--step", "finding", "--theme", "dark", "--scale", "1"}), 0);
  EXPECT_EQ(complaint, "");
  const QImage image((folder / "a.png").c_str());
  EXPECT_EQ(image.width(), 1200);
  EXPECT_EQ(image.pixelColor(1, 1), QColor(themeNamed("dark").background));

  ASSERT_EQ(exportTo(trace, "a.svg", {"--step", "all"}), 0);
  EXPECT_THAT(textsInSvg(QByteArray::fromStdString(contentsOf(folder / "a-3.svg"))), Contains("pitch 512 B"));
  ASSERT_EQ(exportTo(trace, "a.pdf", {"--step", "all", "--theme", "print"}), 0);
  EXPECT_THAT(contentsOf(folder / "a.pdf"), StartsWith("%PDF"));
}

TEST_F(Export, AFailureNamesItsCauseAndLeavesTheOldFile) {
  const std::filesystem::path trace = caseTrace("line-votes.fixed");
  folder.write("old.png", "precious");
  const auto refuses = [&](int status, const char* cause) {
    EXPECT_EQ(status, 2) << cause;
    EXPECT_THAT(complaint, HasSubstr(cause));
  };
  refuses(exportTo(trace, "old.png", {"--step", "99"}), "no step 99");
  refuses(exportTo(trace, "old.png", {"--step", "finding"}), "no finding");
  refuses(exportTo(trace, "old.png", {"--theme", "pink"}), "pink");
  refuses(exportTo(folder.write("bad.mlane", "not a trace"), "old.png"), "bad.mlane");
  refuses(exportTo(trace, "old.bmp"), ".png, .svg or .pdf");
  refuses(exportTo(trace, "missing/a.png"), "No such file");
  EXPECT_EQ(contentsOf(folder / "old.png"), "precious");
}

TEST_F(Export, UsersTextStaysText) {
  const std::string name = "<script>&\"' матрица 行列";
  scene::Scene scene{.size = {400, 100}, .description = name};
  scene.shapes.emplace_back(measurer().label({0, 20}, name, scene::Font::Code, scene::Tone::Text));
  scene.shapes.emplace_back(measurer().label({0, 50}, "bell\a broken\xff", scene::Font::Body, scene::Tone::Text));
  const std::vector<std::string> texts = textsInSvg(svgOf(scene, {}));
  EXPECT_EQ(std::accumulate(texts.begin(), texts.end(), std::string()),
            name + name + "bell  broken�");  // a piece for each script
}

TEST_F(Export, TwoRunsOfAProgramGiveTheSameSvg) {
  const DiagnosedRun again(CASES "/spring-modes", "bug.cu", folder / "again.mlane");
  ASSERT_EQ(exportTo(caseTrace("spring-modes.bug"), "first.svg"), 0);
  ASSERT_EQ(exportTo(folder / "again.mlane", "second.svg"), 0);
  EXPECT_TRUE(contentsOf(folder / "first.svg") == contentsOf(folder / "second.svg"));
}

}  // namespace
}  // namespace memlane::ui
