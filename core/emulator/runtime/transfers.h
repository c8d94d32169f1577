// SPDX-License-Identifier: MIT
// Copies and fills, checked as a GPU checks them. Use them inside a Call.
#pragma once

#include "core/emulator/runtime/work.h"

namespace memlane::emulator {

/// `kind` is a cudaMemcpyKind.
trace::Direction directionOf(int kind);

trace::Copy flatCopy(const void* destination, const void* source, std::size_t size, int kind);
trace::Copy pitchedCopy(const void* destination, std::size_t destinationPitch, const void* source,
                        std::size_t sourcePitch, std::size_t width, std::size_t height, int kind);
trace::Copy copyToSymbol(const void* symbol, const void* source, std::size_t size, std::size_t offset, int kind);
trace::Copy copyFromSymbol(const void* destination, const void* symbol, std::size_t size, std::size_t offset, int kind);

enum class Wait : std::uint8_t { Synchronous, Asynchronous };

/// `refusal` is what the caller found wrong with arguments that a trace::Copy does not show.
Work copyWork(trace::Copy copy, Wait wait, cudaError_t refusal = cudaSuccess);
Work volumeCopyWork(const cudaMemcpy3DParms* parameters, Wait wait);

Work fillWork(const trace::Fill& fill, Wait wait);
/// A graph's memset, whose elements may be wider than a byte.
Work elementFillWork(const cudaMemsetParams& parameters);

/// One side of a copy: a box of `size`, at `position` in an array or in pitched memory. All widths count bytes.
struct Box {
  layout::Region region;
  cudaError_t refusal = cudaSuccess;
};
Box boxIn(cudaArray_const_t array, cudaPos position, cudaExtent size);
Box boxIn(const cudaPitchedPtr& memory, cudaPos position, cudaExtent size);
Work boxCopyWork(const Box& destination, const Box& source, int kind, std::uint8_t dimensions, Wait wait);

}  // namespace memlane::emulator
