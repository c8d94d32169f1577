// Times the real window, at 1920×1080 and drawn in software, on a small input and on one ten times as large, and prints
// a Markdown table. An argument keeps only the rows whose names contain it.
#include <fmt/format.h>

#include <QAction>
#include <QApplication>
#include <QLoggingCategory>
#include <QProcess>
#include <QSpinBox>
#include <chrono>
#include <fstream>
#include <random>

#include "core/lessons/library.h"
#include "core/run/run.h"
#include "tests/support/scratch_folder.h"
#include "ui/lab/lab_page.h"
#include "ui/lessons/lessons_page.h"
#include "ui/present/presentation.h"
#include "ui/window/main_window.h"
#include "ui/window/runner.h"
#include "ui/window/scene_view.h"

namespace {

using namespace memlane;
using Path = std::filesystem::path;

constexpr int kFrames = 300;
constexpr int kSeeks = 100;

double millisecondsNow() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Of the times that `count` rounds of `work` take, the one at this percentile.
double percentile(int percent, int count, const std::function<void(int)>& work) {
  std::vector<double> times;
  for (int round = 0; round < count; ++round) {
    const double start = millisecondsNow();
    work(round);
    times.push_back(millisecondsNow() - start);
  }
  std::ranges::sort(times);
  return times[(times.size() - 1) * percent / 100];
}

/// The window as memlane-gui makes it.
class Stand {
 public:
  explicit Stand(const Path& file = {}) : lab_(new ui::LabPage) {
    window_.addPage("Lab", lab_);
    new ui::LessonsPage(window_);
    window_.resize(1920, 1080);
    window_.show();
    file.empty() ? window_.showPage(*lab_) : window_.open(file.c_str());
    settle();
    cursor().pause();
  }

  void open(const Path& file) { window_.open(file.c_str()); }

  [[nodiscard]] ui::Page& page() const { return window_.currentPage(); }
  [[nodiscard]] ui::Cursor& cursor() const { return page().runCursor(); }
  [[nodiscard]] ui::SceneView& view() const { return *page().findChild<ui::SceneView*>(); }

  /// Times each change until its picture is on the screen.
  double time(int percent, int count, const std::function<void(int)>& change) const {
    return percentile(percent, count, [&](int round) {
      change(round);
      settle();
    });
  }

  void settle() const {
    const auto isBusy = [&] { return window_.findChild<ui::Runner*>()->busy() || lab_->busy() || view().busy(); };
    do {
      while (isBusy()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
      QCoreApplication::processEvents();
    } while (isBusy());
  }

 private:
  ui::MainWindow window_;
  ui::LabPage* lab_;
};

/// In a process of its own, which writes its peak memory once the first picture is on the screen.
QByteArray start(QProcess& process, const Path& file) {
  process.start(QCoreApplication::applicationFilePath(), {"--open", file.c_str()});
  if (!process.waitForReadyRead()) throw std::runtime_error("the window did not open");
  return process.readAll();
}

double starting(const Path& file) {
  std::array<QProcess, 3> processes;
  const double time = percentile(50, processes.size(), [&](int round) { start(processes.at(round), file); });
  for (QProcess& process : processes) process.waitForFinished();
  return time;
}

std::string memoryAtStart(const Path& file) {
  QProcess process;
  const QByteArray megabytes = start(process, file);
  process.waitForFinished();
  return megabytes.toStdString();
}

/// getrusage would count what the parent held when it started this process.
std::uint64_t peakMegabytes() {
  std::ifstream status("/proc/self/status");
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kibibytes;
  return kibibytes * 1024 / 1'000'000;
}

double seeking(const Path& trace) {
  const Stand stand(trace);
  std::mt19937 random(1);
  const scene::StepIndex steps = stand.cursor().recording()->history.stepCount();
  return stand.time(99, kSeeks, [&](int) { stand.cursor().seek(random() % steps); });
}

double playing(const Path& trace) {
  const Stand stand(trace);
  return stand.time(99, kFrames, [&](int frame) { stand.cursor().seek(stand.cursor().step(), 1.0 * frame / kFrames); });
}

const scene::Box& largestBoxOf(const Stand& stand) {
  return *std::ranges::max_element(stand.view().diagram()->arrangement().boxes, {},
                                   [](const scene::Box& box) { return box.item->block.range.size; });
}

double zooming(const Path& trace) {
  const Stand stand(trace);
  stand.view().zoom(1, stand.view().widgetPoint(largestBoxOf(stand).cells.front().rect.centre()));
  stand.settle();
  if (stand.view().closeup() == nullptr) throw std::runtime_error("the block did not open");
  // From the whole block down to its bytes, which takes 38 notches, and most of the way back.
  return stand.time(99, kFrames, [&](int frame) {
    stand.view().zoom(frame < kFrames / 2 ? 0.26 : -0.24, stand.view().widgetPoint({92, 64}));
  });
}

double presenting(const Path& trace) {
  const Stand stand(trace);
  auto* talk = new ui::Presentation(stand.page().slides().first, stand.cursor().step(), &stand.page());
  talk->start();
  return stand.time(100, 6, [&](int) { talk->findChild<QAction*>("Back")->trigger(); });
}

double rerunning(const Path& source) {
  const Stand stand(source);
  const double time = stand.time(50, 5, [&](int) { stand.page().findChild<QAction*>("Run")->trigger(); });
  if (!stand.cursor().hasSteps()) throw std::runtime_error("the program did not run");
  return time;
}

double openingLecture(const Path& file, std::size_t count) {
  lessons::writeCourse(file, lessons::lectureOf("Lecture", std::vector(count, lessons::fileOf("lesson:deep-copy"))));
  Stand stand;
  return percentile(50, 5, [&](int) {
    stand.open(file);
    const auto earlier = stand.cursor().recording();
    while (stand.cursor().recording() == earlier) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
  });
}

double editingLab(int rows) {
  const Stand stand;
  stand.page().findChild<QSpinBox*>("Rows")->setValue(rows);
  return stand.time(50, 21, [&](int round) { stand.page().findChild<QSpinBox*>("Columns")->setValue(50 + round); });
}

class Inputs {
 public:
  [[nodiscard]] const Path& folder() const { return folder_.path(); }

