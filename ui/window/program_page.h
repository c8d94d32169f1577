#pragma once

#include "ui/window/page.h"
#include "ui/window/runner.h"

class QPlainTextEdit;

namespace memlane::ui {

class FindingCard;
class RunOptions;
class SceneView;
class SourcePane;

/// The user's own program: its sources, its run, and editing and running it again.
class ProgramPage : public Page {
 public:
  explicit ProgramPage(QWidget* parent = nullptr);

  QWidget* makeTools() override;
  /// A trace, a source or a project's folder.
  void open(const QString& path) override;
  /// A run that is open already, as if its trace had been chosen.
  void open(const std::shared_ptr<const scene::Recording>& recording, scene::StepIndex step);
  bool mayClose() override;

 private:
  QWidget* makeLeftSide();
  QWidget* makeRightSide();
  void openSources(const QString& path);
  /// Blocks of `fullBlockSize` bytes are recorded whole, and the cursor then keeps its step.
  void run(std::uint64_t fullBlockSize = 0);
  /// What to give the compiler. Of several programs in a folder, that is the one in view, or else the last that ran.
  QStringList sourcesAndHeaderFolders();
  void showRun(const std::shared_ptr<const scene::Recording>& recording);
  void showFailure(const QString& message);
  void print(const QString& text);
  void showMemoryPlot(bool shown);
  void find();
  void retitle();

  Runner runner_{this};
  QString name_;
  QString program_;  ///< the source with the main that last ran
  std::optional<scene::StepIndex> stepToKeep_;
  QString traceBeingOpened_;
  std::uint64_t deviceMemory_ = 0;  ///< of the emulated device that an opened trace ran on
  SourcePane* sources_;
  RunOptions* options_;
  QPlainTextEdit* output_;
  SceneView* view_;
  FindingCard* card_;
  QWidget* plot_ = nullptr;
  LatestJob finding_;
};

}  // namespace memlane::ui
