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
