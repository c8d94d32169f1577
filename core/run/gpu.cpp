#include "core/run/gpu.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/run/build/command.h"
#include "core/run/installation.h"

namespace memlane::run {
namespace {

Gpu probe(const std::optional<Toolkit>& toolkit) {
  const CommandResult answer = runCommand({{installedPart("memlane-gpu-probe")}});
  if (!answer.succeeded) return {.problem = answer.output.empty() ? "the NVIDIA driver crashed" : answer.output};
  Gpu gpu;
  int driverVersion = 0;
  int architecture = 0;
  std::istringstream fields(answer.output);
  std::getline(fields >> driverVersion >> architecture >> std::ws, gpu.name);
  if (!toolkit) return gpu;

  int toolkitVersion = 0;
  std::istringstream(toolkit->version()) >> toolkitVersion;
  const std::vector<int> known = toolkit->architectures();
  const auto newer = std::ranges::upper_bound(known, architecture);
  if (driverVersion < toolkitVersion) {
    gpu.problem = fmt::format("the driver of the {} is for CUDA {}, but nvcc is from CUDA {}", gpu.name, driverVersion,
                              toolkitVersion);
  } else if (newer == known.begin()) {
    gpu.problem = fmt::format("the {} is too old for CUDA {}", gpu.name, toolkitVersion);
  } else {  // for a GPU newer than the toolkit, the driver compiles the PTX that comes with the machine code
    gpu.architecture = fmt::format("sm_{}", newer[-1]);
  }
  return gpu;
}

}  // namespace

Gpu findGpu(const std::optional<Toolkit>& toolkit, const Cache& cache) {
  Digest machine = toolkit ? toolkit->identity() : Digest();
  machine.addContent("/proc/sys/kernel/random/boot_id").addStamp("/dev/nvidiactl").addStamp("/dev/dxg");
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "NVIDIA_VISIBLE_DEVICES", "LD_LIBRARY_PATH"}) {
    machine.add(std::getenv(name) != nullptr ? "=" + environmentVariable(name) : "");
  }
  if (const Words known = splitQuoted(cache.read(machine.name(".gpu")).value_or("")); known.size() == 2) {
    return {known[0], known[1]};
  }
  Gpu gpu = probe(toolkit);
  if (gpu.problem.empty()) cache.write(machine.name(".gpu"), joinQuoted(Words{gpu.name, gpu.architecture}));
  return gpu;
}

}  // namespace memlane::run
