#include "core/run/temporary_folder.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "core/run/build/words.h"

namespace memlane::run {
namespace {

/// Chosen before the folder is made, so that there is no moment at which it could be left behind.
std::filesystem::path unusedPath() {
  const std::filesystem::path usual = canonical(std::filesystem::temp_directory_path());
  std::random_device random;
  return (isShellSafe(usual.string()) ? usual : "/tmp") / fmt::format("memlane-{:08x}{:08x}", random(), random());
}

}  // namespace

TemporaryFolder::TemporaryFolder() : path_(unusedPath()), chore_(record::Chore::Kind::Remove, path_) {
  if (::mkdir(path_.c_str(), S_IRWXU) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make the folder " + path_.string());
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace memlane::run
