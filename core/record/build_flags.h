// SPDX-License-Identifier: MIT
// What a build from source needs so that the recorder sees the host's own loads and stores.
#pragma once

#include <array>
#include <string_view>

namespace memlane::record {

/// For the host compiler, each after an -Xcompiler of its own. They change no memory layout. Leave them out when
/// linking, or g++ adds libubsan.
inline constexpr auto kHostCompilerFlags = std::to_array<std::string_view>({
    "-fsanitize=kernel-address", "--param=asan-instrumentation-with-call-threshold=0", "--param=asan-stack=0",
    "--param=asan-globals=0", "-fsanitize=bounds",
    "-fno-plt",                // a jump less in each call of a hook
    "-U__SANITIZE_ADDRESS__",  // headers would call the rest of the sanitizer's interface
    "-U_FORTIFY_SOURCE",       // it renames the functions that are wrapped below
});

/// After those, for optimised code where canCheckInline() allows; see inline_shadow.h.
inline constexpr auto kInlineCheckFlags = std::to_array<std::string_view>({
    "--param=asan-instrumentation-with-call-threshold=100000",
    "-fasan-shadow-offset=0x400000000000",
});

/// For the linker, each after an -Xlinker of its own. Link libmemlane-record.so too, after the program's objects.
inline constexpr auto kLinkerFlags = std::to_array<std::string_view>({
    "--wrap=memcpy",
    "--wrap=memmove",
    "--wrap=memset",
    "--wrap=fread",
    "--wrap=read",
});

/// For a GPU only, with kGpuArchive after the program's objects and before libmemlane-record.so.
inline constexpr auto kGpuLinkerFlags = std::to_array<std::string_view>({
    "--wrap=__cudaRegisterVar",
    "--wrap=__cudaRegisterManagedVar",
});

/// It lies beside libmemlane-record.so, and tells it of the program's __device__ variables.
inline constexpr std::string_view kGpuArchive = "libmemlane-register.a";

}  // namespace memlane::record
