// Drives the real window with the mouse and the keys.
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <QtWidgets/qtestsupport_widgets.h>
#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QSettings>
#include <QSpinBox>
#include <QTextLayout>

#include "tests/fuzz/trace_parts.h"
#include "tests/scene/even_measurer.h"
#include "tests/support/folder_watch.h"
#include "tests/support/scratch_folder.h"
#include "tests/ui/application.h"
#include "tests/ui/flaws.h"
#include "ui/paint/fonts.h"
#include "ui/window/editor.h"
#include "ui/window/main_window.h"
#include "ui/window/runner.h"
#include "ui/window/scene_view.h"
#include "ui/window/snippet.h"
#include "ui/window/source_pane.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

using namespace memlane::testing;
using ::testing::HasSubstr;

/// With MEMLANE_SCREENSHOTS naming a folder, each test leaves its last view of the window there.
class Window : public ::testing::Test {
 protected:
  void SetUp() override {
    startApplication();
    window = std::make_unique<MainWindow>();
    window->resize(1366, 768);
    window->show();
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
  }

  void TearDown() override { takeScreenshot(::testing::UnitTest::GetInstance()->current_test_info()->name()); }

  void takeScreenshot(const QString& name) const {
    const QString shots = qEnvironmentVariable("MEMLANE_SCREENSHOTS");
    if (!shots.isEmpty()) window->grab().save(shots + '/' + name + ".png");
  }

  [[nodiscard]] Cursor& cursor() const { return window->currentPage().runCursor(); }
  [[nodiscard]] SceneView& view() const { return *window->findChild<SceneView*>(); }
  [[nodiscard]] Editor& editor() const { return *window->findChild<SourcePane*>()->editors().front(); }
  [[nodiscard]] std::string output() const {
    return window->findChild<QPlainTextEdit*>("output")->toPlainText().toStdString();
  }
  [[nodiscard]] std::string textOf(const char* name) const {
    const auto* label = window->findChild<QLabel*>(name);
    return label != nullptr ? label->text().toStdString() : "";
  }

  void settle() const {
    ASSERT_TRUE(eventually([&] { return !window->findChild<Runner*>()->busy(); }));
    cursor().seek(cursor().step());
    ASSERT_TRUE(eventually([&] { return !view().busy(); }));
  }
  void open(const std::filesystem::path& path) const {
    window->open(path.c_str());
    settle();
  }
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::keyClick(window->windowHandle(), key, modifiers);
    settle();
  }

  [[nodiscard]] QAbstractButton* button(const QString& text) const {
    for (QAbstractButton* button : window->findChildren<QAbstractButton*>()) {
      if (button->isVisible() && button->text().startsWith(text)) return button;
    }
    return nullptr;
  }
  void click(const QString& text) const {
    ASSERT_TRUE(eventually([&] { return button(text) != nullptr; })) << text.toStdString();
    QTest::mouseClick(button(text), Qt::LeftButton);
  }

  /// The middle of a cell of the box with this title.
  [[nodiscard]] QPoint cellOf(const std::string& title, std::size_t index) const {
    const std::vector<scene::Box>& boxes = view().diagram()->arrangement().boxes;
    const auto box = std::ranges::find_if(boxes, [&](const scene::Box& box) { return box.item->title == title; });
    return view().widgetPoint(boxes.at(box - boxes.begin()).cells.at(index).rect.centre()).toPoint();
  }
  void turnWheel(QPoint at, int notches) const {
    QWheelEvent event(at, view().mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(&view(), &event);
    settle();
  }

  ScratchFolder folder;
  std::unique_ptr<MainWindow> window;
};

void expectInView(const scene::Diagram& diagram, const rules::Finding& finding) {
  const scene::Arrangement& arrangement = diagram.arrangement();
  if (!finding.subjects.empty()) {
    EXPECT_NE(scene::boxAt(arrangement, finding.subjects.front()), nullptr) << "the named variable is left out";
  }
  for (const layout::Region& wrong : finding.wrong) {
    const auto showsIt = [&](const scene::Box& box) {
      return std::ranges::any_of(box.cells, [&](const scene::Cell& cell) {
        return cell.role != scene::Cell::Role::Fold && scene::touches(wrong, cell.bytes);
      });
    };
    EXPECT_TRUE(wrong.empty() || std::ranges::any_of(arrangement.boxes, showsIt)) << "the wrong bytes are folded away";
  }
}

