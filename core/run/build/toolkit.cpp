#include "core/run/build/toolkit.h"

#include <algorithm>
#include <fstream>

#include "core/run/build/command.h"
#include "core/run/build/flags.h"
#include "core/run/installation.h"
#include "core/run/run.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

/// Debian 12's own nvcc is 11.8. The header is asked, since starting nvcc would double the time of an unchanged run.
bool isTooOld(const Toolkit& toolkit) {
  constexpr std::string_view kDefinition = "#define CUDART_VERSION";
  constexpr int kOldest = 12000;
  std::ifstream header(toolkit.folder("include") / "cuda_runtime_api.h");
  for (std::string line; std::getline(header, line);) {
    if (line.starts_with(kDefinition)) return std::strtol(&line[kDefinition.size()], nullptr, 10) < kOldest;
  }
  return false;
}

}  // namespace

Toolkit::Toolkit(const fs::path& nvcc) : nvcc_(weakly_canonical(nvcc)) {
  if (nvcc_.filename() != "nvcc") nvcc_ = nvcc;  // a link to a launcher such as ccache, which goes by its name
}

std::optional<Toolkit> Toolkit::find() {
  std::error_code ignored;
  const fs::path fetched =
      exists(fetchFolder() / "packages.txt", ignored) ? fetchFolder() : "";  // that file is written last
  Words searchPaths = {environmentVariable("PATH")};
  for (const std::string& root : Words{environmentVariable("CUDA_HOME"), environmentVariable("CUDA_PATH"),
                                       "/usr/local/cuda", fetched, fs::path(MEMLANE_TOOLKIT_BIN).parent_path()}) {
    if (!root.empty()) searchPaths.push_back(root + "/bin");
  }
  for (const std::string& searchPath : searchPaths) {
    if (const auto nvcc = findProgram("nvcc", searchPath); nvcc && !isTooOld(Toolkit(*nvcc))) return Toolkit(*nvcc);
  }
  return std::nullopt;
}

fs::path Toolkit::fetchFolder() { return userFolder("XDG_DATA_HOME", ".local/share") / "toolkit"; }

Words Toolkit::fetchCommand() { return {installedPart("fetch-toolkit"), fetchFolder()}; }

std::string Toolkit::fetchQuestion() {
  return "Building a program needs nvcc from CUDA 12 or later. Fetch it from conda-forge into " +
         fetchFolder().string() + " (1.7 GB, under NVIDIA's licence)?";
}

Toolkit Toolkit::require() {
  if (auto toolkit = find()) return *toolkit;
  throw RequestError(
      "building a program needs nvcc from CUDA 12 or later, which is not in PATH, CUDA_HOME or /usr/local/cuda; "
      "`memlane doctor --fetch-nvcc` fetches one, with no need for root");
}

fs::path Toolkit::folder(const std::string& kind) const {
  for (const fs::path& folder : {root() / "targets/x86_64-linux" / kind, root() / (kind + "64")}) {
    if (is_directory(folder)) return folder;
  }
  return root() / kind;
}

Digest Toolkit::identity() const {
  Digest digest;
  digest.addStamp(nvcc_).addStamp(findProgram("gcc").value_or("")).addStamp(findProgram("g++").value_or(""));
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "C_INCLUDE_PATH",
                           "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    digest.add(environmentVariable(name));
  }
  return digest;
}

std::string Toolkit::version() const {
  const Words words = splitQuoted(runCommand({{nvcc_, "--version"}}).output, " ,\n");
  const auto release = std::ranges::find(words, "release");
  return words.end() - release > 1 ? release[1] : "";
}

std::vector<int> Toolkit::architectures() const {
  std::vector<int> numbers;
  for (const std::string& name : splitQuoted(runCommand({{nvcc_, "--list-gpu-arch"}}).output)) {
    if (const int number = architectureIn(name); number != 0) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace memlane::run
