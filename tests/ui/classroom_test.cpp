// Drives the start page, the player, Present and the dialogs with the keys and the mouse.
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPointer>
#include <QTableWidget>

#include "tests/support/scratch_folder.h"
#include "tests/ui/application.h"
#include "tests/ui/flaws.h"
#include "ui/export/exporter.h"
#include "ui/lessons/authoring.h"
#include "ui/lessons/gallery.h"
#include "ui/lessons/lessons_page.h"
#include "ui/paint/fonts.h"
#include "ui/present/presentation.h"
#include "ui/window/editor.h"
#include "ui/window/export_dialog.h"

namespace memlane::ui {
namespace {

using namespace memlane::testing;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

figure::Deck deckOf(const std::filesystem::path& file) { return lessons::deckOf(lessons::readCourse(file)); }

/// With MEMLANE_SCREENSHOTS naming a folder, the tests leave pictures of what they see there.
void photograph(QWidget& widget, const QString& name) {
  if (const QString shots = qEnvironmentVariable("MEMLANE_SCREENSHOTS"); !shots.isEmpty())
    widget.grab().save(shots + '/' + name + ".png");
}

class Classroom : public ::testing::Test {
 protected:
  void SetUp() override {
    startApplication();
    remove_all(lessons::usersFolder());
    create_directories(lessons::usersFolder());
    window = std::make_unique<MainWindow>();
    page = new LessonsPage(*window);
    window->showPage(*page);
    window->resize(1366, 768);
    window->show();
    activate(*window);
  }

  static void activate(QWidget& widget) {
    widget.activateWindow();
    ASSERT_TRUE(eventually([&] { return QApplication::activeWindow() == &widget; }));
  }
  static void press(QWidget& widget, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(widget.windowHandle(), key, modifiers);
  }
  void click(const QString& text) const {
    const auto buttons = window->findChildren<QAbstractButton*>();
    const auto button = std::ranges::find_if(
        buttons, [&](const QAbstractButton* one) { return one->isVisible() && one->text() == text; });
    ASSERT_NE(button, buttons.end()) << text.toStdString();
    QTest::mouseClick(*button, Qt::LeftButton);
  }

  /// Classes with no Q_OBJECT cannot be found by findChild.
  template <class Widget>
  [[nodiscard]] Widget& find() const {
    for (QWidget* child : window->findChildren<QWidget*>()) {
      if (auto* found = dynamic_cast<Widget*>(child)) return *found;
    }
    throw std::logic_error("no such widget");
  }

  void awaitLesson() const {
    ASSERT_TRUE(eventually([&] { return page->runCursor().hasSteps(); }));
  }
  void openLesson(const std::string& name) const {
    window->open(lessons::fileOf("lesson:" + name).c_str());
    awaitLesson();
  }
  void chooseCard(int row) const {
    auto& gallery = find<Gallery>();
    QTest::mouseClick(gallery.viewport(), Qt::LeftButton, {}, gallery.visualItemRect(gallery.item(row)).center());
  }
  [[nodiscard]] figure::Slide slide() const {
    const auto [deck, index] = page->slides();
    return deck.at(index);
  }

