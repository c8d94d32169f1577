#pragma once

#include "core/report/report.h"
#include "core/rules/diagnose.h"
#include "core/run/run.h"
#include "tests/support/scratch_folder.h"

namespace memlane::testing {

/// Sources built, run and judged as `memlane run` does it.
struct DiagnosedRun {
  /// `source` is relative to `folder`, so that reports name it briefly.
  DiagnosedRun(const std::filesystem::path& folder, const std::string& source, const std::filesystem::path& trace,
               const std::vector<std::string>& arguments = {}, run::DeviceChoice device = run::DeviceChoice::Emulated)
      : history(record({.sourcesAndFlags = {source},
                        .arguments = arguments,
                        .folder = folder,
                        .device = device,
                        .timeout = std::chrono::seconds(120),
                        .trace = trace,
                        .input = "",
                        .onOutput = [](std::string_view) {}})),
        diagnosis(rules::diagnose(history)) {
    std::ranges::copy_if(diagnosis.findings, std::back_inserter(mistakes),
                         [](const rules::Finding& finding) { return finding.severity != rules::Severity::Note; });
  }

  [[nodiscard]] std::string report() const { return report::terminalText(history, diagnosis, false); }
  [[nodiscard]] int status() const { return report::exitStatus(history, diagnosis); }

  replay::History history;
  rules::Diagnosis diagnosis;
  std::vector<rules::Finding> mistakes;  ///< the errors and warnings

 private:
  static replay::History record(const run::Request& request) {
    run::record(request);
    return replay::History::open(request.trace);
  }
};

/// A finding's message and those of its notes.
inline std::string wordsOf(const rules::Finding& finding) {
  std::string words = finding.message;
  for (const rules::Note& note : finding.notes) words += "\n" + note.message;
  return words;
}

/// GoogleTest allows only letters, digits and underscores in a test's name.
inline std::string testName(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace memlane::testing
