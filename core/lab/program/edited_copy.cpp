// SPDX-License-Identifier: MIT
// Built with debug information and unoptimised, so that its two pointers are drawn and named like a user's.
#include <cuda_runtime_api.h>

#include "core/lab/program/experiments.h"

namespace memlane::lab {
namespace {

void* pick(Operand operand, void*& host, void*& device) {
  switch (operand) {
    case Operand::Host: return host;
    case Operand::Device: return device;
    case Operand::AddressOfHost: return static_cast<void*>(&host);
    case Operand::AddressOfDevice: return static_cast<void*>(&device);
  }
  return nullptr;
}

}  // namespace

void copyAsEdited(void* host, void* device, const CopyCall& call) {
  if (call.is2d) {
    cudaMemcpy2D(pick(call.destination, host, device), call.destinationPitch, pick(call.source, host, device),
                 call.sourcePitch, call.width, call.height, static_cast<cudaMemcpyKind>(call.direction));
  } else {
    cudaMemcpy(pick(call.destination, host, device), pick(call.source, host, device), call.width,
               static_cast<cudaMemcpyKind>(call.direction));
  }
}

}  // namespace memlane::lab