  ScratchFolder folder;
  std::unique_ptr<MainWindow> window;
  LessonsPage* page = nullptr;
};

TEST_F(Classroom, TheGalleryLeadsThroughALessonToItsProgram) {
  auto& gallery = find<Gallery>();
  ASSERT_GE(gallery.count(), 21);
  ASSERT_TRUE(eventually([&] { return !gallery.busy(); }));
  for (int row = 0; row < gallery.count(); ++row)
    EXPECT_FALSE(gallery.item(row)->data(Qt::UserRole).value<QImage>().isNull()) << row;
  photograph(*window, "gallery");

  chooseCard(1);
  awaitLesson();
  press(*window, Qt::Key_Right);
  EXPECT_TRUE(slide().asks);
  photograph(*window, "question");
  click("Show the answer");
  ASSERT_NE(slide().mistake(), nullptr);
  press(*window, Qt::Key_PageDown);
  EXPECT_THAT(window->windowTitle().toStdString(), HasSubstr("corrected"));
  find<SlideView>().finishMotion();
  photograph(*window, "corrected");

  press(*window, Qt::Key_Left);
  click("Edit and run");
  ASSERT_NE(&window->currentPage(), page);
  EXPECT_THAT(window->findChild<Editor*>()->contents().toStdString(), HasSubstr("cudaMemcpy(gpu, &v,"));
  QCoreApplication::processEvents();
  photograph(*window, "link");
  click("Open the lesson");
  EXPECT_EQ(&window->currentPage(), page);
}

TEST_F(Classroom, AnEditedLessonRunsAgainOnItsSmallDevice) {
  openLesson("fragmentation");
  click("Edit and run");
  const Cursor& cursor = window->currentPage().runCursor();
  const auto stored = cursor.recording();
  click("Run");
  ASSERT_TRUE(eventually([&] { return cursor.recording() != stored; }));
  ASSERT_NE(cursor.recording()->chiefFinding(), nullptr);
  EXPECT_THAT(cursor.recording()->chiefFinding()->message, HasSubstr("no free piece"));
}

TEST_F(Classroom, ASourceInTheFolderRunsOnlyWhenAsked) {
  const std::filesystem::path witness = folder / "ran";
  std::ofstream(lessons::usersFolder() / "mine.cu")
      << "//: Title: <b>Mine</b>\n#include <cstdio>\nint main() {\n  fopen(" << witness
      << ", \"w\");\n  int* p;\n  //: It takes {bytes}.\n  cudaMalloc(&p, 12);\n}\n";
  find<Gallery>().reload();
  chooseCard(0);
  click("Cancel");
  ASSERT_TRUE(eventually([&] { return !find<Gallery>().busy() && window->findChild<QMessageBox*>() == nullptr; }));
  EXPECT_FALSE(exists(witness));
  chooseCard(0);
  click("Build and run");
  awaitLesson();
  EXPECT_TRUE(exists(witness));
  EXPECT_EQ(slide().caption, "It takes 12 bytes.");
}

TEST_F(Classroom, ADamagedLessonIsNamed) {
  window->open(folder.write("bad.mlesson", "nonsense").c_str());
  const auto* notice = window->findChild<QLabel*>("notice");
  ASSERT_TRUE(eventually([&] { return notice->isVisible(); }));
  EXPECT_THAT(notice->text().toStdString(), HasSubstr("bad.mlesson: it is not a memlane lesson"));
}

TEST_F(Classroom, PresentFollowsAClicker) {
  openLesson("pitch-and-padding");
  press(*window, Qt::Key_F5);
  const QPointer talk = &find<Presentation>();
  activate(*talk);
  EXPECT_TRUE(talk->isFullScreen());
  press(*talk, Qt::Key_PageDown);
  EXPECT_TRUE(talk->figure()->slide().asks);
  press(*talk, Qt::Key_B);
  EXPECT_EQ(talk->grab().toImage().pixelColor(300, 300), QColor(Qt::black));
  press(*talk, Qt::Key_PageDown);
  EXPECT_EQ(talk->index(), 1U) << "the first click only ends the blank";
  press(*talk, Qt::Key_PageDown);
  EXPECT_TRUE(talk->moving());
  talk->finishMotion();
  press(*talk, Qt::Key_H);
  EXPECT_EQ(talk->figure()->slide().mistake(), nullptr);
  press(*talk, Qt::Key_PageDown);
  EXPECT_NE(talk->figure()->slide().mistake(), nullptr);
  talk->finishMotion();

  press(*talk, Qt::Key_C);
  EXPECT_EQ(talk->grab().toImage().pixelColor(1, 1), QColor(Qt::white));
  photograph(*talk, "contrast");
  const double scale = talk->transform().m11();
  press(*talk, Qt::Key_S);
  EXPECT_LT(talk->grab().toImage().pixelColor(1, 1).lightness(), 150);
  photograph(*talk, "spotlight");
  press(*talk, Qt::Key_Z);
  EXPECT_GT(talk->transform().m11(), scale * 1.3);
  photograph(*talk, "zoom");
  press(*talk, Qt::Key_PageUp);
  EXPECT_EQ(talk->index(), 1U);
  press(*talk, Qt::Key_Escape);
  EXPECT_TRUE(eventually([&] { return talk.isNull(); }));
}

TEST_F(Classroom, ThePresenterKeepsTheControlsAndTheNextSlide) {
  auto* talk = new Presentation(deckOf(lessons::fileOf("lesson:pitch-and-padding")), 0, window.get());
  talk->startOn(window->screen(), window->screen());
  auto* console = talk->findChild<QWidget*>("console");
  activate(*console);
  press(*console, Qt::Key_PageDown);
  EXPECT_TRUE(talk->figure()->slide().asks);
  EXPECT_NE(static_cast<SlideView*>(console->findChild<QWidget*>("coming"))->figure()->slide().mistake(), nullptr);
  photograph(*console, "console");
  const QPointer watched = talk;
  console->close();
  EXPECT_TRUE(eventually([&] { return watched.isNull(); }));
}

TEST_F(Classroom, EverySlideIsSoundAndLargeEnoughToRead) {
  for (const lessons::Entry& entry : lessons::library()) {
    const figure::Deck deck = deckOf(entry.path);
    for (std::size_t index = 0; index < deck.size(); ++index) {
      for (const QSizeF screen : {QSizeF(1024, 768), QSizeF(1920, 1080)}) {
        SCOPED_TRACE(entry.name + ", slide " + std::to_string(index + 1) + " at " + std::to_string(screen.width()));
        const scene::Scene scene =
            figure::Figure(deck.at(index), {.aspect = screen.width() / screen.height()}, measurer()).at();
        EXPECT_THAT(flawsIn(scene.shapes, scene.size), IsEmpty());
        const double scale = std::min(screen.width() / scene.size.width, screen.height() / scene.size.height);
        double smallest = scene.size.height;
        for (const scene::Shape& shape : scene.shapes) {
          if (const auto* label = std::get_if<scene::Label>(&shape))
            smallest = std::min(smallest, scene::fontSize(label->font));
        }
        EXPECT_GE(scale * smallest * 40, screen.height() - 0.01);
      }
    }
  }
}

TEST_F(Classroom, TheExportDialogCopiesAndItsViewRedrawsTheSame) {
  window->open(caseTrace("line-votes.bug").c_str());
  ASSERT_TRUE(eventually([&] { return window->currentPage().runCursor().hasSteps(); }));
  press(*window, Qt::Key_E, Qt::ControlModifier);
  auto& dialog = find<ExportDialog>();
  const auto type = [&](const char* field, const char* text) {
    dialog.findChild<QLineEdit*>(field)->setText(text);
    ASSERT_TRUE(eventually([&] { return !dialog.busy(); }));
  };
  type("blocks", "nothing");
  EXPECT_THAT(dialog.findChild<QLabel*>("preview")->text().toStdString(), HasSubstr("no block called nothing"));
  type("blocks", "votes, gpuVotes");
  type("width", "900");
  photograph(dialog, "export");
  click("Copy");
  EXPECT_EQ(QApplication::clipboard()->image().width(), 1800);

  dialog.exportTo((folder / "dialog.svg").c_str());
  ASSERT_TRUE(eventually([&] { return !dialog.busy(); }));
  figure::View view;
  view.read(dialog.viewText().toStdString());
  EXPECT_EQ(view.step, "cudaMemcpy2D#1");
  exportDeck(figure::Deck(scene::Recording::open(caseTrace("line-votes.bug"))), view, folder / "again.svg");
  EXPECT_TRUE(contentsOf(folder / "dialog.svg") == contentsOf(folder / "again.svg"));
}

TEST_F(Classroom, ARunIsSavedAsALessonAndJoinedIntoALecture) {
  window->open(caseTrace("line-votes.bug").c_str());
  ASSERT_TRUE(eventually([&] { return window->currentPage().runCursor().hasSteps(); }));
  press(*window, Qt::Key_L, Qt::ControlModifier);
  auto& lesson = find<LessonDialog>();
  const std::filesystem::path file = lessons::usersFolder() / "votes.mlesson";
  lesson.saveTo(file.c_str());
  EXPECT_THAT(lesson.findChild<QLabel*>("problem")->text().toStdString(), HasSubstr("needs a title"));
  lesson.findChild<QLineEdit*>("title")->setText("Votes");
  lesson.findChild<QTableWidget*>()->item(0, 2)->setText("The pitch is {pitch}.");
  lesson.findChild<QTableWidget*>()->item(2, 1)->setText("Where to?");
  photograph(lesson, "save");
  lesson.saveTo(file.c_str());
  ASSERT_EQ(deckOf(file).size(), 3U);
  EXPECT_EQ(deckOf(file).at(0).caption, "The pitch is 512.");

  window->showPage(*page);
  click("Make a lecture…");
  auto& lecture = find<LectureDialog>();
  auto* list = lecture.findChild<QListWidget*>();
  list->item(list->count() - 2)->setCheckState(Qt::Checked);
  list->item(list->count() - 1)->setCheckState(Qt::Checked);
  list->setCurrentRow(list->count() - 1);
  click("Up");
  lecture.findChild<QLineEdit*>("title")->setText("Week 1");
  lecture.saveTo((folder / "week.mlesson").c_str());
  const lessons::Course course = lessons::readCourse(folder / "week.mlesson");
  ASSERT_EQ(course.lessons.size(), 2U);
  EXPECT_EQ(course.lessons[0].title, "Votes");
}

}  // namespace
}  // namespace memlane::ui
