// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// A -G build copies a float2, int2 or uint2 as two words, which hides that the type demands an alignment of 8 and that
/// an ordinary build relies on it. Joins the two again where the type is certain: for a copy to or from a local
/// variable of such a type, and for the result of make_float2 and its like. Call it before inlining.
void joinPairCopies(Function& function);

}  // namespace memlane::ptx
