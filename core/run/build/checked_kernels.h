// Compiles a CUDA source for a GPU, with checked twins of its kernels added to the PTX on the way.
#pragma once

#include "core/run/build/nvcc.h"

namespace memlane::run {

/// What the result depends on, beside the call.
void addChecksToKey(Digest& key);

struct CheckedCompilation {
  std::string warnings;
  std::string plainPtx;  ///< without the twins
};

/// In place of call.run(). `ptx` is where the call keeps that file. `otherFiles` is the plain PTX of the units that a
/// relocatable one is linked with.
CheckedCompilation compileWithChecks(NvccCall& call, const std::string& ptx, bool relocatable,
                                     std::span<const std::string> otherFiles);

/// Whether compiling it again with `otherFiles` would check more.
bool gainsFromOtherFiles(const std::string& plainPtx);

}  // namespace memlane::run
