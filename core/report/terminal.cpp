#include <fmt/format.h>

#include "core/report/report.h"
#include "core/report/text.h"
#include "core/rules/evidence/source_text.h"

namespace memlane::report {
namespace {

using rules::Severity;

// Select Graphic Rendition parameters, as GCC uses them.
constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kMagenta = "1;35";
constexpr std::string_view kCyan = "1;36";

class TerminalReport {
 public:
  TerminalReport(const replay::History& history, bool colour) : history_(history), colour_(colour) {}

  void addFinding(const rules::Finding& finding) {
    const std::string_view style =
        finding.severity == Severity::Error ? kRed : (finding.severity == Severity::Warning ? kMagenta : kCyan);
    const std::string times = finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "";
    addLine(fmt::format("{} {} {}{} [{}]", styled(place(history_, finding.location) + ":", kBold),
                        styled(fmt::format("{}:", nameOf(finding.severity)), style), styled(finding.message, kBold),
                        times, styled(finding.rule, style)));
    addSource(finding.location);
    trace::Location shown = finding.location;
    for (const rules::Note& note : finding.notes) {
      const trace::Location at = note.location.line != 0 ? note.location : finding.location;
      addLine(fmt::format("{} {} {}", styled(place(history_, at) + ":", kBold), styled("note:", kCyan),
                          printable(note.message)));
      if (at.line != shown.line || at.source != shown.source) addSource(shown = at);
    }
    if (!finding.help.empty()) addLine(fmt::format("{} {}", styled("help:", kGreen), printable(finding.help)));
    if (finding.fix) addLine(fmt::format("  fix | {}", styled(finding.fix->preview, kGreen)));
    addLine("");
  }

  void addSummary(const rules::Diagnosis& diagnosis) {
    const auto& ending = history_.ending();
    if (ending && ending->outcome == trace::Outcome::BuildFailed) {
      addLine(printable(ending->reason.substr(0, ending->reason.find_last_not_of('\n') + 1)));
      addRemark(endingText(history_));
      return;
    }
    if (ending && ending->outcome == trace::Outcome::Interrupted && history_.stepCount() == 0) {
      addRemark(endingText(history_));
      return;
    }
    const bool ranToItsEnd = ending && ending->outcome == trace::Outcome::Ran;
    addRemark(fmt::format("{}{} on {}. {}", tally(diagnosis), ranToItsEnd ? "" : " so far", deviceText(),
                          endingText(history_)));
    for (const std::string& remark : diagnosis.remarks) addRemark(remark);
    if (!diagnosis.unchecked.empty()) {
      addRemark(fmt::format("Not checked in full: {}.", fmt::join(diagnosis.unchecked, ", ")));
    }
  }

  std::string text;

 private:
  void addLine(const std::string& line) { text += line + "\n"; }
  void addRemark(const std::string& remark) { addLine(styled("memlane:", kBold) + " " + printable(remark)); }

  void addSource(trace::Location location) {
    constexpr std::size_t kLongestLine = 240;
    const std::string_view line = rules::lineOf(history_.source(location.source).text, location.line);
    if (!line.empty()) {
      addLine(fmt::format("{:>5} | {}", location.line, printable(std::string(line.substr(0, kLongestLine)))));
    }
  }

  [[nodiscard]] std::string styled(const std::string& words, std::string_view style) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, printable(words)) : printable(words);
  }

  [[nodiscard]] std::string deviceText() const {
    if (history_.run().device == trace::DeviceKind::Emulated) return "the emulated device";
    return history_.device().name.empty() ? "the GPU" : "the GPU (" + history_.device().name + ")";
  }

  static std::string tally(const rules::Diagnosis& diagnosis) {
    std::vector<std::string> parts;
    for (const Severity severity : {Severity::Error, Severity::Warning}) {
      const auto count = std::ranges::count(diagnosis.findings, severity, &rules::Finding::severity);
      if (count > 0) parts.push_back(fmt::format("{} {}{}", count, nameOf(severity), count == 1 ? "" : "s"));
    }
    return parts.empty() ? "No mistake found" : fmt::format("{}", fmt::join(parts, " and "));
  }

  const replay::History& history_;
  bool colour_;
};

}  // namespace

std::string terminalText(const replay::History& history, const rules::Diagnosis& diagnosis, bool colour) {
  TerminalReport report(history, colour);
  for (const rules::Finding& finding : diagnosis.findings) report.addFinding(finding);
  report.addSummary(diagnosis);
  return std::move(report.text);
}

}  // namespace memlane::report
