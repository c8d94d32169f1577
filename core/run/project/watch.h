// SPDX-License-Identifier: MIT
// What memlane, the library that it preloads into a build, and the compiler wrapper agree on.
#pragma once

#include <string_view>

namespace memlane::run {

/// The path of the wrapper.
inline constexpr const char* kWrapperVariable = "MEMLANE_COMPILER_WRAPPER";
/// The path of the nvcc that memlane found.
inline constexpr const char* kNvccVariable = "MEMLANE_NVCC";
/// The file to which the wrapper adds each Recipe, ended by a null byte.
inline constexpr const char* kRecipesVariable = "MEMLANE_RECIPES";

enum class Tool : char { None, Nvcc, CCompiler, CppCompiler, Archiver };

/// By the program's real path, such as /usr/bin/x86_64-linux-gnu-g++-12.
constexpr Tool toolAt(std::string_view path) {
  path.remove_suffix(path.size() - (path.find_last_not_of("-.0123456789") + 1));
  path.remove_prefix(path.find_last_of("/-") + 1);
  if (path == "nvcc") return Tool::Nvcc;
  if (path == "gcc" || path == "cc" || path == "clang") return Tool::CCompiler;
  if (path == "g++" || path == "c++" || path == "clang++") return Tool::CppCompiler;
  return path == "ar" ? Tool::Archiver : Tool::None;
}

}  // namespace memlane::run
