// Compiles a CUDA source for a GPU, with checked twins of its kernels added to the PTX on the way.
#pragma once

#include "core/run/build/nvcc.h"

namespace memlane::run {

/// What the result depends on, beside the call.
void addChecksToKey(Digest& key);

/// In place of call.run(). `ptx` is where the call keeps that file.
std::string compileWithChecks(NvccCall& call, const std::string& ptx, bool relocatable);

}  // namespace memlane::run
