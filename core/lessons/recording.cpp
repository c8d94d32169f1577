#include "core/lessons/recording.h"

#include <fmt/format.h>

#include "core/lessons/library.h"
#include "core/lessons/numbers.h"
#include "core/lessons/script.h"
#include "core/run/run.h"
#include "core/run/temporary_folder.h"

namespace memlane::lessons {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kLongestRun{60};

/// The step of the first line at or after `line` that has any: its mistake, or else its last. Failing that, the run's
/// last step.
scene::StepIndex stepFor(std::uint32_t line, const scene::Recording& run) {
  const replay::History& history = run.history;
  scene::StepIndex best = history.stepCount() - 1;
  std::uint32_t bestLine = std::numeric_limits<std::uint32_t>::max();
  for (scene::StepIndex step = 0; step < history.stepCount(); ++step) {
    const std::uint32_t at = history.location(step).line;
    const rules::Finding* held = at == bestLine ? run.findingAt(best) : nullptr;
    if (at < line || at > bestLine || (held != nullptr && held->severity != rules::Severity::Note)) continue;
    best = step;
    bestLine = at;
  }
  return best;
}

std::shared_ptr<const scene::Recording> recordProgram(const fs::path& source, const Program& program,
                                                      std::uint64_t deviceMemory, const std::stop_token& stop) {
  const run::TemporaryFolder folder;
  const std::string name = nameOf(source) + ".cu";
  trace::writeFile(folder.path() / name, program.text);
  const run::Request request{.sourcesAndFlags = {name.starts_with('-') ? "./" + name : name},
                             .folder = folder.path(),
                             .device = run::DeviceChoice::Emulated,
                             .deviceMemory = deviceMemory,
                             .timeout = kLongestRun,
                             .trace = folder.path() / "run.mlane",
                             .input = "",
                             .stop = stop,
                             .onOutput = [](std::string_view) {}};
  const trace::Ending ending = run::record(request);
  if (ending.outcome != trace::Outcome::Ran) {
    throw std::runtime_error(fmt::format("{} did not {}. {}", source.string(),
                                         ending.outcome == trace::Outcome::BuildFailed
                                             ? "build; these lines are counted without the captions"
                                             : "run to its end",
                                         ending.reason));
  }
  auto run = scene::Recording::open(request.trace);
  if (run->history.stepCount() == 0) throw std::runtime_error(source.string() + " does nothing that can be drawn");
  return run;
}

trace::Bytes traceOf(const scene::Recording& run) { return {run.history.file().begin(), run.history.file().end()}; }

}  // namespace

Course recordLesson(const fs::path& source, const std::stop_token& stop) {
  Script script = readScript(source);
  for (const Program& program : script.programs) {
    const auto run = recordProgram(source, program, script.deviceMemory, stop);
    Version version{.trace = traceOf(*run), .changedLines = program.changedLines};
    if (script.programs.size() > 1) version.name = script.lesson.versions.empty() ? "first try" : "corrected";
    for (const Cue& cue : program.cues) {
      Caption& caption = version.captions.emplace_back(cue.caption);
      caption.step = stepFor(cue.line, *run);
      try {
        caption.text = withNumbers(caption, run->history);
        for (const std::string& block : caption.blocks) figure::bytesNamed(*run, caption.step, block);
      } catch (const std::invalid_argument& error) {
        throw std::runtime_error(fmt::format("{}:{}: {}", source.string(), cue.scriptLine, error.what()));
      }
    }
    std::ranges::stable_sort(version.captions, {}, &Caption::step);
    script.lesson.versions.push_back(std::move(version));
  }
  return {script.lesson.title, {script.lesson}};
}

Course lessonOfRun(const scene::Recording& run, std::string title, std::string summary, std::vector<Caption> captions) {
  if (title.empty()) throw std::invalid_argument("a lesson needs a title");
  if (captions.empty()) throw std::invalid_argument("a lesson needs at least one step");
  for (Caption& caption : captions) caption.text = withNumbers(caption, run.history);
  Lesson lesson{title, std::move(summary), {}, {{.trace = traceOf(run), .captions = std::move(captions)}}};
  return {std::move(title), {std::move(lesson)}};
}

}  // namespace memlane::lessons
