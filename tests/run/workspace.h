#pragma once

#include "core/run/run.h"
#include "core/run/temporary_folder.h"

namespace memlane::run {

struct Recorded {
  trace::Ending ending;
  std::string output;
  std::string buildOutput;
  bool compiled = false;
  std::vector<trace::Record> records;

  template <class T>
  [[nodiscard]] std::vector<T> all() const {
    std::vector<T> found;
    for (const trace::Record& record : records) {
      if (const T* match = std::get_if<T>(&record)) found.push_back(*match);
    }
    return found;
  }
  /// "main.cu:12".
  [[nodiscard]] std::string where(trace::Location location) const;
};

/// A folder of a user's files. Builds go to a cache that the tests share, never to the user's own.
class Workspace {
 public:
  explicit Workspace(const std::string& name = "work");

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Gives this workspace an empty cache of its own.
  void forgetBuilds() const;
  void write(const std::string& name, std::string_view text) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// What a user's shell would show for `script`, then its exit status. Temporary files go into the folder "tmp".
  [[nodiscard]] std::string shell(const std::string& script) const;
  /// On the emulated device.
  [[nodiscard]] Recorded record(Request request) const;

 private:
  TemporaryFolder root_;
  std::filesystem::path path_;
};

}  // namespace memlane::run