TEST_F(Window, EveryFindingIsInViewOnASmallLaptop) {
  for (const std::filesystem::path& trace : caseTraces()) {
    SCOPED_TRACE(trace.filename());
    open(trace);
    const rules::Finding* finding = cursor().recording()->chiefFinding();
    if (finding == nullptr) continue;
    ASSERT_EQ(window->size(), QSize(1366, 768));
    EXPECT_EQ(textOf("message"), finding->message);
    const scene::Diagram& diagram = *view().diagram();
    expectInView(diagram, *finding);
    EXPECT_THAT(flawsIn(diagram), ::testing::IsEmpty());
    EXPECT_TRUE(view().rect().contains(view().widgetPoint({diagram.size().width, diagram.size().height}).toPoint()));
    EXPECT_GE((view().widgetPoint({100, 0}) - view().widgetPoint({0, 0})).x(), 85) << "the text is too small";
    takeScreenshot(trace.stem().c_str());
  }
}

TEST_F(Window, StepsPlaysAndScrubs) {
  open(caseTrace("spring-modes.bug"));
  const scene::StepIndex finding = cursor().step();
  EXPECT_EQ(textOf("device"), "Emulated device");
  EXPECT_EQ(editor().markerFindNext(0, ~0U), 29);
  press(Qt::Key_Left);
  EXPECT_EQ(view().diagram()->caption().title, "Copy 24 bytes from gpuSquares to squares");
  EXPECT_EQ(editor().markerFindNext(0, ~0U), 28);

  cursor().setSpeed(16);
  click("Play or pause");
  ASSERT_TRUE(eventually([&] { return !cursor().playing(); }));
  EXPECT_EQ(cursor().step(), finding);

  QTest::mouseClick(window->findChild<QWidget*>("track"), Qt::LeftButton, {}, {14, 20});
  EXPECT_EQ(cursor().step(), 0);
  press(Qt::Key_F8);
  EXPECT_EQ(cursor().step(), finding);
  Q_EMIT editor().lineClicked(19);
  EXPECT_EQ(cursor().recording()->history.location(cursor().step()).line, 19);
  press(Qt::Key_M, Qt::ControlModifier);
}

TEST_F(Window, ASelectedCellLinksToWhereItsValueCameFrom) {
  open(caseTrace("spring-modes.bug"));
  QTest::mouseClick(&view(), Qt::LeftButton, {}, cellOf("*modes", 1));
  ASSERT_TRUE(eventually([&] { return textOf("selectedName") == "modes[1]"; }));
  click("gpuMatrix[1], by line 30");
  EXPECT_TRUE(eventually([&] { return textOf("selectedName") == "gpuMatrix[1]"; }));
}

TEST_F(Window, TheWheelZoomsFromTheAddressMapToBytes) {
  open(caseTrace("line-votes.fixed"));
  const QPoint cell = cellOf("*gpuVotes", 0);
  turnWheel(cell, -1);
  ASSERT_NE(view().addressMap(), nullptr);
  takeScreenshot("map");
  turnWheel({5, 5}, 1);
  turnWheel(cell, 1);
  ASSERT_NE(view().closeup(), nullptr);
  EXPECT_EQ(view().closeup()->block().size, 12 * 512);
  const QPoint corner = view().widgetPoint({93, 65}).toPoint();
  turnWheel(corner, 30);
  QTest::mouseClick(&view(), Qt::LeftButton, {}, corner + QPoint(200, 5));
  EXPECT_EQ(cursor().selection().at(0), (layout::Range{view().closeup()->block().address + 4, 4}));
}

