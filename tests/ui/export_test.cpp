#include <gmock/gmock.h>

#include <QImageReader>
#include <QProcess>
#include <QStandardPaths>
#include <QXmlStreamReader>
#include <numeric>

#include "core/run/installation.h"
#include "tests/support/diagnosed_run.h"
#include "tests/ui/application.h"
#include "ui/export/stills.h"
#include "ui/paint/fonts.h"
#include "ui/paint/theme.h"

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
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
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
  refuses(exportTo(trace, "old.bmp"), ".png, .svg, .pdf");
  refuses(exportTo(trace, "missing/a.png"), "No such file");
  EXPECT_EQ(contentsOf(folder / "old.png"), "precious");
}

TEST_F(Export, DrawsTheLabsPlotsWithNoWindow) {
  const std::string matrix = folder.write("m.csv", "2,1,0\n1,2,0\n0,0,5\n");
  ASSERT_EQ(exportTo(matrix, "a.svg", {"--plot", "pattern"}), 0) << complaint;
  EXPECT_THAT(contentsOf(folder / "a.svg"), HasSubstr("5 nonzeros in 3 × 3"));
  EXPECT_EQ(exportTo(matrix, "a.pdf", {"--plot", "spectrum", "--theme", "print"}), 0) << complaint;
  ASSERT_EQ(exportTo(caseTrace("line-votes.bug"), "a.svg", {"--plot", "padding"}), 0) << complaint;
  EXPECT_THAT(contentsOf(folder / "a.svg"), HasSubstr("65 % for a row of 45"));
  EXPECT_EQ(exportTo(caseTrace("line-votes.bug"), "a.svg", {"--plot", "rates"}), 2);
  EXPECT_THAT(complaint, HasSubstr("has no rates"));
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

TEST_F(Export, AViewFileIsReadAndOptionsOverrideIt) {
  const QString view = folder.write("a.view", "size: 800x600\ntransparent: yes\nstep: cudaMemcpy2D\n").c_str();
  ASSERT_EQ(exportTo(caseTrace("line-votes.bug"), "a.png", {"--view", view, "--size", "1024x768"}), 0) << complaint;
  const QImage image((folder / "a.png").c_str());
  EXPECT_EQ(image.size(), QSize(1024, 768));
  EXPECT_EQ(image.pixelColor(1, 1).alpha(), 0);
  EXPECT_EQ(exportTo("lesson:coalescing", "a.png", {"--view", view}), 2);
  EXPECT_THAT(complaint, HasSubstr("no step cudaMemcpy2D"));
}

TEST_F(Export, ALessonsGifMovesAndEndsOnItsLastSlide) {
  ASSERT_EQ(exportTo("lesson:pitch-and-padding", "a.gif"), 0) << complaint;
  ASSERT_EQ(exportTo("lesson:pitch-and-padding", "a.png", {"--step", "4", "--size", "960x540"}), 0);
  QImageReader reader((folder / "a.gif").c_str());
  EXPECT_GT(reader.imageCount(), 30);
  QImage last;
  while (reader.canRead()) last = reader.read();
  const QImage still((folder / "a.png").c_str());
  ASSERT_EQ(last.size(), still.size());
  int worst = 0;
  for (int y = 0; y < still.height(); ++y) {
    for (int x = 0; x < still.width(); ++x)
      worst = std::max(worst, std::abs(qGray(last.pixel(x, y)) - qGray(still.pixel(x, y))));
  }
  EXPECT_LT(worst, 32);
}

TEST_F(Export, AVideoNeedsFfmpegAndSaysSo) {
  const QString path = environment.value("PATH");
  environment.insert("PATH", folder.path().c_str());
  folder.write("a.mp4", "precious");
  EXPECT_EQ(exportTo("lesson:memset-bytes", "a.mp4"), 2);
  EXPECT_THAT(complaint, HasSubstr("needs ffmpeg"));
  EXPECT_EQ(contentsOf(folder / "a.mp4"), "precious");

  if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) GTEST_SKIP() << "ffmpeg is not installed";
  environment.insert("PATH", path);
  ASSERT_EQ(exportTo("lesson:memset-bytes", "-a 'b'.mp4", {"--step", "finding", "--size", "641x361"}), 0) << complaint;
  EXPECT_EQ(contentsOf(folder / "-a 'b'.mp4").substr(4, 4), "ftyp");
}

TEST_F(Export, AWebPageHoldsAllItNeedsAndNoMarkupOfTheUsers) {
  ASSERT_EQ(exportTo("lesson:memset-bytes", "a.html", {"--title", "</script><script>/*DATA*/ & \"行\""}), 0);
  const QString page = QString::fromStdString(contentsOf(folder / "a.html"));
  EXPECT_EQ(page.count("<script"), 2);
  EXPECT_EQ(page.count("</script"), 2);
  EXPECT_EQ(page.count("\"frames\""), 4);
  EXPECT_TRUE(page.contains("&lt;/script&gt;"));
  EXPECT_TRUE(page.contains("default-src 'none'"));
}

TEST_F(Export, AHandoutHasAPageASlideAndAWorksheetAPageAQuestion) {
  const auto pages = [&](const QStringList& options) {
    EXPECT_EQ(exportTo("lesson:pitch-and-padding", "a.pdf", options), 0) << complaint;
    return QByteArray::fromStdString(contentsOf(folder / "a.pdf")).count("/Type /Page\n");
  };
  EXPECT_EQ(pages({}), 4);
  EXPECT_EQ(pages({"--worksheet"}), 1);
}

TEST_F(Export, TwoRunsOfAProgramGiveTheSameSvg) {
  const DiagnosedRun again(CASES "/spring-modes", "bug.cu", folder / "again.mlane");
  ASSERT_EQ(exportTo(caseTrace("spring-modes.bug"), "first.svg"), 0);
  ASSERT_EQ(exportTo(folder / "again.mlane", "second.svg"), 0);
  EXPECT_TRUE(contentsOf(folder / "first.svg") == contentsOf(folder / "second.svg"));
}

}  // namespace
}  // namespace memlane::ui
