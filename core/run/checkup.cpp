#include "core/run/checkup.h"

#include <fmt/format.h>

#include "core/run/build/command.h"
#include "core/run/gpu.h"
#include "core/run/installation.h"
#include "core/run/run.h"
#include "core/trace/output_file.h"
#include "core/trace/reader.h"

namespace memlane::run {
namespace {

constexpr std::string_view kTrialProgram = R"(__global__ void store(int* cell) { *cell = 7; }
int main() {
  int* cell;
  int value = 0;
  cudaMalloc(&cell, sizeof value);
  store<<<1, 1>>>(cell);
  cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(cell);
  return value != 7;
}
)";

std::string firstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

/// Empty if the program ran and its launch was recorded.
std::string troubleRunningOn(DeviceChoice device) try {
  const TemporaryFolder folder;
  trace::writeFile(folder.path() / "trial.cu", kTrialProgram);
  const Request request{.sourcesAndFlags = {"trial.cu"},
                        .folder = folder.path(),
                        .device = device,
                        .timeout = std::chrono::minutes(1),
                        .trace = folder.path() / "trial.mlane",
                        .input = ""};
  const trace::Ending ending = record(request);
  if (!ending.reason.empty()) return firstLine(ending.reason);
  if (ending.exit != 0) return "a trial program gave the wrong result";
  bool sawKernel = false;
  trace::Reader(request.trace).readRecords([&](const trace::Record& record) {
    sawKernel = sawKernel || std::holds_alternative<trace::Kernel>(record);
  });
  return sawKernel ? "" : "a trial program ran, but its launch was not recorded";
} catch (const std::exception& error) {
  return error.what();
}

Check checkCompiler(const std::optional<Toolkit>& toolkit) {
  if (toolkit) return {"nvcc", true, fmt::format("CUDA {} at {}", toolkit->version(), toolkit->nvcc().string())};
  return {"nvcc", false, "none from CUDA 12 or later in PATH, CUDA_HOME or /usr/local/cuda",
          "memlane doctor --fetch-nvcc", true};
}

Check checkEmulator() {
  const std::string trouble = troubleRunningOn(DeviceChoice::Emulated);
  if (trouble.empty()) return {"emulated device", true, "built and ran a program"};
  return {"emulated device", false, trouble, findProgram("g++") ? "" : "sudo apt install g++", true};
}

Check checkGpu(const std::optional<Toolkit>& toolkit, const Cache& cache) {
  const Gpu gpu = findGpu(toolkit, cache);
  if (!gpu.problem.empty()) {
    return {"GPU", false, gpu.problem,
            gpu.name.empty() ? "" : "install a CUDA toolkit that suits this GPU and driver (see nvidia-smi)"};
  }
  const std::string trouble = toolkit ? troubleRunningOn(DeviceChoice::Gpu) : "";
  return {"GPU", trouble.empty(), trouble.empty() ? gpu.name : gpu.name + ": " + trouble};
}

Check checkWindow() try {
  const std::string window = installedProgram("memlane-gui");
  if (environmentVariable("DISPLAY").empty() && environmentVariable("WAYLAND_DISPLAY").empty()) {
    return {"window", false, "there is no display",
            "`memlane export` draws with none, and a trace kept with -o opens on any other machine"};
  }
  return {"window", true, window};
} catch (const RequestError& error) {
  return {"window", false, error.what(), "a trace kept with -o opens on any machine that has the window"};
}

Check checkCache(const Cache& cache) {
  if (cache.isLasting()) return {"cache", true, cache.folder()};
  return {"cache", false, "there is no folder to keep builds in, so each run compiles again",
          "set XDG_CACHE_HOME to a folder that you can write in"};
}

}  // namespace

std::vector<Check> checkMachine() {
  const Cache cache;
  const std::optional<Toolkit> toolkit = Toolkit::find();
  std::vector<Check> checks = {checkCompiler(toolkit)};
  if (toolkit) checks.push_back(checkEmulator());
  checks.insert(checks.end(), {checkGpu(toolkit, cache), checkWindow(), checkCache(cache)});
  return checks;
}

}  // namespace memlane::run
