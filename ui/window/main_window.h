#pragma once

#include <QMainWindow>

#include "ui/window/latest_job.h"
#include "ui/window/page.h"

class QBoxLayout;
class QButtonGroup;
class QLabel;
class QMenu;
class QStackedWidget;

namespace memlane::ui {

class MainWindow : public QMainWindow {
 public:
  /// Starts with the page for the user's own program.
  MainWindow();

  /// Takes `page` over and gives it a button in the bar, before the others. Its windowTitle is shown beside them.
  void addPage(const QString& name, Page* page);
  /// Shows the file or folder on the page that takes it.
  void open(const QString& path);
  void chooseFile();
  /// Shows a run and its sources on the page for the user's own program.
  void edit(const std::shared_ptr<const scene::Recording>& recording, scene::StepIndex step);
  void showPage(Page& page);
  [[nodiscard]] Page& currentPage() const;
  /// Puts `action` in the menu, and enables it whenever the current page has steps.
  void addRunCommand(QAction* action);

 protected:
  bool event(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* makeBar();
  QMenu* makeMenu();
  void showPage(int index);
  void followPage();
  void exportStep();
  void present();
  void copyPicture();

  QStackedWidget* pages_;
  QButtonGroup* pageButtons_;
  QBoxLayout* pageRow_;
  QBoxLayout* toolRow_;
  std::vector<QWidget*> tools_;  ///< by page
  QLabel* title_;
  QLabel* device_;
  QMenu* menu_ = nullptr;
  QAction* copy_ = nullptr;
  std::vector<QAction*> runCommands_;
  LatestJob exporting_;
};

}  // namespace memlane::ui
