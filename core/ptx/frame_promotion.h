// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// Moves into registers the parts of local variables that are only ever accessed by name and within their bounds.
/// Returns whether there were any.
bool promoteFrameVariables(Function& function);

/// The bytes that a ld or st covers.
std::uint64_t accessSize(const Instruction& instruction);

/// Whether `address`, an operand of `instruction`, names an aligned place within a frame variable to load or store.
bool isDirectFrameAccess(const Function& function, const Instruction& instruction, const Operand& address);

}  // namespace memlane::ptx
