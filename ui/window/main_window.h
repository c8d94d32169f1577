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

  /// Takes `page` over and gives it a button in the bar. Its windowTitle is shown beside them.
  void addPage(const QString& name, Page* page);
  /// Shows the file or folder on the page that takes it.
  void open(const QString& path);
  [[nodiscard]] Page& currentPage() const;

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* makeBar();
  QMenu* makeMenu();
  void showPage(int index);
  void followPage();
  void exportStep();
  void copyPicture();

  QStackedWidget* pages_;
  QButtonGroup* pageButtons_;
  QBoxLayout* pageRow_;
  QBoxLayout* toolRow_;
  std::vector<QWidget*> tools_;  ///< by page
  QLabel* title_;
  QLabel* device_;
  QAction* export_ = nullptr;
  QAction* copy_ = nullptr;
  LatestJob exporting_;
};

}  // namespace memlane::ui
