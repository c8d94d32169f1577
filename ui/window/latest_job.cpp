#include "ui/window/latest_job.h"

#include <utility>

namespace memlane::ui {

LatestJob::LatestJob(std::function<void(const QString&)> onFailure) : onFailure_(std::move(onFailure)) {}

void LatestJob::request(Work work) {
  waiting_ = std::move(work);
  if (!busy()) startWaiting();
}

void LatestJob::startWaiting() {
  if (!waiting_) return;
  thread_ = std::jthread([this, work = std::exchange(waiting_, {})] {
    std::function<void()> deliver;
    try {
      deliver = work();
    } catch (const std::exception& error) {
      deliver = [this, message = QString::fromUtf8(error.what())] { onFailure_(message); };
    }
    QMetaObject::invokeMethod(
        this,
        [this, deliver] {
          thread_.join();
          startWaiting();
          deliver();
        },
        Qt::QueuedConnection);
  });
}

}  // namespace memlane::ui
