#include "ui/lessons/lessons_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QDesktopServices>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QStackedLayout>
#include <QToolButton>
#include <QUrl>

#include "core/lessons/recording.h"
#include "ui/lessons/authoring.h"
#include "ui/lessons/gallery.h"
#include "ui/lessons/player.h"
#include "ui/paint/fonts.h"
#include "ui/window/style.h"

namespace memlane::ui {

LessonsPage::LessonsPage(MainWindow& window)
    : window_(window),
      faces_(new QStackedLayout(this)),
      gallery_(new Gallery([this](const lessons::Entry& entry) { choose(entry); })),
      player_(new Player([this](const figure::Slide& slide) { showSlide(slide); })),
      notice_(plainLabel()),
      opening_([this](const QString& message) {
        showGallery();
        say(message);
      }) {
  faces_->addWidget(makeFront());
  faces_->addWidget(player_);
  window.addPage("Lessons", this);
  gallery_->setFocus();
  window.addRunCommand(ui::addAction(window, "Save as a lesson…", QKeySequence("Ctrl+L"), [&window] {
    const Cursor& cursor = window.currentPage().runCursor();
    (new LessonDialog(cursor.recording(), cursor.step(), &window))->open();
  }));
}

LessonsPage::~LessonsPage() { stop_.request_stop(); }

QWidget* LessonsPage::makeFront() {
  auto* front = new QWidget;
  QAction* own = ui::addAction(*front, "Open your program", {}, [this] { window_.chooseFile(); });
  QAction* lecture = ui::addAction(*front, "Make a lecture…", {}, [this] {
    auto* dialog = new LectureDialog(this);
    connect(dialog, &QDialog::accepted, gallery_, &Gallery::reload);
    dialog->open();
  });
  QAction* folder = ui::addAction(*front, "My lessons folder", {}, [this] {
    const QString path = qString(lessons::usersFolder().string());
    std::error_code error;
    create_directories(lessons::usersFolder(), error);
    say("Lessons that you put in " + path + " are listed here.");
    if (!error) QDesktopServices::openUrl(QUrl::fromLocalFile(path));
  });
  QLabel* heading = plainLabel("", "See what CUDA does to memory");
  heading->setStyleSheet("font-size: 22px; font-weight: 600;");
  auto* words = new QVBoxLayout;
  words->addWidget(heading);
  words->addWidget(
      plainLabel("muted", "Each lesson is a real run of a small program: first with a mistake, then corrected."));
  auto* top = new QHBoxLayout;
  top->setContentsMargins(7, 0, 16, 4);
  top->addLayout(words, 1);
  for (QToolButton* button : {buttonFor(folder), buttonFor(lecture), buttonFor(own, "primary")}) top->addWidget(button);
  notice_->setObjectName("notice");
  notice_->setWordWrap(true);
  notice_->setMargin(7);
  notice_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  notice_->hide();
  auto* layout = new QVBoxLayout(front);
  layout->setContentsMargins(16, 18, 6, 0);
  layout->addLayout(top);
  layout->addWidget(notice_);
  layout->addWidget(gallery_, 1);
  return front;
}

QWidget* LessonsPage::makeTools() {
  QAction* all = ui::addAction(*player_, "All lessons", Qt::Key_Escape, [this] { showGallery(); });
  QAction* edit = ui::addAction(*player_, "Edit and run", QKeySequence("Ctrl+R"),
                                [this] { window_.edit(runCursor().recording(), runCursor().step()); });
  auto* tools = new QWidget;
  auto* row = new QHBoxLayout(tools);
  row->setContentsMargins({});
  for (QToolButton* button : {buttonFor(all), buttonFor(edit)}) {
    row->addWidget(button);
    button->hide();
    connect(faces_, &QStackedLayout::currentChanged, button, [button](int face) { button->setVisible(face == 1); });
  }
  return tools;
}

bool LessonsPage::takes(const QString& path) const { return path.endsWith(qString(lessons::kExtension)); }

void LessonsPage::open(const QString& path) {
  opening_.request([this, path] {
    return [this, deck = lessons::deckOf(lessons::readCourse(path.toStdString()))] {
      say({});
      faces_->setCurrentWidget(player_);
      player_->setDeck(deck);
      player_->setFocus();
    };
  });
}

std::pair<figure::Deck, std::size_t> LessonsPage::slides() { return {player_->deck(), player_->index()}; }

void LessonsPage::choose(const lessons::Entry& entry) {
  const QString path = qString(entry.path.string());
  if (entry.isRecorded()) return open(path);
  auto* question = new QMessageBox(
      QMessageBox::Question, "Record a lesson",
      path + " is a program. To record it, memlane builds it and runs it on this computer.", QMessageBox::Cancel, this);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setTextFormat(Qt::PlainText);
  question->setDefaultButton(QMessageBox::Cancel);
  connect(question->addButton("Build and run", QMessageBox::AcceptRole), &QPushButton::clicked, this,
          [this, entry] { record(entry.path); });
  connect(question->addButton("Read it first", QMessageBox::ActionRole), &QPushButton::clicked, this,
          [this, path] { window_.open(path); });
  question->open();
}

void LessonsPage::record(const std::filesystem::path& source) {
  say("Building and running " + qString(source.filename().string()) + "…");
  opening_.request([this, source, stop = stop_.get_token()] {
    const std::filesystem::path file = std::filesystem::path(source).replace_extension(lessons::kExtension);
    lessons::writeCourse(file, lessons::recordLesson(source, stop));
    return [this, file] { open(qString(file.string())); };
  });
}

void LessonsPage::showSlide(const figure::Slide& slide) {
  setWindowTitle(qString(slide.topic));
  runCursor().setRecording(slide.recording, slide.step);
}

void LessonsPage::showGallery() {
  faces_->setCurrentIndex(0);
  setWindowTitle({});
  runCursor().setRecording(nullptr);
  gallery_->setFocus();
}

void LessonsPage::say(const QString& text) {
  notice_->setText(text);
  notice_->setVisible(!text.isEmpty());
}

}  // namespace memlane::ui
