#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "core/trace/raw_records.h"

namespace memlane::symbols {

/// Gives the recorder's addresses their names, lines and types, from the program's own files.
class Resolver {
 public:
  /// `folder` is where the program starts. `emit` gets each record after all that it refers to.
  Resolver(const std::filesystem::path& folder, std::function<void(const trace::Record&)> emit);
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;
  ~Resolver();

  /// Takes the records in the order of writing. RawBytes need no names, and are left to the caller.
  void resolve(trace::RawRecord&& record);
  /// The first place in `chain` that is in a file of the user's, whose Source is then written.
  trace::Location locate(const std::vector<trace::RawLocation>& chain);

  /// Whether the main executable has any.
  [[nodiscard]] bool hasDebugInfo() const;
  /// Empty if it has not been declared.
  [[nodiscard]] std::string kernelName(trace::KernelId kernel) const;
  /// How the run ended, if the emulated device met something that it lacks.
  [[nodiscard]] const std::optional<trace::Ending>& unsupported() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

bool hasDebugInfo(const std::filesystem::path& program);

}  // namespace memlane::symbols
