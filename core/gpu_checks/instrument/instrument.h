#pragma once

#include <span>
#include <string>
#include <string_view>

namespace memlane::gpu_checks {

struct Linking {
  bool relocatable = false;
  std::span<const std::string> otherFiles;  ///< their PTX, for the functions that kernels call there
};

/// Returns what to append to a module's `ptx` so that each kernel has a description and, if it can, a twin with checks.
/// The kernels themselves stay as they are. `hooksPtx` is made from device/hooks.cu. Throws ptx::ParseError.
std::string checkedTwins(std::string_view ptx, std::string_view hooksPtx, const Linking& linking = {});

/// Whether its twins could gain from Linking::otherFiles. Throws likewise.
bool callsOtherFiles(std::string_view ptx);

}  // namespace memlane::gpu_checks
