#pragma once

#include <QObject>
#include <functional>
#include <thread>

namespace memlane::ui {

/// Does slow work off the UI thread, one piece at a time. A newer request replaces one that is still waiting, so
/// scrubbing never builds a backlog.
class LatestJob : public QObject {
 public:
  /// Runs on another thread, and returns what is then to be done on the UI thread.
  using Work = std::function<std::function<void()>()>;

  /// `onFailure` is given the message of anything that the work throws.
  explicit LatestJob(std::function<void(const QString&)> onFailure);

  void request(Work work);
  [[nodiscard]] bool busy() const { return thread_.joinable(); }

 private:
  void startWaiting();

  std::function<void(const QString&)> onFailure_;
  Work waiting_;
  std::jthread thread_;
};

}  // namespace memlane::ui
