// SPDX-License-Identifier: MIT
// What the parts of the cuBLAS stand-in share. The values are those of cublas_api.h, which is not needed to build it.
#pragma once

#include "core/emulator/libraries/routine.h"

namespace memlane::emulator {

Status cublasStatusOf(cudaError_t error);

/// Defines a routine's family with `define(letter, type)`.
#define MEMLANE_EACH_REAL_TYPE(define) define(S, float) define(D, double)
#define MEMLANE_EACH_COMPLEX_TYPE(define) define(C, Complex) define(Z, DoubleComplex)

}  // namespace memlane::emulator
