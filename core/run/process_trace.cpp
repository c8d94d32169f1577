#include "core/run/process_trace.h"

#include <utility>

namespace memlane::run {

using record::Chore;

ProcessTrace::ProcessTrace(const std::filesystem::path& path, const std::filesystem::path& folder, std::uint64_t limit)
    : writer_(path, [this](const auto& partial) { removal_.emplace(Chore::Kind::Remove, absolute(partial)); }),
      limit_(writer_, limit),
      resolver_(folder, [this](const trace::Record& record) { write(record); }) {}

void ProcessTrace::begin(const trace::Run& run) {
  write(run_ = run);
  flush();
  if (removal_)
    renaming_.emplace(Chore::Kind::Rename, absolute(writer_.file().partialPath()), absolute(writer_.file().path()));
}

void ProcessTrace::take(trace::RawRecord&& record) {
  if (auto* bytes = std::get_if<trace::RawBytes>(&record)) return limit_.write(std::move(*bytes));
  const auto* module = std::get_if<trace::RawModule>(&record);
  const bool isProgram = module != nullptr && module->isMain;
  resolver_.resolve(std::move(record));
  // What memlane started may have been only a script or a launcher.
  if (isProgram && std::exchange(run_.hasDebugInfo, resolver_.hasDebugInfo()) != resolver_.hasDebugInfo()) write(run_);
}

trace::Ending ProcessTrace::endingFor(const ProcessResult& result) const {
  return resolver_.unsupported().value_or(trace::Ending{result.outcome, result.exit, result.signal});
}

void ProcessTrace::finish(const trace::Ending& ending) {
  limit_.end(ending);
  writer_.finish();
}

}  // namespace memlane::run
