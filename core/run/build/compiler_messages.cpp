#include "core/run/build/compiler_messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <sstream>

#include "core/run/build/words.h"

namespace memlane::run {
namespace {

struct Removal {
  std::string_view names;
  std::string_view replacement;  ///< {} stands for the name
};

constexpr auto kRemovals = std::to_array<Removal>({
    {"cudaThreadSynchronize", "call cudaDeviceSynchronize()"},
    {"cudaThreadExit", "call cudaDeviceReset()"},
    {"cudaThreadSetLimit", "call cudaDeviceSetLimit()"},
    {"cudaThreadGetLimit", "call cudaDeviceGetLimit()"},
    {"cudaThreadSetCacheConfig", "call cudaDeviceSetCacheConfig()"},
    {"cudaThreadGetCacheConfig", "call cudaDeviceGetCacheConfig()"},
    {"cudaConfigureCall cudaSetupArgument cudaLaunch", "launch with <<<grid, block>>> or cudaLaunchKernel()"},
    {"cudaSetDoubleForDevice cudaSetDoubleForHost", "delete the call, since every GPU now has doubles"},
    {"cudaProfilerInitialize", "delete the call, and keep cudaProfilerStart() and cudaProfilerStop()"},
    {"cudaLaunchCooperativeKernelMultiDevice", "call cudaLaunchCooperativeKernel() on each device"},
    {"texture textureReference cudaBindTexture cudaBindTexture2D cudaBindTextureToArray cudaUnbindTexture",
     "make a cudaTextureObject_t with cudaCreateTextureObject(), and pass it to the kernel"},
    {"surface surfaceReference cudaBindSurfaceToArray",
     "make a cudaSurfaceObject_t with cudaCreateSurfaceObject(), and pass it to the kernel"},
    {"__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all",
     "call {}_sync(0xffffffff, ...), whose mask names the lanes that take part"},
    {"clockRate", "call cudaDeviceGetAttribute() with cudaDevAttrClockRate"},
    {"memoryClockRate", "call cudaDeviceGetAttribute() with cudaDevAttrMemoryClockRate"},
    {"computeMode", "call cudaDeviceGetAttribute() with cudaDevAttrComputeMode"},
    {"kernelExecTimeoutEnabled", "call cudaDeviceGetAttribute() with cudaDevAttrKernelExecTimeout"},
    {"maxTexture1DLinear", "call cudaDeviceGetTexture1DLinearMaxWidth()"},
    {"deviceOverlap", "test asyncEngineCount > 0"},
    {"memoryType", "read the member `type`"},
    {"cutil.h cutil_inline.h", "delete the #include, and compare each call's result with cudaSuccess"},
});

struct Advice {
  std::string_view symptom;  ///< in the words of nvcc, g++, ld or CMake
  std::string_view help;
};

constexpr std::string_view kNotCuda = "kernels and <<< >>> compile only in a file whose name ends in .cu";

constexpr auto kAdvice = std::to_array<Advice>({
    {"a host function call cannot be configured", "only a kernel takes <<< >>>: put __global__ before its definition"},
    {"a __global__ function call must be configured", "launch a kernel as name<<<blocks, threads>>>(arguments)"},
    {"error: calling a __host__ function", "a kernel can call only functions that are marked __device__"},
    {"error: calling a __device__ function", "mark it __host__ __device__, or call it from a kernel"},
    {"threadIdx’ was not declared", kNotCuda},
    {"threadIdx' was not declared", kNotCuda},
    {"__global__’ does not name a type", kNotCuda},
    {"__global__' does not name a type", kNotCuda},
    {": No such file or directory\ncompilation terminated",
     "name the folder that holds the header with -I, as in -Iinclude"},
    {"undefined reference to `", "name every source file of the program, and each library with -l"},
    {"Unresolved extern function", "a __device__ function in another file needs that source, and -rdc=true"},
    {"but no GPU was detected", "with no GPU, set CUDA_ARCHITECTURES to a number such as 80"},
});

bool isError(const std::string& line) {
  return !line.starts_with(' ') &&
         (line.find(": error") != std::string::npos || line.find(": fatal error") != std::string::npos ||
          line.find("undefined reference") != std::string::npos);
}

/// A variable of the user's may be called `texture`, but only the removed one takes template arguments.
bool blames(const std::string& message, const Words& words, const std::string& name) {
  const bool isPlainWord = name == "texture" || name == "surface";
  return std::ranges::count(words, name) > 0 && (!isPlainWord || message.find(name + "<") != std::string::npos ||
                                                 message.find(name + " <") != std::string::npos);
}

}  // namespace

std::string replacementsFor(const std::string& message) {
  std::string text;
  std::set<std::string> told;
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) {
    if (!isError(line)) continue;
    const Words words = splitQuoted(line.substr(line.find(": ")), " :;,()`'\"‘’");
    for (const Removal& removal : kRemovals) {
      for (const std::string& name : splitQuoted(removal.names)) {
        if (!blames(message, words, name)) continue;
        const std::string replacement = fmt::format(fmt::runtime(removal.replacement), name);
        if (told.insert(replacement).second)
          text += fmt::format("help: {} was removed from CUDA; {}\n", name, replacement);
      }
    }
  }
  return text;
}

std::string helpFor(const std::string& message) {
  if (std::string text = replacementsFor(message); !text.empty()) return text;
  const auto* const first =
      std::ranges::min_element(kAdvice, {}, [&](const Advice& each) { return message.find(each.symptom); });
  return message.find(first->symptom) == std::string::npos ? "" : fmt::format("help: {}\n", first->help);
}

std::string withoutRepeats(const std::string& output) {
  std::string text;
  std::set<std::string> seen;
  bool isRepeat = false;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && !line.starts_with(' ')) {
      const bool isWarning = line.find("): warning") != std::string::npos || line.starts_with("Remark: ");
      isRepeat = isWarning && !seen.insert(line).second;
    }
    if (!isRepeat) text += line + "\n";
  }
  return text;
}

std::optional<trace::RawLocation> firstErrorIn(const std::string& message) {
  std::istringstream lines(message);
  for (std::string line; std::getline(lines, line);) {
    if (!isError(line)) continue;
    // nvcc writes "file(line): error", and g++ "file:line:column: error".
    const std::string place = line.substr(0, std::min(line.find(": error"), line.find(": fatal error")));
    const std::size_t end = place.ends_with(')') ? place.rfind('(') : place.rfind(':', place.rfind(':') - 1);
    if (end == std::string::npos) return std::nullopt;
    trace::RawLocation location{place.substr(0, end)};
    std::from_chars(place.data() + end + 1, place.data() + place.size(), location.line);
    return location.line > 0 ? std::optional(location) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace memlane::run
