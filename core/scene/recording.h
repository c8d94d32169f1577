#pragma once

#include "core/scene/overview.h"
#include "core/scene/recent_moments.h"
#include "core/scene/scene.h"

namespace memlane::scene {

using layout::Range;
using layout::Region;
using replay::StepIndex;
using trace::MemoryKind;

/// A run with its findings. It never changes, so threads may share it.
struct Recording {
  replay::History history;
  rules::Diagnosis diagnosis;
  std::vector<Stop> stops;
  std::vector<MemorySample> memoryUse;
  std::unique_ptr<RecentMoments> moments = std::make_unique<RecentMoments>();

  /// Throws an exception whose message names the file and the cause.
  static std::shared_ptr<const Recording> open(const std::filesystem::path& path);

  /// The gravest finding that `step` shows, or null.
  [[nodiscard]] const rules::Finding* findingAt(StepIndex step) const;
  /// The first of the gravest findings, or null if there are only notes.
  [[nodiscard]] const rules::Finding* chiefFinding() const;
  /// The chief finding's step; for a clean run, its last download.
  [[nodiscard]] StepIndex openingStep() const;
  /// The first step of a source line after `from`, going round at the end.
  [[nodiscard]] std::optional<StepIndex> stepAtLine(trace::SourceId source, std::uint32_t line, StepIndex from) const;

  /// "copy to host", "calloc × 3"
  [[nodiscard]] std::string labelOf(const Stop& stop) const;
  [[nodiscard]] Tone toneOf(const Stop& stop) const;

  /// "Emulated device", or the GPU's name.
  [[nodiscard]] std::string deviceName() const;
  /// What the run could not check, as a sentence; empty if every rule applied.
  [[nodiscard]] std::string uncheckedText() const;
  /// "modes.cu:32"; empty if not known.
  [[nodiscard]] std::string placeOf(trace::Location location) const;
  /// "line 32", or "line 32 of main.cpp" if that is not the file `inView`.
  [[nodiscard]] std::string lineText(trace::Location location, trace::SourceId inView) const;
  /// "Line 34: ..."
  [[nodiscard]] std::string noteText(const rules::Finding& finding, const rules::Note& note) const;
};

/// Where a copy's bytes went, whatever its `direction` says.
trace::Direction trueDirection(const replay::History& history, StepIndex step, const trace::Copy& copy);

}  // namespace memlane::scene
