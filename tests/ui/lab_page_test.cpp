#include "ui/lab/lab_page.h"

#include <QtTest/qtestkeyboard.h>
#include <gmock/gmock.h>

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QMouseEvent>
#include <QSpinBox>

#include "core/lessons/library.h"
#include "tests/support/trace_script.h"
#include "tests/ui/application.h"
#include "tests/ui/flaws.h"
#include "ui/export/exporter.h"
#include "ui/lab/plots.h"
#include "ui/lessons/authoring.h"
#include "ui/lessons/lessons_page.h"
#include "ui/paint/fonts.h"
#include "ui/present/presentation.h"
#include "ui/window/export_dialog.h"
#include "ui/window/main_window.h"
#include "ui/window/scene_view.h"

namespace memlane::ui {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

class LabWindow : public ::testing::Test {
 protected:
  void SetUp() override {
    testing::startApplication();
    window_.emplace().addPage("Lab", page_ = new LabPage);
    window_->resize(1366, 768);
    window_->open(folder_.write("m.csv", "2,1\n1,2\n").c_str());
    window_->show();
    choose("Runs on", "emulated");
  }

  void settle() {
    const auto isIdle = [&] { return !page_->busy() && std::ranges::none_of(views(), &SceneView::busy); };
    QApplication::processEvents();
    ASSERT_TRUE(testing::eventually(isIdle));
  }
  void choose(const char* field, const char* text) {
    page_->findChild<QComboBox*>(field)->setCurrentText(text);
    settle();
  }
  void type(const char* field, int value) {
    page_->findChild<QSpinBox*>(field)->setValue(value);
    settle();
  }
  void trigger(const char* action) {
    page_->findChild<QAction*>(action)->trigger();
    settle();
  }
  void open(const std::string& name, std::string_view contents) {
    window_->open(folder_.write(name, contents).c_str());
    settle();
  }

  /// Saving a lesson is a command of the Lessons page.
  void addLessons() { new LessonsPage(*window_); }
  /// Presses the keys, and returns the window that they open. Classes with no Q_OBJECT cannot be found by findChild.
  template <class Widget>
  Widget& openedBy(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    window_->activateWindow();
    EXPECT_TRUE(testing::eventually([&] { return window_->isActiveWindow(); }));
    QTest::keyClick(window_->windowHandle(), key, modifiers);
    for (QWidget* child : window_->findChildren<QWidget*>()) {
      if (auto* found = dynamic_cast<Widget*>(child)) return *found;
    }
    throw std::logic_error("the keys opened no such window");
  }

  /// Moves the mouse over the device's cell that shows `text`.
  static void pointAt(SceneView& view, const std::string& text) {
    for (const scene::Box& box : view.diagram()->arrangement().boxes) {
      for (const scene::Cell& cell : box.cells) {
        if (!isDevice(box.item->block.kind) || cell.face(trace::Phase::After).text != text) continue;
        const QPointF point = view.widgetPoint(cell.rect.centre());
        QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, {}, {});
        QApplication::sendEvent(&view, &move);
        return;
      }
    }
    ADD_FAILURE() << "no cell shows " << text;
  }

  [[nodiscard]] std::filesystem::path file(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] LabPage& page() const { return *page_; }
  [[nodiscard]] QList<SceneView*> views() const { return page_->findChildren<SceneView*>(); }
  [[nodiscard]] Cursor& cursor() const { return page_->runCursor(); }
  [[nodiscard]] const replay::Step& step() const { return cursor().recording()->history.step(cursor().step()); }
  [[nodiscard]] int number(const char* field) const { return page_->findChild<QSpinBox*>(field)->value(); }
  [[nodiscard]] QString choice(const char* field) const { return page_->findChild<QComboBox*>(field)->currentText(); }
  [[nodiscard]] std::string rule() const {
    const rules::Finding* finding = cursor().recording()->chiefFinding();
    return finding != nullptr ? finding->rule : "";
  }
  [[nodiscard]] std::vector<std::string> labels() const {
    std::vector<std::string> texts;
    for (const QLabel* label : page_->findChildren<QLabel*>()) {
      if (label->isVisible()) texts.push_back(label->text().toStdString());
    }
    return texts;
  }

 private:
  testing::ScratchFolder folder_;
  std::optional<MainWindow> window_;
  LabPage* page_ = nullptr;
};

