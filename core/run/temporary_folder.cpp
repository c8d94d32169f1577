#include "core/run/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/run/build/words.h"

namespace memlane::run {

TemporaryFolder::TemporaryFolder() {
  const std::filesystem::path usual = canonical(std::filesystem::temp_directory_path());
  std::string name = (isShellSafe(usual.string()) ? usual : "/tmp") / "memlane-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make the folder " + name);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

}  // namespace memlane::run
