#include "core/report/report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <set>

#include "app/memlane/commands.h"
#include "core/report/text.h"
#include "core/run/build/command.h"
#include "core/trace/output_file.h"

namespace memlane::cli {
namespace {

/// What the reports on a run's traces have in common.
class Reporter {
 public:
  explicit Reporter(const ReportOptions& options) : options_(options) {}

  /// Returns the text for the terminal.
  std::string examine(const ProcessTrace& trace) {
    for (const std::string& output : {options_.json, options_.sarif}) refuseToOverwrite(output, trace.path);
    const replay::History history = replay::History::open(trace.path);
    const rules::Diagnosis diagnosis = rules::diagnose(history, options_.rules);
    if (options_.steps) std::cout << report::stepList(history);
    flushOutput();
    for (const rules::Finding& finding : diagnosis.findings) {
      if (finding.severity != rules::Severity::Note) broken_.push_back(finding.rule);
    }
    const std::string kept = trace.isKept ? trace.path : "";
    if (!options_.json.empty()) json_.push_back({trace.process, kept, report::json(history, diagnosis)});
    if (!options_.sarif.empty()) sarif_.push_back({trace.process, kept, report::sarif(history, diagnosis)});
    statuses_.insert(report::exitStatus(history, diagnosis, options_.failOn));
    return report::terminalText(history, diagnosis,
                                reportsToTerminal() && run::environmentVariable("NO_COLOR").empty());
  }

  /// Returns the exit status.
  [[nodiscard]] int finish() const {
    std::cerr << lessonLinks({broken_.begin(), broken_.end()});
    if (!json_.empty()) trace::writeFile(options_.json, json_.size() == 1 ? json_[0].text : joinedJson(json_));
    if (!sarif_.empty()) trace::writeFile(options_.sarif, sarif_.size() == 1 ? sarif_[0].text : joinedSarif(sarif_));
    // As within one trace: first that memlane could not do the job, then an error, then a failure.
    for (const int status : {kCannotDoTheJob, 1, 3}) {
      if (statuses_.contains(status)) return status;
    }
    return 0;
  }

 private:
  const ReportOptions& options_;
  std::vector<std::string> broken_;
  std::vector<report::ProcessDocument> json_;
  std::vector<report::ProcessDocument> sarif_;
  std::set<int> statuses_;
};

/// The part of the report on one process, which stands for all that would have the same.
struct Section {
  std::string heading;
  std::string text;
  std::vector<std::string> alike;
};

std::string headingOf(const ProcessTrace& trace) {
  if (trace.process.empty()) return "";
  return report::printable(fmt::format("memlane: {}{}{}:\n", trace.process,
                                       trace.program.empty() ? "" : " (" + trace.program + ")",
                                       trace.isKept ? ", in " + trace.path.string() : ""));
}

std::string alikeText(std::span<const std::string> processes) {
  constexpr std::size_t kMostNamed = 8;
  if (processes.empty()) return "";
  const auto named = processes.first(std::min(processes.size(), kMostNamed));
  const std::size_t rest = processes.size() - named.size();
  return fmt::format("memlane: The same holds for {}{}.\n", fmt::join(named, ", "),
                     rest > 0 ? fmt::format(" and {} more", rest) : "");
}

}  // namespace

int report(const std::filesystem::path& trace, const ReportOptions& options) {
  return report(std::vector{ProcessTrace{trace}}, options);
}

int report(const std::vector<ProcessTrace>& traces, const ReportOptions& options) {
  Reporter reporter(options);
  std::vector<Section> sections;
  for (const ProcessTrace& trace : traces) {
    std::string text = reporter.examine(trace);
    if (const auto same = std::ranges::find(sections, text, &Section::text); same != sections.end()) {
      same->alike.push_back(trace.process);
    } else {
      sections.push_back({headingOf(trace), std::move(text)});
    }
  }
  // Each in one write, since other ranks may be reporting too.
  for (const Section& section : sections) std::cerr << section.heading + section.text + alikeText(section.alike);
  return reporter.finish();
}

void refuseToOverwrite(const std::filesystem::path& output, const std::filesystem::path& input) {
  if (std::error_code missing; equivalent(output, input, missing)) {
    throw run::RequestError("writing " + output.string() + " would destroy an input; choose another name");
  }
}

void flushOutput() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

bool reportsToTerminal() { return ::isatty(STDERR_FILENO) != 0 && run::environmentVariable("TERM") != "dumb"; }

}  // namespace memlane::cli
