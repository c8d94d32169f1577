// SPDX-License-Identifier: MIT
// Each of these leaves the instructions that it makes needless to simplify().
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// Turns a product and the sum that uses it into an fma, where neither names a rounding. An ordinary build does so
/// and a -G build does not; it decides the last bit of many results.
void contractFloatProducts(Function& function);

/// Joins the steps of index arithmetic into mad.lo and mad.wide.
void fuseIndexArithmetic(Function& function);

}  // namespace memlane::ptx
