// Frames, seeks and opening in the real window at 1920×1080, drawn in software, on traces of real runs.
#include <fmt/format.h>
#include <sys/resource.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QLoggingCategory>
#include <QProcess>
#include <ctime>
#include <random>

#include "core/run/run.h"
#include "tests/support/scratch_folder.h"
#include "ui/window/main_window.h"
#include "ui/window/scene_view.h"

namespace {

using namespace memlane;

constexpr int kFrames = 600;

/// Processor time is given too, since elapsed time on a busy machine is mostly waiting.
class Times {
 public:
  void take(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    QElapsedTimer timer;
    timer.start();
    work();
    elapsed_.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
    processor_.push_back(1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }

  void print(std::string_view name) {
    fmt::print("{:<42} elapsed {}   CPU {}\n", name, summary(elapsed_), summary(processor_));
  }

 private:
  static std::string summary(std::vector<double>& times) {
    std::ranges::sort(times);
    return fmt::format("{:6.2f} {:6.2f} {:6.2f}", times[times.size() / 2], times[times.size() * 99 / 100],
                       times.back());
  }

  std::vector<double> elapsed_;
  std::vector<double> processor_;
};

class Stand {
 public:
  explicit Stand(const std::filesystem::path& trace) : view(*window.findChild<ui::SceneView*>()) {
    window.resize(1920, 1080);
    window.open(trace.c_str());
    window.show();
    while (view.diagram() == nullptr) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    cursor().pause();
    settle();
  }

  ui::Cursor& cursor() const { return window.currentPage().runCursor(); }

  /// Until the picture that was asked for is on the screen.
  void settle() const {
    do {
      while (view.busy()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
      QCoreApplication::processEvents();
    } while (view.busy());
  }

  void measure(std::string_view name, int count, const std::function<void(int)>& change) const {
    Times times;
    for (int i = 0; i < count; ++i) {
      times.take([&] {
        change(i);
        settle();
      });
    }
    times.print(name);
  }

  void measurePlaying(std::string_view name) const {
    measure(name, kFrames, [&](int frame) { cursor().seek(cursor().step(), static_cast<double>(frame) / kFrames); });
  }

  void measureSeeking(std::string_view name) const {
    std::mt19937 random(1);
    measure(name, 200, [&](int) { cursor().seek(random() % cursor().recording()->history.stepCount()); });
  }

  ui::MainWindow window;
  ui::SceneView& view;
};

void measureZooming(const Stand& stand) {
  for (const scene::Box& box : stand.view.diagram()->arrangement().boxes) {
    if (box.item->block.range.size < (1U << 30U)) continue;
    stand.view.zoom(1, stand.view.widgetPoint(box.cells.front().rect.centre()));
    break;
  }
  stand.settle();
  if (stand.view.closeup() == nullptr) throw std::runtime_error("the block did not open");
  // From the whole block down to its bytes, which takes 38 notches, and most of the way back.
  stand.measure("frame, zooming a 1 GiB block", kFrames, [&](int frame) {
    stand.view.zoom(frame < kFrames / 2 ? 0.13 : -0.12, stand.view.widgetPoint({92, 64}));
  });
}

/// In a process of its own, which prints what it has used once the first picture is on the screen.
void measureOpening(std::string_view name, const std::filesystem::path& trace) {
  std::vector<qint64> times;
  std::string peak;
  for (int i = 0; i < 5; ++i) {
    QElapsedTimer timer;
    timer.start();
    QProcess process;
    process.start(QCoreApplication::applicationFilePath(), {trace.c_str()});
    process.waitForReadyRead();
    times.push_back(timer.elapsed());
    peak = process.readAll().toStdString();
    process.waitForFinished();
  }
  std::ranges::sort(times);
  fmt::print("{:<42} elapsed {} ms, {}\n", name, times[times.size() / 2], peak);
}

}  // namespace

int main(int argc, char** argv) {
  const testing::ScratchFolder folder;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) qputenv(name, folder.path().c_str());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  QLoggingCategory::setFilterRules("default.warning=false");
  const QApplication application(argc, argv);
  if (argc > 1) {
    const Stand stand(argv[1]);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("CPU {} ms, peak memory {} MB", 1000 * std::clock() / CLOCKS_PER_SEC,
               usage.ru_maxrss * 1024 / 1'000'000);
    return std::fflush(stdout);
  }
  const auto record = [&](const std::string& program) {
    run::record({.sourcesAndFlags = {PROGRAM},
                 .arguments = {program},
                 .device = run::DeviceChoice::Emulated,
                 .trace = folder / (program + ".mlane")});
    return folder / (program + ".mlane");
  };
  const std::filesystem::path copy = record("copy");
  const std::filesystem::path blocks = record("blocks");
  const std::filesystem::path steps = record("steps");
  measureOpening("start to first picture", copy);
  measureOpening("start to first picture, a million steps", steps);
  fmt::print("Milliseconds: median, 99th percentile, worst\n");
  Stand(copy).measurePlaying("frame, a copy playing");
  measureZooming(Stand(record("huge")));
  Stand(blocks).measurePlaying("frame, a copy among 10,000 live blocks");
  Stand(blocks).measureSeeking("seek, up to 10,000 live blocks");
  Stand(steps).measureSeeking("seek, a million steps");
}
