#pragma once

#include <optional>
#include <string_view>

namespace memlane::run {

/// The name, as after -l, of NVIDIA's library that defines `symbol`.
std::optional<std::string_view> cudaLibraryOf(std::string_view symbol);

/// True if -l`name` is one of NVIDIA's.
bool isCudaLibrary(std::string_view name);
/// True for those that nvcc links by itself.
bool isCudaRuntime(std::string_view name);

}  // namespace memlane::run
