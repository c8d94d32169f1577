// SPDX-License-Identifier: MIT
#pragma once

namespace memlane::record::cupti {

/// CUPTI does not report calls of cuBLAS and cuSOLVER. So the executable's imports of the routines in routines.h are
/// led through the front end. Calls from libraries, such as PyTorch's, stay as they are.
void hookLibraryRoutines();

}  // namespace memlane::record::cupti
