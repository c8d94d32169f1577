#pragma once

#include "core/run/run.h"
#include "core/scene/recording.h"
#include "ui/window/latest_job.h"

namespace memlane::ui {

/// Opens traces, and builds and records programs, off the UI thread. Only the latest request's result is given.
class Runner : public QObject {
  Q_OBJECT

 public:
  /// A source that is in no file. It is written into a temporary folder, where the run then takes place.
  struct Text {
    std::filesystem::path name;
    std::string contents;
  };

  explicit Runner(QObject* parent = nullptr);
  ~Runner() override;

  void open(const std::filesystem::path& trace);
  /// The runner gives `request` its trace, its stop token and its callbacks.
  void run(run::Request request, std::vector<Text> texts = {});
  /// Gives `toolkitFetched` or `failed`.
  void fetchToolkit();
  /// What was recorded so far is still shown.
  void stop();
  /// Stops, and gives no result.
  void abandon();
  [[nodiscard]] bool busy() const { return busy_; }

  /// Where a text with this name goes, which is never outside its folder.
  static std::filesystem::path stagedName(const std::filesystem::path& name);

 Q_SIGNALS:
  /// Empty when the work has ended.
  void activityChanged(const QString& text);
  void printed(const QString& text);
  void finished(const std::shared_ptr<const memlane::scene::Recording>& recording);
  void failed(const QString& message);
  void toolkitFetched();

 private:
  using Recorded = std::shared_ptr<const scene::Recording>;
  void start(const QString& activity, std::function<Recorded(const std::stop_token&)> work);
  /// From any thread. Dropped if a newer request has been made by then.
  void post(unsigned request, std::function<void()> action);

  std::stop_source stop_;
  unsigned request_ = 0;
  bool busy_ = false;
  LatestJob job_;
};

}  // namespace memlane::ui
