#include "core/run/build/cuda_libraries.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace memlane::run {
namespace {

struct Library {
  std::string_view prefix;  ///< a capital follows it in each symbol
  std::string_view name;
};

constexpr auto kLibraries = std::to_array<Library>({
    {"cuda", "cudart"},       {"__cuda", "cudart"},     {"cu", "cuda"},        {"cublasLt", "cublasLt"},
    {"cublas", "cublas"},     {"cusolver", "cusolver"}, {"cufft", "cufft"},    {"curand", "curand"},
    {"cusparse", "cusparse"}, {"cudnn", "cudnn"},       {"nccl", "nccl"},      {"cutensor", "cutensor"},
    {"nvrtc", "nvrtc"},       {"nvjpeg", "nvjpeg"},     {"nvml", "nvidia-ml"}, {"nvtx", "nvToolsExt"},
    {"npp", "nppc"},          {"nppi", "nppc"},         {"npps", "npps"},
});

}  // namespace

std::optional<std::string_view> cudaLibraryOf(std::string_view symbol) {
  for (const auto& [prefix, name] : kLibraries) {
    if (symbol.size() > prefix.size() && symbol.starts_with(prefix) &&
        std::isupper(static_cast<unsigned char>(symbol[prefix.size()])) != 0) {
      return name;
    }
  }
  return std::nullopt;
}

bool isCudaLibrary(std::string_view name) {
  name = name.substr(0, name.find("_static"));
  return isCudaRuntime(name) || name == "culibos" || name.starts_with("nppi") ||
         std::ranges::find(kLibraries, name, &Library::name) != kLibraries.end();
}

bool isCudaRuntime(std::string_view name) { return name == "cudart" || name == "cudart_static" || name == "cudadevrt"; }

}  // namespace memlane::run
