// A diagnosis as people and programs read it.
#pragma once

#include "core/rules/finding.h"

namespace memlane::report {

/// Compiler-style text: each finding with its source line, then how the program ended and on which device.
std::string terminalText(const replay::History& history, const rules::Diagnosis& diagnosis, bool colour);
std::string json(const replay::History& history, const rules::Diagnosis& diagnosis);
std::string sarif(const replay::History& history, const rules::Diagnosis& diagnosis);

/// The JSON or SARIF for one of a run's processes.
struct ProcessDocument {
  std::string process;  ///< "process 2", "rank 3"
  std::string trace;    ///< empty unless it was kept
  std::string text;
};
/// The first one's fields, with the findings of all and a list of the processes.
std::string joinedJson(const std::vector<ProcessDocument>& documents);
/// With a run for each.
std::string joinedSarif(const std::vector<ProcessDocument>& documents);

/// A step a line.
std::string stepList(const replay::History& history);

/// One sentence: how the program ended, or that the trace was cut short.
std::string endingText(const replay::History& history);

/// 0: all is well. 1: a finding of severity `failOn` or worse. 2: the program could not be built or run.
/// 3: no such finding, but the program failed or was cut short.
int exitStatus(const replay::History& history, const rules::Diagnosis& diagnosis,
               rules::Severity failOn = rules::Severity::Error);

}  // namespace memlane::report
