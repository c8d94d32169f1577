#pragma once

#include <gmock/gmock.h>

#include <list>

#include "core/run/process.h"

namespace memlane::record {

/// All that came from one process.
struct Records {
  [[nodiscard]] std::vector<trace::Call> callsNamed(std::string_view name) const;
  [[nodiscard]] bool returned(const trace::Call& call) const;
  [[nodiscard]] bool captured(const trace::Call& call) const;
  [[nodiscard]] std::optional<int> intAt(Address address, const trace::Call& call, trace::Phase phase) const;
  [[nodiscard]] const std::vector<trace::RawFrame>& frames(const trace::Call& call) const;

  template <class Action>
  [[nodiscard]] std::vector<Action> actions() const {
    std::vector<Action> found;
    for (const trace::Call& call : calls) {
      if (const auto* action = std::get_if<Action>(&call.action)) found.push_back(*action);
    }
    return found;
  }

  run::Process process;
  run::ProcessResult result;
  std::vector<trace::Call> calls;
  std::map<trace::CallId, trace::Result> results;
  std::map<trace::StackId, trace::RawStack> stacks;
  std::multimap<trace::CallId, trace::RawBytes> bytes;
  std::vector<std::string> remarks;
  std::string unsupported;
};

/// A run of the subject program, with the records of its main process.
struct Recording : Records {
  static run::ProcessOptions optionsFor(const std::string& scenario);
  explicit Recording(const std::string& scenario) : Recording(optionsFor(scenario)) {}
  explicit Recording(run::ProcessOptions options);

  /// A number that the subject printed as "name=number".
  [[nodiscard]] Address shown(const std::string& name) const;

  std::string output;
  std::list<Records> others;
};

}  // namespace memlane::record
