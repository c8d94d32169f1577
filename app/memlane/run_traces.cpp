#include "app/memlane/run_traces.h"

namespace memlane::cli {

namespace fs = std::filesystem;

fs::path tagged(const fs::path& path, const std::string& tag) {
  std::error_code missing;
  const bool isDescriptor = path.string().starts_with("/dev/std") || path.string().starts_with("/dev/fd/");
  if (path.empty() || isDescriptor || is_other(path, missing)) return path;
  return fs::path(path).replace_extension("." + tag + path.extension().string());
}

RunTraces::RunTraces(const fs::path& path, const fs::path& program, std::uint32_t rank)
    : main_{path.empty() ? temporary(program.string() + ".mlane") : path,
            rank != 0 ? "rank " + std::to_string(rank) : "", "", !path.empty()} {}

fs::path RunTraces::add(const run::Process& process) {
  const bool isRank = process.rank != 0 && !ranks_.contains(process.rank);
  ProcessTrace& trace = isRank ? ranks_[process.rank] : others_.emplace_back();
  const std::string number = std::to_string(isRank ? process.rank : others_.size() + 1);
  const std::string tag = isRank ? "rank" + number : number;
  trace = {tagged(main_.path, tag), (isRank ? "rank " : "process ") + number, process.name, main_.isKept};
  if (trace.path == main_.path) trace = {temporary(tag), trace.process, trace.program};
  if (main_.process.empty()) main_.process = isRank ? "rank 0" : "process 1";
  return trace.path;
}

std::vector<ProcessTrace> RunTraces::inOrder() const {
  std::vector<ProcessTrace> traces{main_};
  for (const auto& [rank, trace] : ranks_) traces.push_back(trace);
  traces.insert(traces.end(), others_.begin(), others_.end());
  return traces;
}

fs::path RunTraces::temporary(const fs::path& name) { return (folder_ ? *folder_ : folder_.emplace()).path() / name; }

}  // namespace memlane::cli
