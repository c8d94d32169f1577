// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/declaration.h"
#include "core/ptx/function.h"

namespace memlane::ptx {

/// An instruction whose operands cannot be read is kept without any, so that it matters only if it is reached.
Function parseBody(const Declaration& function);

}  // namespace memlane::ptx
