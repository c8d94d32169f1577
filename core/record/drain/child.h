#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/record/drain/chore.h"

namespace memlane::record {

using Environment = std::map<std::string, std::string>;

Environment ownEnvironment();
/// As exec takes them.
std::vector<char*> pointersTo(std::vector<std::string>& texts);

/// A process that does not outlive this object, nor the thread that made it.
class Child {
 public:
  struct Setup {
    std::vector<std::string> command;
    Environment environment;
    std::filesystem::path folder;
    int input = -1;              ///< -1 to inherit
    int output = -1;             ///< for standard output and error
    std::filesystem::path file;  ///< what to run, if that is not the command's first word
    bool leadsGroup = false;
  };

  /// Throws std::system_error.
  explicit Child(Setup setup);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(); }

  [[nodiscard]] pid_t id() const { return id_; }
  /// As waitpid gives it, once the process has ended.
  std::optional<int> status();
  int wait();
  /// Ends it, and waits for that.
  void kill();

 private:
  pid_t id_ = 0;
  std::optional<Chore> groupChore_;
  std::optional<int> status_;
};

}  // namespace memlane::record
