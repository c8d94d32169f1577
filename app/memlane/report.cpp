#include "core/report/report.h"

#include <unistd.h>

#include <iostream>

#include "app/memlane/commands.h"
#include "core/run/build/command.h"
#include "core/trace/output_file.h"

namespace memlane::cli {

int report(const std::filesystem::path& trace, const ReportOptions& options) {
  for (const std::string& output : {options.json, options.sarif}) refuseToOverwrite(output, trace);
  const replay::History history = replay::History::open(trace);
  const rules::Diagnosis diagnosis = rules::diagnose(history, options.rules);
  if (options.steps) std::cout << report::stepList(history) << std::flush;
  const bool colour = reportsToTerminal() && run::environmentVariable("NO_COLOR").empty();
  std::cerr << report::terminalText(history, diagnosis, colour);
  std::vector<std::string_view> broken;
  for (const rules::Finding& finding : diagnosis.findings) {
    if (finding.severity != rules::Severity::Note) broken.emplace_back(finding.rule);
  }
  std::cerr << lessonLinks(broken);
  if (!options.json.empty()) trace::writeFile(options.json, report::json(history, diagnosis));
  if (!options.sarif.empty()) trace::writeFile(options.sarif, report::sarif(history, diagnosis));
  return report::exitStatus(history, diagnosis, options.failOn);
}

void refuseToOverwrite(const std::filesystem::path& output, const std::filesystem::path& input) {
  if (std::error_code missing; equivalent(output, input, missing)) {
    throw run::RequestError("writing " + output.string() + " would destroy an input; choose another name");
  }
}

bool reportsToTerminal() { return ::isatty(STDERR_FILENO) != 0 && run::environmentVariable("TERM") != "dumb"; }

}  // namespace memlane::cli
