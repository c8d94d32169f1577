#include "tests/run/workspace.h"

#include <cstdlib>

#include "core/run/build/command.h"
#include "core/run/installation.h"
#include "core/symbols/file_text.h"
#include "core/trace/output_file.h"
#include "core/trace/reader.h"

namespace memlane::run {

std::string Recorded::where(trace::Location location) const {
  if (location.source == 0) return "nowhere";
  return all<trace::Source>().at(location.source - 1).path + ":" + std::to_string(location.line);
}

Workspace::Workspace(const std::string& name) : path_(root_.path() / name) {
  create_directory(path_);
  ::setenv("XDG_CACHE_HOME", (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "cache").c_str(), 1);
}

void Workspace::forgetBuilds() const { ::setenv("XDG_CACHE_HOME", (root_.path() / "cache").c_str(), 1); }

void Workspace::write(const std::string& name, std::string_view text) const {
  create_directories((path_ / name).parent_path());
  trace::writeFile(path_ / name, text);
}

std::string Workspace::read(const std::string& name) const { return symbols::fileText(path_ / name).value_or(""); }

std::string Workspace::shell(const std::string& script) const {
  create_directory(path_ / "tmp");
  const std::string path = installedProgram("memlane").parent_path().string() + ":" + environmentVariable("PATH");
  return runCommand({{"bash", "-c", script + "\necho status $?"},
                     path_,
                     {{"PATH", path}, {"TMPDIR", path_ / "tmp"}, {"CUDA_VISIBLE_DEVICES", ""}}})
      .output;
}

Recorded Workspace::record(Request request) const {
  const TemporaryFolder scratch;
  Recorded recorded;
  request.folder = path_;
  request.device = DeviceChoice::Emulated;
  request.trace = scratch.path() / "run.mlane";
  request.input = "";
  request.onOutput = [&](std::string_view text) { recorded.output += text; };
  request.onBuildOutput = [&](std::string_view text) { recorded.buildOutput += text; };
  if (!request.onActivity) {
    request.onActivity = [&](const Activity& activity) {
      if (activity.stage == Activity::Stage::Building && activity.subject != request.program) recorded.compiled = true;
    };
  }
  recorded.ending = run::record(request);
  trace::Reader(request.trace).readRecords([&](trace::Record&& record) {
    recorded.records.push_back(std::move(record));
  });
  return recorded;
}

}  // namespace memlane::run
