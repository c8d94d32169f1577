#pragma once

#include <QDialog>

#include "core/figure/view.h"
#include "ui/window/latest_job.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace memlane::ui {

/// Previews a slide as it will be exported. Its fields are the lines of a view file, so what it saves redraws the same.
class ExportDialog : public QDialog {
 public:
  ExportDialog(figure::Deck deck, std::size_t index, double time, QWidget* parent);

  [[nodiscard]] QString viewText() const;
  /// Off the UI thread; the status line says how it went.
  void exportTo(const QString& path);
  [[nodiscard]] bool busy() const { return previewing_.busy() || exporting_.busy(); }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// Gives the field's value, or nothing to leave the setting out. Several lines repeat the setting.
  using Reader = std::function<QString()>;
  void addField(const QString& label, const QString& setting, QWidget* widget, Reader reader);
  void addChoice(const QString& label, const QString& setting, const QList<std::pair<QString, QString>>& choices);
  void addText(const QString& label, const QString& setting, const QString& example, const QString& text = {});
  void addFlag(const QString& label, const QString& setting);
  void addFields(std::size_t index, double time);
  QLayout* makeButtons();
  void refresh();
  void showPreview();
  void chooseFile();
  void saveView();

  figure::Deck deck_;
  QString anchor_;
  std::vector<std::pair<QString, Reader>> fields_;
  QFormLayout* form_;
  QComboBox* format_;
  QLabel* preview_;
  QLabel* status_;
  std::vector<QPushButton*> needPicture_;
  QImage image_;
  LatestJob previewing_;
  LatestJob exporting_;
};

}  // namespace memlane::ui