TEST_F(LabWindow, ThePictureAndTheCallFollowEachEdit) {
  EXPECT_EQ(step().call.name, "cudaMemcpy2D");
  EXPECT_EQ(number("dpitch"), 512);
  type("Columns", 7);
  EXPECT_EQ(step().as<trace::Copy>()->source.width, 28);
  EXPECT_EQ(number("spitch"), 28);
  choose("Runs on", "model: 32 B pitch");
  EXPECT_EQ(step().as<trace::Copy>()->destination.pitch, 32);
  choose("Device", "jagged");
  EXPECT_EQ(step().call.name, "cudaMemcpy");
  EXPECT_EQ(choice("Call"), "as the layouts need");
  EXPECT_EQ(rule(), "");
}

TEST_F(LabWindow, PointingMarksTheElementOnBothSides) {
  pointAt(*views()[0], "2.3");
  const trace::Copy& copy = *step().as<trace::Copy>();
  EXPECT_THAT(cursor().selection(), ElementsAre(layout::Range{copy.destination.address + 1036, 4},
                                                layout::Range{copy.source.address + 52, 4}));
}

TEST_F(LabWindow, AnEditedCallReallyRunsAndTheLabRecovers) {
  type("height", 24);
  EXPECT_EQ(rule(), "pitch-mismatch");
  EXPECT_THAT(labels(), Contains(HasSubstr("the height is given in bytes")));
  type("height", 6);
  EXPECT_EQ(rule(), "");
  trigger("Download into &&host");
  EXPECT_EQ(rule(), "address-of-pointer");
  choose("dst", "host");
  EXPECT_EQ(rule(), "");
  EXPECT_TRUE(step().succeeded());
}

TEST_F(LabWindow, CompareCountsBothLayoutsAndLinksTheirSelections) {
  trigger("Compare");
  EXPECT_THAT(labels(), Contains(HasSubstr("jagged: 7 allocations on the device, 7 copies")));
  EXPECT_THAT(labels(), Contains(HasSubstr("flattened: 2 allocations on the device, 2 copies")));
  pointAt(*views()[1], "0.1");
  EXPECT_EQ(cursor().selection().size(), 2);
}

TEST_F(LabWindow, AComparisonIsExportedAndItsViewRedrawsTheSame) {
  trigger("Compare");
  const auto [deck, index] = page().slides();
  const scene::Scene scene = figure::Figure(deck.at(index), {}, measurer()).at();
  EXPECT_THAT(testing::flawsIn(scene.shapes, scene.size), IsEmpty());
  for (const QLabel* counts : page().findChildren<QLabel*>("counts"))
    EXPECT_THAT(scene.description, HasSubstr(counts->text().section(": ", 1).toStdString()));

  auto& dialog = openedBy<ExportDialog>(Qt::Key_E, Qt::ControlModifier);
  dialog.findChild<QLineEdit*>("title")->setText("Jagged and flattened");
  dialog.exportTo(file("dialog.svg").c_str());
  ASSERT_TRUE(testing::eventually([&] { return !dialog.busy(); }));
  EXPECT_FALSE(dialog.findChild<QLabel*>("preview")->pixmap().isNull());

  figure::View view;
  view.read(dialog.viewText().toStdString());
  EXPECT_EQ(view.step, "cudaMemcpy#7 beside cudaMemcpy#2");
  const auto redraw = [&] { exportDeck(figure::Deck(cursor().recording()), view, file("again.svg")); };
  EXPECT_THAT(redraw, ThrowsMessage<std::invalid_argument>(HasSubstr("--beside")));
  const lab::RoundTrip flattened{.host = layout::Kind::Flattened, .device = layout::Kind::Flattened};
  lab::Lab({trace::DeviceKind::Emulated}).run(flattened, file("second.mlane"));
  view.set("beside", file("second.mlane").string());
  redraw();
  EXPECT_TRUE(testing::contentsOf(file("dialog.svg")) == testing::contentsOf(file("again.svg")));
  view.step = "cudaMemcpy#7 beside cudaMemcpy#70";
  EXPECT_THAT(redraw, ThrowsMessage<std::invalid_argument>(HasSubstr("no step cudaMemcpy#70")));
}

TEST_F(LabWindow, F5PresentsTheStepThatIsShown) {
  const figure::Slide& slide = openedBy<Presentation>(Qt::Key_F5).figure()->slide();
  EXPECT_EQ(slide.recording, cursor().recording());
  EXPECT_EQ(slide.step, cursor().step());
}

