#include "core/scene/recording.h"

#include <fmt/format.h>

#include <array>

#include "core/rules/diagnose.h"

namespace memlane::scene {
namespace {

template <class Predicate>
const rules::Finding* gravest(const rules::Diagnosis& diagnosis, Predicate counts) {
  const rules::Finding* chosen = nullptr;
  for (const rules::Finding& finding : diagnosis.findings) {
    if (counts(finding) && (chosen == nullptr || finding.severity > chosen->severity)) chosen = &finding;
  }
  return chosen;
}

}  // namespace

std::shared_ptr<const Recording> Recording::open(const std::filesystem::path& path) {
  auto recording = std::make_shared<Recording>(Recording{replay::History::open(path)});
  recording->diagnosis = rules::diagnose(recording->history);
  recording->stops = stopsOf(recording->history, recording->diagnosis);
  recording->memoryUse = memoryUseOf(recording->history);
  return recording;
}

const rules::Finding* Recording::findingAt(StepIndex step) const {
  return gravest(diagnosis, [&](const rules::Finding& finding) { return finding.step == step; });
}

const rules::Finding* Recording::chiefFinding() const {
  return gravest(diagnosis, [](const rules::Finding& finding) { return finding.severity != rules::Severity::Note; });
}

StepIndex Recording::openingStep() const {
  if (const rules::Finding* finding = chiefFinding()) return finding->step;
  for (StepIndex step = history.stepCount(); step-- > 0;) {
    const auto* copy = history.step(step).as<trace::Copy>();
    // In a run with no finding, a copy that calls itself an upload is one.
    if (copy == nullptr || copy->direction == trace::Direction::HostToDevice) continue;
    if (trueDirection(history, step, *copy) == trace::Direction::DeviceToHost) return step;
  }
  return std::max<StepIndex>(history.stepCount(), 1) - 1;
}

std::optional<StepIndex> Recording::stepAtLine(trace::SourceId source, std::uint32_t line, StepIndex from) const {
  for (StepIndex ahead = 1; ahead <= history.stepCount(); ++ahead) {
    const StepIndex step = (from + ahead) % history.stepCount();
    for (const trace::Frame& frame : history.stack(step).frames) {
      if (frame.location.source == source && frame.location.line == line) return step;
    }
  }
  return std::nullopt;
}

std::string Recording::labelOf(const Stop& stop) const {
  constexpr std::array kCopies{"copy on host", "copy to device", "copy to host", "copy on device"};
  std::string label = stop.count > stop.passes ? "loop" : history.label(stop.first);
  if (const auto* copy = history.step(stop.first).as<trace::Copy>(); copy != nullptr && stop.count == stop.passes) {
    const auto direction = static_cast<std::size_t>(trueDirection(history, stop.first, *copy));
    if (direction < kCopies.size()) label = kCopies.at(direction);
  }
  return stop.passes > 1 ? fmt::format("{} × {}", label, stop.passes) : label;
}

Tone Recording::toneOf(const Stop& stop) const {
  const replay::Step& step = history.step(stop.first);
  const rules::Finding* finding = findingAt(stop.first);
  if (step.as<trace::Crash>() != nullptr || (finding != nullptr && finding->severity != rules::Severity::Note)) {
    return Tone::Wrong;
  }
  if (step.as<trace::Copy>() != nullptr || step.as<trace::Fill>() != nullptr) return Tone::Moving;
  if (step.as<trace::Launch>() != nullptr || step.as<trace::LibraryCall>() != nullptr) return Tone::Device;
  if (const auto* allocate = step.as<trace::Allocate>())
    return trace::isHost(allocate->kind) ? Tone::Host : Tone::Device;
  return Tone::Muted;
}

std::string Recording::deviceName() const {
  if (history.run().device == trace::DeviceKind::Emulated) return "Emulated device";
  return history.device().name.empty() ? "NVIDIA GPU" : history.device().name;
}

std::string Recording::uncheckedText() const {
  if (diagnosis.unchecked.empty()) return {};
  return fmt::format("Not checked in full: {}.", fmt::join(diagnosis.unchecked, ", "));
}

std::string Recording::placeOf(trace::Location location) const {
  if (location.line == 0) return {};
  const std::filesystem::path path = history.source(location.source).path;
  return fmt::format("{}:{}", path.filename().string(), location.line);
}

std::string Recording::lineText(trace::Location location, trace::SourceId inView) const {
  if (location.source == inView || location.source == 0) return fmt::format("line {}", location.line);
  const std::filesystem::path path = history.source(location.source).path;
  return fmt::format("line {} of {}", location.line, path.filename().string());
}

std::string Recording::noteText(const rules::Finding& finding, const rules::Note& note) const {
  if (note.location.line == 0) return note.message;
  return fmt::format("L{}: {}", lineText(note.location, finding.location.source).substr(1), note.message);
}

trace::Direction trueDirection(const replay::History& history, StepIndex step, const trace::Copy& copy) {
  const auto onDevice = [&](Address address) {
    const replay::Allocation* block = history.allocationAt(address, replay::before(step));
    return block != nullptr && !trace::isHost(block->kind);
  };
  using enum trace::Direction;
  if (!history.step(step).succeeded()) return copy.direction;
  if (onDevice(copy.source.address)) return onDevice(copy.destination.address) ? DeviceToDevice : DeviceToHost;
  return onDevice(copy.destination.address) ? HostToDevice : HostToHost;
}

}  // namespace memlane::scene