  [[nodiscard]] Path trace(const std::string& program, const std::vector<std::string>& arguments) const {
    const Path path = folder_ / fmt::format("{}.mlane", fmt::join(arguments, "-"));
    if (!exists(path)) {
      run::record({.sourcesAndFlags = {PROGRAMS "/" + program},
                   .arguments = arguments,
                   .device = run::DeviceChoice::Emulated,
                   .trace = path});
    }
    return path;
  }
  [[nodiscard]] Path extreme(const char* kind, int size) const {
    return trace("extremes.cu", {kind, std::to_string(size)});
  }
  [[nodiscard]] Path tiles(int count) const { return trace("tiles.cu", {std::to_string(count), "16", "1"}); }

  [[nodiscard]] Path source(int copies) const {
    std::string text = "int main() {\n  float values[64] = {}, *gpu;\n  cudaMalloc(&gpu, sizeof values);\n";
    for (int copy = 0; copy < copies; ++copy)
      text += fmt::format("  cudaMemcpy(gpu, values, 4 * {}, cudaMemcpyHostToDevice);\n", 1 + (copy % 64));
    return folder_.write(fmt::format("copies{}.cu", copies), text + "  cudaFree(gpu);\n}\n");
  }

 private:
  testing::ScratchFolder folder_;
};

void printTable(const Inputs& in, std::string_view wanted) {
  const auto row = [&](std::string_view name, std::string_view small, const std::function<double(int)>& measure) {
    if (name.find(wanted) == std::string_view::npos) return;
    const double once = measure(1);
    const double tenfold = measure(10);
    fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f}× |\n", name, small, once, tenfold, tenfold / once);
    std::ignore = std::fflush(stdout);
  };
  fmt::print("| In the window | Small input | Small, ms | Ten times, ms | Growth |\n|---|---|---|---|---|\n");
  row("Start to first picture", "64 rows", [&](int n) { return starting(in.extreme("copy", 64 * n)); });
  row("Start, many steps", "100,000 steps", [&](int n) { return starting(in.extreme("steps", 100'000 * n)); });
  row("Start, many blocks", "1,500 blocks", [&](int n) { return starting(in.tiles(500 * n)); });
  row("Start, a source", "100 lines", [&](int n) { return starting(in.source(100 * n)); });
  row("Run again, unchanged", "100 lines", [&](int n) { return rerunning(in.source(100 * n)); });
  row("Seek, many steps", "100,000 steps", [&](int n) { return seeking(in.extreme("steps", 100'000 * n)); });
  row("Seek, a table of blocks", "1,000 blocks", [&](int n) { return seeking(in.extreme("blocks", 1000 * n)); });
  row("Seek, many blocks", "1,500 blocks", [&](int n) { return seeking(in.tiles(500 * n)); });
  row("Frame of a copy", "64 rows", [&](int n) { return playing(in.extreme("copy", 64 * n)); });
  row("Frame among blocks", "1,000 blocks", [&](int n) { return playing(in.extreme("blocks", 1000 * n)); });
  row("Frame of a zoom", "a block of 103 MiB", [&](int n) { return zooming(in.extreme("huge", 103 * n)); });
  row("Open a lecture", "3 lessons", [&](int n) { return openingLecture(in.folder() / "week.mlesson", 3UL * n); });
  row("Slide in Present", "1,500 blocks", [&](int n) { return presenting(in.tiles(500 * n)); });
  row("Edit in the lab", "64 × 60", [&](int n) { return editingLab(64 * n); });
  if (!wanted.empty()) return;
  fmt::print("\nAt the first picture the window has used {} MB for 64 rows, and {} MB for a million steps.\n",
             memoryAtStart(in.extreme("copy", 64)), memoryAtStart(in.extreme("steps", 1'000'000)));
}

}  // namespace

int main(int argc, char** argv) {
  const Inputs inputs;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(name, inputs.folder().c_str());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  QLoggingCategory::setFilterRules("default.warning=false");
  const QApplication application(argc, argv);
  if (argc == 3) {
    const Stand stand(argv[2]);
    fmt::print("{}", peakMegabytes());
    return std::fflush(stdout);
  }
  printTable(inputs, argc > 1 ? argv[1] : "");
}
