#include "core/run/installation.h"

#include "core/record/stamp.h"
#include "core/run/build/command.h"
#include "core/run/run.h"
#include "core/symbols/file_text.h"

namespace memlane::run {
namespace {

std::filesystem::path installed(std::string_view folder, std::string_view name) {
  auto path = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / folder / name;
  if (exists(path)) return path;
  if (name != "memlane-gui") throw RequestError("this installation of memlane lacks " + path.string());
  throw RequestError("this is memlane's command line alone; the window and export come with the package memlane");
}

}  // namespace

std::filesystem::path installedProgram(std::string_view name) { return installed("bin", name); }
std::filesystem::path installedPart(std::string_view name) { return installed("lib/memlane", name); }

std::filesystem::path installedRecorder() {
  auto path = installedPart("libmemlane-record.so");
  if (symbols::fileText(path).value_or("").find(record::recordsStamp()) != std::string::npos) return path;
  throw RequestError(path.string() + " comes from another build of memlane; start memlane again, or reinstall it");
}

std::filesystem::path userFolder(const char* variable, std::string_view usual) {
  const std::filesystem::path chosen = environmentVariable(variable);
  return (chosen.is_absolute() ? chosen : std::filesystem::path(environmentVariable("HOME")) / usual) / "memlane";
}

}  // namespace memlane::run