TEST_F(Window, FollowsThreadsAndWarpsAndRecordsABlockInFull) {
  open(folder.write("a.cu", R"(
    __global__ void spread(const int* in, int* out) { out[2 * threadIdx.x] = in[threadIdx.x] + 1; }
    __global__ void count(int* all) { all[blockIdx.x * 1024 + threadIdx.x] = blockIdx.x * 1024 + threadIdx.x; }
    int main() {
      int *in, *out, *all;
      cudaMalloc(&in, 32 * 4), cudaMalloc(&out, 64 * 4), cudaMalloc(&all, 8 << 20);
      cudaMemset(in, 0, 32 * 4);
      spread<<<1, 32>>>(in, out);
      count<<<2048, 1024>>>(all);
    })"));
  press(Qt::Key_R, Qt::ControlModifier);
  cursor().seek(4);
  const auto choose = [&](const char* mode, int access) {
    window->findChild<QComboBox*>("threads")->setCurrentText(mode);
    window->findChild<QSpinBox*>("access")->setValue(access);
    settle();
    EXPECT_THAT(flawsIn(*view().diagram()), ::testing::IsEmpty());
    takeScreenshot(mode);
    return view().diagram()->caption().subtitle;
  };
  choose("Thread grid", 1);
  EXPECT_THAT(textsOf(view().diagram()->draw(1)), ::testing::Contains("31"));
  QTest::mouseClick(&view(), Qt::LeftButton, {}, cellOf("*out", 2));
  EXPECT_EQ(choose("One thread", 2), "Thread 1 of block 0 writes out[2]: access 2 of 2.");
  EXPECT_THAT(choose("One warp", 1), HasSubstr("reads 4 bytes for each of 32 threads, in 4 sectors"));
  EXPECT_THAT(choose("One warp", 2), HasSubstr("writes 4 bytes for each of 32 threads, in 8 sectors"));

  cursor().seek(5);
  EXPECT_THAT(choose("Thread grid", 1), HasSubstr("Only the first accesses"));
  const auto middle = [&] {
    return layout::Range{cursor().recording()->history.allocations().back().range.address + (4 * 123456), 4};
  };
  cursor().select({middle()});
  click("Record this block in full");
  settle();
  EXPECT_EQ(cursor().step(), 5);
  EXPECT_EQ(cursor().recording()->history.read(middle(), replay::after(5)).bytes, (trace::Bytes{0x40, 0xe2, 1, 0}));
  turnWheel(cellOf("*all", 0), 1);
}

TEST_F(Window, AppliesAFixToATraceAndRunsAgain) {
  open(caseTrace("add-position.bug"));
  click("Apply and run again");
  settle();
  EXPECT_THAT(editor().contents().toStdString(), HasSubstr("cudaMemcpy(values, gpuValues"));
  EXPECT_EQ(textOf("message"), "No memory mistake was found");
  EXPECT_THAT(output(), HasSubstr("43"));
  editor().discardDraft();
}

TEST_F(Window, AFixAndARunLeaveAloneTheFileThatATraceNames) {
  const ScratchFolder named;
  TraceParts parts = TraceParts::of(contentsOf(caseTrace("add-position.bug")));
  for (trace::Record& record : parts.records) {
    // With the very same text, as on the machine that made the trace.
    if (auto* source = std::get_if<trace::Source>(&record)) source->path = named.write("bug.cu", source->text);
  }
  parts.records.emplace_back(trace::Source{99, "../../../.." + (named / "other.h").string(), "int other;"});
  const FolderWatch watch(named.path());
  open(folder.write("run.mlane", parts.file()));
  click("Apply and run again");
  settle();
  EXPECT_EQ(textOf("message"), "No memory mistake was found");
  EXPECT_FALSE(watch.wasTouched());
  editor().discardDraft();
}

TEST_F(Window, SaysThatATraceIsCutAndThatASourceIsTooLarge) {
  const std::string whole = contentsOf(caseTrace("add-position.bug"));
  open(folder.write("cut.mlane", whole.substr(0, whole.size() - 1)));
  EXPECT_THAT(output(), HasSubstr("The trace was cut short"));
  open(folder.write("large.cu", std::string((16 << 20) + 1, '\n')));
  EXPECT_THAT(output(), HasSubstr("large.cu: a source may have at most 16 MiB"));
}

TEST_F(Window, RunsOnlyWhenAskedShowsErrorsAtTheirLinesAndStops) {
  const std::string program =
      "#include <cstdio>\nint main(int, char** words) {\n  puts(words[1]); fflush(stdout)\n  for (volatile int i = 1; "
      "i;) {}\n}\n";
  open(folder.write("a b.cu", program));
  EXPECT_EQ(cursor().recording(), nullptr);
  press(Qt::Key_R, Qt::ControlModifier);
  EXPECT_THAT(editor().errorsAt(4).toStdString(), HasSubstr("expected a \";\""));

  editor().setCursorPosition(2, 32);
  QTest::keyClicks(&editor(), ";");
  window->findChild<QLineEdit*>("Arguments")->setText("\"two words\"");
  click("Run");
  ASSERT_TRUE(eventually([&] { return output().find("two words") != std::string::npos; }));
  click("Stop");
  settle();
  EXPECT_THAT(textOf("message"), HasSubstr("interrupted"));
  EXPECT_EQ(editor().errorsAt(4), "");
  EXPECT_THAT(contentsOf(folder / "a b.cu"), HasSubstr("fflush(stdout);\n"));
}

TEST_F(Window, OutlivesProgramsThatMisbehave) {
  open(folder.write("misbehaving.cu", contentsOf(std::filesystem::path(CASES) / "../record/misbehaving.cu")));
  for (const std::string way :
       {"crash", "abort", "thread-exit", "input", "handler", "stack", "heap", "killed", "kills-its-group", "daemon",
        "fork-after", "flood", "endless-calls", "ignores-signals"}) {
    const auto earlier = cursor().recording();
    std::filesystem::remove(folder / "started");
    window->findChild<QLineEdit*>("Arguments")->setText(way.c_str());
    click("Run");
    if (way == "flood" || way == "endless-calls" || way == "ignores-signals") {
      ASSERT_TRUE(eventually([&] { return exists(folder / "started"); })) << way;
      click("Stop");
    }
    settle();
    ASSERT_NE(cursor().recording(), earlier) << way;
    EXPECT_EQ(cursor().recording()->diagnosis.findings.at(0).rule, "copy-overrun") << way;
  }
}

TEST_F(Window, ADroppedFolderRunsTheProgramInViewWithItsSharedSources) {
  for (const char* name : {"src", "include", "build"}) create_directories(folder / "week 3" / name);
  const std::string program = "#include \"say.h\"\nint main() { say(\"%\"); }\n";
  for (const QString name : {"first", "second"})
    folder.write("week 3/src/" + name.toStdString() + ".cu", qString(program).replace('%', name).toStdString());
  folder.write("week 3/src/say.cpp", "#include <cstdio>\nvoid say(const char* word) { puts(word); }\n");
  folder.write("week 3/include/say.h", "void say(const char*);\n");
  folder.write("week 3/build/CMakeCache.txt", "");
  folder.write("week 3/build/probe.cpp", "not a program");

  QMimeData data;
  data.setUrls({QUrl::fromLocalFile((folder / "week 3/").c_str())});
  QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window.get(), &enter);
  QCoreApplication::sendEvent(window.get(), &drop);
  EXPECT_EQ(window->windowTitle().toStdString(), "week 3 – memlane");
  auto& sources = *window->findChild<SourcePane*>();
  ASSERT_EQ(sources.count(), 4);
  sources.setCurrentIndex(2);
  press(Qt::Key_R, Qt::ControlModifier);
  EXPECT_THAT(output(), HasSubstr("second\n"));
}

