#include "ui/window/runner.h"

#include "core/run/build/command.h"
#include "core/run/build/toolkit.h"
#include "core/run/temporary_folder.h"
#include "core/trace/output_file.h"
#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

QString activityText(const run::Activity& activity) {
  QString text = activity.stage == run::Activity::Stage::Building ? "Compiling" : "Running";
  if (!activity.subject.empty()) text += ' ' + qString(activity.subject);
  return activity.blocks > 0 ? text + QString(", %1 %").arg(100 * activity.blocksDone / activity.blocks) : text + "…";
}

}  // namespace

Runner::Runner(QObject* parent) : QObject(parent), job_([this](const QString& message) { Q_EMIT failed(message); }) {}

Runner::~Runner() { stop(); }

void Runner::stop() { stop_.request_stop(); }

void Runner::abandon() {
  stop();
  stop_ = {};
  ++request_;
  busy_ = false;
  Q_EMIT activityChanged({});
}

std::filesystem::path Runner::stagedName(const std::filesystem::path& name) {
  std::filesystem::path staged;
  for (const std::filesystem::path& part : name.lexically_normal().relative_path()) {
    if (part != "..") staged /= part;
  }
  return staged;
}

void Runner::post(unsigned request, std::function<void()> action) {
  QMetaObject::invokeMethod(
      this,
      [this, request, action = std::move(action)] {
        if (request == request_) action();
      },
      Qt::QueuedConnection);
}

void Runner::start(const QString& activity, std::function<Recorded(const std::stop_token&)> work) {
  abandon();
  busy_ = true;
  Q_EMIT activityChanged(activity);
  job_.request([this, work = std::move(work), token = stop_.get_token(), request = request_] {
    Recorded recording;
    QString failure;
    try {
      recording = work(token);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    return [=, this] {
      if (request != request_) return;
      abandon();
      if (!failure.isEmpty()) return Q_EMIT failed(failure);
      recording ? Q_EMIT finished(recording) : Q_EMIT toolkitFetched();
    };
  });
}

void Runner::open(const std::filesystem::path& trace) {
  start("Opening…", [trace](const std::stop_token&) { return scene::Recording::open(trace); });
}

void Runner::fetchToolkit() {
  start("Fetching nvcc…", [](const std::stop_token& stop) {
    const run::CommandResult result =
        run::runCommand({.words = run::Toolkit::fetchCommand(), .stopped = [&] { return stop.stop_requested(); }});
    if (!result.succeeded) throw run::RequestError(result.output + "nvcc could not be fetched.");
    return nullptr;
  });
}

void Runner::run(run::Request request, std::vector<Text> texts) {
  const auto print = [this, id = request_ + 1, total = std::make_shared<std::size_t>()](std::string_view text) {
    constexpr std::size_t kMostWhileRunning = std::size_t{256} << 10U;  // a flood must not drown the UI thread
    *total += text.size();
    if (*total <= kMostWhileRunning) post(id, [this, copy = qString(text)] { Q_EMIT printed(copy); });
  };
  request.onOutput = request.onBuildOutput = print;
  request.onActivity = [this, id = request_ + 1](const run::Activity& activity) {
    post(id, [this, text = activityText(activity)] { Q_EMIT activityChanged(text); });
  };
  start("Starting…", [request = std::move(request), texts = std::move(texts)](const std::stop_token& stop) mutable {
    const run::TemporaryFolder temporary;
    if (!texts.empty()) request.folder = temporary.path() / "sources";
    for (const Text& text : texts) {
      const std::filesystem::path path = request.folder / stagedName(text.name);
      std::filesystem::create_directories(path.parent_path());
      trace::writeFile(path, text.contents);
    }
    request.trace = temporary.path() / "run.mlane";
    request.stop = stop;
    run::record(request);
    return scene::Recording::open(request.trace);
  });
}

}  // namespace memlane::ui
