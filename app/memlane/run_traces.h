#pragma once

#include <map>

#include "app/memlane/commands.h"
#include "core/run/temporary_folder.h"

namespace memlane::cli {

/// "run.mlane" becomes "run.TAG.mlane". An empty path, a pipe and a device stay as they are.
std::filesystem::path tagged(const std::filesystem::path& path, const std::string& tag);

/// Names the traces of a run: RUN.mlane, RUN.2.mlane, ... in the order in which the processes start to use CUDA, or
/// RUN.mlane, RUN.rank1.mlane, ... where a launcher has given them ranks.
class RunTraces {
 public:
  /// If `path` is empty, the traces last only as long as this object, and are named after `program`.
  /// `rank` is memlane's own.
  RunTraces(const std::filesystem::path& path, const std::filesystem::path& program, std::uint32_t rank);

  [[nodiscard]] const std::filesystem::path& mainPath() const { return main_.path; }
  std::filesystem::path add(const run::Process& process);
  [[nodiscard]] std::vector<ProcessTrace> inOrder() const;

 private:
  std::filesystem::path temporary(const std::filesystem::path& name);

  std::optional<run::TemporaryFolder> folder_;
  ProcessTrace main_;
  std::map<std::uint32_t, ProcessTrace> ranks_;
  std::vector<ProcessTrace> others_;
};

}  // namespace memlane::cli
