#include "ui/window/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QClipboard>
#include <QCloseEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTextDocument>
#include <QToolButton>

#include "core/lessons/library.h"
#include "ui/export/stills.h"
#include "ui/paint/fonts.h"
#include "ui/present/presentation.h"
#include "ui/window/export_dialog.h"
#include "ui/window/finding_card.h"
#include "ui/window/program_page.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

constexpr int kMostRecent = 10;

void rememberOpened(const QString& path) {
  QSettings settings;
  QStringList recent = settings.value("recent").toStringList();
  recent.removeAll(path);
  recent.prepend(path);
  settings.setValue("recent", recent.mid(0, kMostRecent));
}

/// On a small screen the title bar would push the timeline off its foot.
void takeFirstSize(QWidget& window) {
  constexpr QSize kRoomy(1600, 900);
  constexpr QSize kFrame(20, 60);
  window.resize(kRoomy.boundedTo(window.screen()->availableSize() - kFrame));
}

void applyChosenTheme() { applyTheme(QSettings().value("theme", "system").toString().toStdString()); }

void addThemes(QMenu& menu) {
  auto* group = new QActionGroup(&menu);
  for (const QString name : {"System", "Light", "Dark"}) {
    QAction* action = group->addAction(menu.addAction(name, [name] {
      QSettings().setValue("theme", name.toLower());
      applyChosenTheme();
    }));
    action->setCheckable(true);
    action->setChecked(QSettings().value("theme", "system") == name.toLower());
  }
}

}  // namespace

MainWindow::MainWindow()
    : pages_(new QStackedWidget),
      pageButtons_(new QButtonGroup(this)),
      pageRow_(new QHBoxLayout),
      toolRow_(new QHBoxLayout),
      title_(plainLabel("heading")),
      device_(plainLabel("muted")),
      exporting_(
          [this](const QString& message) { QMessageBox::warning(this, "Export", Qt::convertFromPlainText(message)); }) {
  applyChosenTheme();
  setWindowIcon(QIcon(":/application/memlane.svg"));
  setAcceptDrops(true);
  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(makeBar());
  layout->addWidget(pages_, 1);
  setCentralWidget(content);
  connect(pageButtons_, &QButtonGroup::idClicked, this, qOverload<int>(&MainWindow::showPage));
  addPage("My program", new ProgramPage);
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) takeFirstSize(*this);
}

QWidget* MainWindow::makeBar() {
  QAction* present = ui::addAction(*this, "Present", Qt::Key_F5, [this] { this->present(); });
  QAction* exporting = ui::addAction(*this, "Export…", QKeySequence("Ctrl+E"), [this] { exportStep(); });
  QAction* open = ui::addAction(*this, "Open…", QKeySequence::Open, [this] { chooseFile(); });
  QToolButton* more = buttonFor(ui::addAction(*this, "Menu", {}, [] {}), "flat");
  more->defaultAction()->setIcon(iconOf("three-dots-vertical"));
  more->setMenu(menu_ = makeMenu());
  runCommands_ = {present, exporting, copy_};
  more->setPopupMode(QToolButton::InstantPopup);
  device_->setObjectName("device");

  auto* bar = new QFrame;
  bar->setProperty("role", "bar");
  auto* layout = new QHBoxLayout(bar);
  layout->setContentsMargins(14, 8, 10, 8);
  layout->addLayout(pageRow_);
  layout->addSpacing(12);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  layout->addWidget(title_, 1);
  layout->addWidget(device_);
  layout->addSpacing(12);
  layout->addLayout(toolRow_);
  for (QToolButton* button : {buttonFor(open), buttonFor(present), buttonFor(exporting), more})
    layout->addWidget(button);
  return bar;
}

QMenu* MainWindow::makeMenu() {
  auto* menu = new QMenu(this);
  menu->addAction(ui::addAction(*this, "Open a folder…", QKeySequence("Ctrl+Shift+O"), [this] {
    if (const QString path = QFileDialog::getExistingDirectory(this, "Open a project"); !path.isEmpty()) open(path);
  }));
  QMenu* recent = menu->addMenu("Open recent");
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : QSettings().value("recent").toStringList()) {
      recent->addAction(QString(path).replace('&', "&&"), [this, path] { open(path); });
    }
    recent->setEnabled(!recent->isEmpty());
  });
  copy_ = ui::addAction(*this, "Copy the picture", QKeySequence("Ctrl+Shift+C"), [this] { copyPicture(); });
  menu->addAction(copy_);
  addThemes(*menu->addMenu("Theme"));
  menu->addAction(ui::addAction(*this, "Quit", QKeySequence("Ctrl+Q"), [this] { close(); }));
  return menu;
}

