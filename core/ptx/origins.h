// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// Gives each address an Origin operand: the pointer that it was derived from by adding offsets. That is a variable's
/// address, or a value that was loaded or passed in. Where it depends on the path taken or on the values, instructions
/// are added that work it out; simplify() removes those that turn out needless.
///
/// An address gets no origin where none is sure: if it was put together from integers, or if a difference of what may
/// be two pointers went into it, since that can lead from one block into another.
void addOrigins(Function& function);

}  // namespace memlane::ptx