TEST_F(Window, ARecentFileOpensFromTheMenu) {
  open(folder.write("this & that.cu", "int main() {}\n"));
  open(folder.write("other.cu", "int main() { return 1; }\n"));
  for (QMenu* menu : window->findChildren<QMenu*>()) {
    if (menu->title() != "Open recent") continue;
    Q_EMIT qobject_cast<QMenu*>(menu->parent())->aboutToShow();
    menu->actions().at(1)->trigger();
  }
  EXPECT_EQ(editor().name().toStdString(), "this & that.cu");
}

TEST_F(Window, TheEditorsFontHasNoLigatures) {
  const auto glyphsOf = [&](const QString& text) {
    QTextLayout layout(text, QFont(fontOf(scene::Font::Code).family()));
    layout.beginLayout();
    layout.createLine();
    layout.endLayout();
    return layout.glyphRuns().at(0).glyphIndexes();
  };
  EXPECT_EQ(glyphsOf("!="), glyphsOf("!") + glyphsOf("="));
}

TEST_F(Window, NoticesAChangeOnDiskAndNeverLosesEdits) {
  const std::filesystem::path path = folder.write("a.cu", "// caf\xe9\r\n");
  open(path);
  EXPECT_EQ(editor().contents(), "// caf\xe9\r\n");
  folder.write("a.cu", "// second\n");
  ASSERT_TRUE(eventually([&] { return editor().contents() == "// second\n"; }));

  editor().setCursorPosition(0, 0);
  QTest::keyClicks(&editor(), "mine");
  folder.write("a.cu", "// third\n");
  ASSERT_TRUE(eventually([&] { return output().find("changed on disk") != std::string::npos; }));
  SetUp();  // a new window, as after the session was ended with no chance to ask
  open(path);
  EXPECT_EQ(editor().contents(), "mine// second\n");
  EXPECT_EQ(contentsOf(path), "// third\n");
}

