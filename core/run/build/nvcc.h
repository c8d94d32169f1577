#pragma once

#include "core/run/build/plan.h"

namespace memlane::run {

/// One call of nvcc. It hands its arguments to a shell, so the user's own text never goes among them: files are staged
/// in a folder under safe names, and the host compiler reads its flags from a file there.
class NvccCall {
 public:
  NvccCall(const BuildContext& context, const Flags& flags);

  /// The path of `name` in the staging folder.
  [[nodiscard]] std::string staged(const std::string& name) const { return folder_.path() / name; }
  /// Writes a file there, and returns its path.
  [[nodiscard]] std::string stage(const std::string& name, std::string_view contents) const;
  [[nodiscard]] bool isStaged(std::string_view path) const { return path.starts_with(folder_.path().string()); }

  void addForNvcc(const Words& arguments) { append(command_.words, arguments); }
  void addForHost(const Words& arguments) { append(forHost_, arguments); }
  void setVariable(const std::string& name, const std::string& value) { command_.environment[name] = value; }

  /// Returns what nvcc printed, in the user's names for the files. Throws BuildError or Stopped.
  std::string run() { return run(complete()); }
  /// The commands that nvcc would run, for a caller that has something to do between them. Throws likewise.
  std::vector<Command> steps();
  /// Runs one of those.
  [[nodiscard]] std::string run(const Command& command) const;

 private:
  const Command& complete();
  [[nodiscard]] std::string inUsersTerms(const std::string& output) const;

  TemporaryFolder folder_;
  Command command_;
  Words forHost_;
};

}  // namespace memlane::run
