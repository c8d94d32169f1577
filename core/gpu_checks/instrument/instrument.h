#pragma once

#include <string>
#include <string_view>

namespace memlane::gpu_checks {

/// Returns what to append to a module's `ptx` so that each kernel has a description and, if it can, a twin with checks.
/// The kernels themselves stay as they are. `hooksPtx` is made from device/hooks.cu. Throws ptx::ParseError.
std::string checkedTwins(std::string_view ptx, std::string_view hooksPtx, bool relocatable);

}  // namespace memlane::gpu_checks