TEST_F(LabWindow, F5PresentsBothHalvesOfAComparison) {
  trigger("Compare");
  const scene::Scene scene = openedBy<Presentation>(Qt::Key_F5).figure()->at();
  EXPECT_THAT(scene.description, HasSubstr("7 allocations"));
  EXPECT_THAT(scene.description, HasSubstr("2 allocations"));
  EXPECT_THAT(testing::flawsIn(scene.shapes, scene.size), IsEmpty());
}

TEST_F(LabWindow, AMistakeIsSavedAsALessonThatOutlivesLaterEdits) {
  addLessons();
  type("height", 24);
  auto& dialog = openedBy<LessonDialog>(Qt::Key_L, Qt::ControlModifier);
  type("height", 6);
  dialog.findChild<QLineEdit*>("title")->setText("Height in bytes");
  dialog.saveTo(file("lab.mlesson").c_str());
  const figure::Deck deck = lessons::deckOf(lessons::readCourse(file("lab.mlesson")));
  ASSERT_EQ(deck.size(), 1U);
  ASSERT_NE(deck.at(0).mistake(), nullptr);
  EXPECT_EQ(deck.at(0).mistake()->rule, "pitch-mismatch");
}

TEST_F(LabWindow, RatesComeOnlyFromAGpu) {
  EXPECT_FALSE(page().findChild<QAction*>("Measure on this GPU")->isEnabled());
  testing::TraceScript script({.device = trace::DeviceKind::Gpu});
  script.add(trace::DeviceInfo{"Some GPU"});
  script.add(trace::Remark{"Measured upload of 4096 x 4000 floats in GB/s, flat, pinned: 53.5"});
  script.finish();
  page().takeRatesFrom(script.path().c_str());
  settle();
  EXPECT_THAT(labels(), Contains(HasSubstr("(GB/s), Some GPU")));
}

TEST_F(LabWindow, APlotIsSavedOrCopiedInEachFormat) {
  auto* copy = page().findChild<QAction*>("Copy the plot");
  auto& card = dynamic_cast<PlotCard&>(*copy->parent());
  for (const char* name : {"plot.png", "plot.svg", "plot.PDF"}) card.saveTo(file(name).c_str());
  EXPECT_EQ(QImage(file("plot.png").c_str()).size(), QSize(1280, 680));
  EXPECT_TRUE(testing::contentsOf(file("plot.PDF")).starts_with("%PDF"));
  const std::string svg = testing::contentsOf(file("plot.svg"));
  EXPECT_THAT(svg, HasSubstr("Padding as the row grows: 96 % for a row of 5</text>"));
  EXPECT_THAT(svg, HasSubstr("multiples of 512 B</text>"));

  std::filesystem::rename(file("plot.svg"), file("kept.txt"));
  EXPECT_THAT([&] { card.saveTo(file("kept.txt").c_str()); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("must end in")));
  EXPECT_TRUE(testing::contentsOf(file("kept.txt")) == svg);
  EXPECT_THROW(card.saveTo(file("nowhere/plot.png").c_str()), std::system_error);

  copy->trigger();
  EXPECT_EQ(QApplication::clipboard()->image().size(), QSize(1280, 680));
  EXPECT_TRUE(QApplication::clipboard()->mimeData()->data("image/svg+xml").toStdString() == svg);
  EXPECT_TRUE(QApplication::clipboard()->mimeData()->data("application/pdf").startsWith("%PDF"));
}

TEST_F(LabWindow, RunsTheKernelsOnOpenedAndPastedMatrices) {
  open("three.txt", "1 0 0\n0 2 5\n0 5 3\n");
  EXPECT_THAT(labels(), Contains(HasSubstr("5 nonzeros in 3 × 3")));
  EXPECT_NE(step().as<trace::Launch>(), nullptr);
  trigger("Eigenvalues and eigenvectors");
  EXPECT_THAT(labels(), Contains("Spectrum"));

  QApplication::clipboard()->setText("1\t2\n3\t4\n");
  trigger("Paste a matrix");
  EXPECT_THAT(labels(), Contains(HasSubstr("4 nonzeros in 2 × 2")));
  trigger("Eigenvalues and eigenvectors");
  EXPECT_FALSE(cursor().hasSteps()) << "a matrix that is not symmetric must leave no picture";
}

}  // namespace
}  // namespace memlane::ui