TEST_F(Window, AFileThatCannotBeOpenedChangesNothing) {
  open(caseTrace("add-position.bug"));
  const auto shown = cursor().recording();
  open(folder.write("broken.mlane", "not a trace"));
  open(folder.write("a.out", std::string_view("\0ELF", 4)));
  EXPECT_THAT(output(), HasSubstr("broken.mlane"));
  EXPECT_THAT(output(), HasSubstr("a.out"));
  EXPECT_EQ(cursor().recording(), shown);
}

TEST_F(Window, TakesTheDesktopsThemeWhenThatChangesUnlessOneWasChosen) {
  const std::string desktops(currentTheme().name);
  const std::string other = desktops == "dark" ? "light" : "dark";
  const auto themeAfterChange = [&] {
    QEvent change(QEvent::ThemeChange);
    QCoreApplication::sendEvent(window->windowHandle(), &change);
    QCoreApplication::processEvents();
    return currentTheme().name;
  };
  QSettings().setValue("theme", other.c_str());
  EXPECT_EQ(themeAfterChange(), other);
  QSettings().setValue("theme", "system");
  EXPECT_EQ(themeAfterChange(), desktops);
}

TEST_F(Window, EveryButtonHasANameToBeSpoken) {
  for (const QAbstractButton* button : window->findChildren<QAbstractButton*>()) {
    EXPECT_TRUE(!button->isVisible() || !button->text().isEmpty() || !button->accessibleName().isEmpty());
  }
}

TEST(Snippet, PastedStatementsGetAMain) {
  const QString pasted =
      "#define N 4\n__global__ void k(int* p)\n{\n  *p = 1;\n}\nint* d;  // main()\nfor (int i = 0; i < N; ++i) {\n  "
      "k<<<1, 1>>>(d);\n}\n";
  EXPECT_FALSE(definesMain(pasted));
  EXPECT_THAT(withMain(pasted).toStdString(),
              ::testing::EndsWith("  *p = 1;\n}\n\nint main() {\n    int* d;  // main()\n    for (int i = 0; i < N; "
                                  "++i) {\n      k<<<1, 1>>>(d);\n    }\n}\n"));
}

TEST(Runner, ASourceFromATraceIsNeverWrittenOutsideItsFolder) {
  EXPECT_EQ(Runner::stagedName("../../home/a/../.profile"), "home/.profile");
  EXPECT_EQ(Runner::stagedName("/etc/x.cu"), "etc/x.cu");
}

}  // namespace
}  // namespace memlane::ui
