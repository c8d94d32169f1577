#pragma once

#include "core/record/drain/chore.h"
#include "core/run/process.h"
#include "core/run/trace_limit.h"
#include "core/symbols/resolver.h"

namespace memlane::run {

/// The trace of one process, from its raw records to the file. If memlane is killed, the file holds what had been
/// flushed.
class ProcessTrace {
 public:
  /// `folder` is where the run starts. Throws std::system_error.
  ProcessTrace(const std::filesystem::path& path, const std::filesystem::path& folder, std::uint64_t limit);

  /// Writes the first record, which is written again if the recorded program is not as it says.
  void begin(const trace::Run& run);
  void write(const trace::Record& record) { limit_.write(record); }
  void take(trace::RawRecord&& record);
  void flush() { writer_.flush(); }

  [[nodiscard]] trace::Ending endingFor(const ProcessResult& result) const;
  void finish(const trace::Ending& ending);

  symbols::Resolver& resolver() { return resolver_; }

 private:
  std::optional<record::Chore> removal_;
  trace::Writer writer_;
  std::optional<record::Chore> renaming_;  ///< once the file opens
  TraceLimit limit_;
  symbols::Resolver resolver_;
  trace::Run run_;
};

}  // namespace memlane::run
