// From an edit of a 64 x 64 matrix in the lab to the shapes of its new picture, on each device that there is.
#include <chrono>
#include <cstdio>

#include "core/lab/lab.h"
#include "core/lab/mistakes.h"
#include "core/run/run.h"
#include "core/scene/diagram.h"
#include "tests/scene/even_measurer.h"

namespace memlane::benchmarks {
namespace {

double millisecondsFor(lab::Lab& lab, const lab::RoundTrip& trip, const std::filesystem::path& trace) {
  const auto start = std::chrono::steady_clock::now();
  lab.run(trip, trace);
  const auto recording = scene::Recording::open(trace);
  const testing::EvenMeasurer measurer;
  if (scene::Diagram(recording, recording->openingStep(), {}, measurer).draw(1).empty())
    throw std::logic_error("no picture");
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void measure(trace::DeviceKind device) {
  const run::TemporaryFolder folder;
  const auto trace = folder.path() / "lab.mlane";
  lab::Lab lab({device});
  lab.keepSpare();
  const lab::RoundTrip plain{.rows = 64, .columns = 64};
  lab.run(plain, trace);
  std::puts(scene::Recording::open(trace)->deviceName().c_str());

  std::vector<std::pair<double, std::string>> pairs;
  for (const auto& host : layout::kinds()) {
    for (const auto& onDevice : layout::kinds()) {
      const lab::RoundTrip trip{.rows = 64, .columns = 64, .host = host.kind, .device = onDevice.kind};
      pairs.emplace_back(millisecondsFor(lab, trip, trace),
                         std::string(host.name).append(" to ").append(onDevice.name));
    }
  }
  std::ranges::sort(pairs);
  std::printf("  64 pairs of layouts: median %.1f ms, slowest %.1f ms (%s)\n", pairs[pairs.size() / 2].first,
              pairs.back().first, pairs.back().second.c_str());

  for (const lab::Mistake& mistake : lab::mistakes()) {
    std::this_thread::sleep_for(std::chrono::seconds(1));  // a person's pace, in which a used spare is replaced
    const lab::RoundTrip setting = settingFor(mistake, plain);
    const double wrong = millisecondsFor(lab, commit(mistake, setting, lab.run(setting, trace)), trace);
    std::printf("  %-22s %6.1f ms, and the next edit %5.1f ms\n", std::string(mistake.name).c_str(), wrong,
                millisecondsFor(lab, plain, trace));
  }
}

}  // namespace
}  // namespace memlane::benchmarks

int main() {
  using namespace memlane;
  benchmarks::measure(trace::DeviceKind::Emulated);
  if (chooseDevice(run::DeviceChoice::Auto) == trace::DeviceKind::Gpu) benchmarks::measure(trace::DeviceKind::Gpu);
}