void MainWindow::addPage(const QString& name, Page* page) {
  const int index = pages_->addWidget(page);
  auto* button = new QToolButton;
  button->setText(name);
  button->setCheckable(true);
  button->setProperty("role", "page");
  pageButtons_->addButton(button, index);
  pageRow_->insertWidget(0, button);
  for (int place = 0; place <= index; ++place)
    pageButtons_->button(index - place)->setShortcut(QKeySequence(QString("Ctrl+%1").arg(place + 1)));
  for (const FindingCard* card : page->findChildren<FindingCard*>()) {
    connect(card, &FindingCard::lessonWanted, this,
            [this](const QString& name) { open(qString(lessons::fileOf("lesson:" + name.toStdString()).string())); });
  }
  if (QWidget* tools = tools_.emplace_back(page->makeTools())) toolRow_->addWidget(tools);
  connect(page, &QWidget::windowTitleChanged, this, &MainWindow::followPage);
  connect(&page->runCursor(), &Cursor::recordingChanged, this, &MainWindow::followPage);
  showPage(pages_->currentIndex());
}

void MainWindow::addRunCommand(QAction* action) {
  menu_->insertAction(copy_, runCommands_.emplace_back(action));
  followPage();
}

void MainWindow::showPage(Page& page) { showPage(pages_->indexOf(&page)); }

Page& MainWindow::currentPage() const { return *static_cast<Page*>(pages_->currentWidget()); }

void MainWindow::showPage(int index) {
  if (index != pages_->currentIndex()) currentPage().runCursor().pause();
  pages_->setCurrentIndex(index);
  pageButtons_->button(index)->setChecked(true);
  for (int page = 0; page < pages_->count(); ++page) {
    pageButtons_->button(page)->setVisible(pages_->count() > 1);
    if (tools_[page] != nullptr) tools_[page]->setVisible(page == index);
  }
  followPage();
}

void MainWindow::followPage() {
  const Cursor& cursor = currentPage().runCursor();
  const QString title = currentPage().windowTitle();
  title_->setText(title);
  setWindowTitle(title.isEmpty() ? "memlane" : title + " – memlane");
  for (QAction* action : runCommands_) action->setEnabled(cursor.hasSteps());
  device_->setVisible(cursor.hasSteps());
  if (!cursor.hasSteps()) return;
  const scene::Recording& recording = *cursor.recording();
  const std::size_t unchecked = recording.diagnosis.unchecked.size();
  device_->setText(qString(recording.deviceName() +
                           (unchecked > 0 ? " · " + rules::counted(unchecked, "rule") + " not checked" : "")));
  QStringList details{qString(recording.uncheckedText())};
  for (const std::string& remark : recording.diagnosis.remarks) details << qString(remark);
  const QString tip = details.join('\n').trimmed();
  device_->setToolTip(tip.isEmpty() ? tip : Qt::convertFromPlainText(tip, Qt::WhiteSpaceNormal));
  device_->setAccessibleDescription(tip);
}

void MainWindow::open(const QString& path) {
  int index = pages_->count() - 1;
  while (index > 0 && !static_cast<Page*>(pages_->widget(index))->takes(path)) --index;
  showPage(index);
  const QFileInfo file(path);
  if (file.exists()) rememberOpened(file.absoluteFilePath());
  currentPage().open(file.absoluteFilePath());
}

void MainWindow::chooseFile() {
  const QString path = QFileDialog::getOpenFileName(this, "Open a source, a trace, a lesson or a matrix");
  if (!path.isEmpty()) open(path);
}

void MainWindow::edit(const std::shared_ptr<const scene::Recording>& recording, scene::StepIndex step) {
  showPage(0);
  static_cast<ProgramPage&>(currentPage()).open(recording, step);
}

void MainWindow::exportStep() {
  Cursor& cursor = currentPage().runCursor();
  if (cursor.playing()) cursor.seek(cursor.step());
  auto [deck, index] = currentPage().slides();
  auto* dialog = new ExportDialog(std::move(deck), index, cursor.time(), this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

void MainWindow::present() {
  currentPage().runCursor().pause();
  const auto [deck, index] = currentPage().slides();
  (new Presentation(deck, index, this))->start();
}

void MainWindow::copyPicture() {
  const auto [deck, index] = currentPage().slides();
  exporting_.request([slide = deck.at(index), time = currentPage().runCursor().time(), theme = currentTheme().name] {
    const QImage image = imageOf(figure::Figure(slide, {}, measurer()).at(time), {.theme = std::string(theme)});
    return [image] { QApplication::clipboard()->setImage(image); };
  });
}

bool MainWindow::event(QEvent* event) {
  // Queued, since the style cannot be replaced while Qt is telling the widgets of the desktop's change.
  if (event->type() == QEvent::ThemeChange) QMetaObject::invokeMethod(this, applyChosenTheme, Qt::QueuedConnection);
  return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  for (int page = 0; page < pages_->count(); ++page) {
    if (!static_cast<Page*>(pages_->widget(page))->mayClose()) return event->ignore();
  }
  QSettings().setValue("geometry", saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  if (!urls.isEmpty() && urls.front().isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) { open(event->mimeData()->urls().value(0).toLocalFile()); }

}  // namespace memlane::ui
