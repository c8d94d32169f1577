// How a run ended, and its steps.
#include <fmt/core.h>

#include <cstring>

#include "core/report/report.h"
#include "core/report/text.h"

namespace memlane::report {
namespace {

std::string crashPlace(const replay::History& history) {
  for (replay::StepIndex step = history.stepCount(); step > 0 && history.stepCount() - step < 8; --step) {
    if (history.step(step - 1).as<trace::Crash>() != nullptr && history.location(step - 1).line != 0) {
      return " at " + place(history, history.location(step - 1));
    }
  }
  return {};
}

std::string stoppedPlace(const replay::History& history) {
  for (replay::StepIndex step = history.stepCount(); step-- > 0;) {
    for (const trace::KernelFault& fault : history.step(step).faults) {
      if (fault.kind != trace::KernelFault::Kind::Stopped) continue;
      return fmt::format(", while kernel {} was at {}", history.label(step), place(history, fault.location));
    }
  }
  const replay::StepIndex last = history.stepCount() - 1;
  if (history.stepCount() == 0 || history.step(last).result || history.location(last).line == 0) return {};
  return ", at " + place(history, history.location(last));
}

}  // namespace

std::string endingText(const replay::History& history) {
  const auto& ending = history.ending();
  if (!ending) return fmt::format("The trace was cut short after step {}.", history.stepCount());
  switch (ending->outcome) {
    case trace::Outcome::BuildFailed: return "The program could not be built.";
    case trace::Outcome::Unsupported:
      if (ending->location.line == 0) return ending->reason;
      return fmt::format("{}: {}", place(history, ending->location), ending->reason);
    case trace::Outcome::Timeout:
      return fmt::format("The program was stopped at the time limit{}.", stoppedPlace(history));
    case trace::Outcome::Interrupted: return fmt::format("The program was interrupted{}.", stoppedPlace(history));
    case trace::Outcome::Ran: break;
  }
  if (ending->signal) {
    const char* description = ::sigdescr_np(*ending->signal);
    return fmt::format("The program ended with signal {} ({}){}.", *ending->signal,
                       description != nullptr ? description : "unknown", crashPlace(history));
  }
  return fmt::format("The program ended with status {}.", ending->exit.value_or(0));
}

int exitStatus(const replay::History& history, const rules::Diagnosis& diagnosis, rules::Severity failOn) {
  const auto& ending = history.ending();
  const trace::Outcome outcome = ending ? ending->outcome : trace::Outcome::Interrupted;
  if (outcome == trace::Outcome::BuildFailed || outcome == trace::Outcome::Unsupported) return 2;
  if (std::ranges::any_of(diagnosis.findings, [&](const auto& finding) { return finding.severity >= failOn; })) {
    return 1;
  }
  return ending && outcome == trace::Outcome::Ran && ending->exit == 0 ? 0 : 3;
}

std::string stepList(const replay::History& history) {
  std::string text;
  for (replay::StepIndex index = 0; index < history.stepCount(); ++index) {
    const replay::Step& step = history.step(index);
    const bool isLaunch = step.as<trace::Launch>() != nullptr;
    const std::string name = isLaunch ? step.call.name + " " + history.label(index) : history.label(index);
    text += printable(fmt::format("{}\t{}\t{}", index + 1, name, place(history, history.location(index))));
    text += step.failed() ? "\t" + printable(step.result->statusName) + "\n" : "\n";
  }
  return text;
}

}  // namespace memlane::report
