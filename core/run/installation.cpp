#include "core/run/installation.h"

#include "core/run/run.h"

namespace memlane::run {
namespace {

std::filesystem::path installed(std::string_view folder, std::string_view name) {
  auto path = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / folder / name;
  if (!exists(path)) throw RequestError("this installation of memlane lacks " + path.string());
  return path;
}

}  // namespace

std::filesystem::path installedProgram(std::string_view name) { return installed("bin", name); }
std::filesystem::path installedPart(std::string_view name) { return installed("lib/memlane", name); }

}  // namespace memlane::run
