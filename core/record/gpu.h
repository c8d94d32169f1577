// SPDX-License-Identifier: MIT
// What the recorder offers to the front end for a real GPU, beside recorder.h.
#pragma once

#include "core/record/recorder.h"

#pragma GCC visibility push(default)

namespace memlane::record {

/// Whether completeWork would read bytes for this call, so that waiting for its work is worth while.
bool wantsBytesAfter(trace::CallId call);
/// In place of completeWork, for work whose own effect can no longer be told from that of later work.
void abandonWork(trace::CallId call);

/// Whether memlane has built the program, and so has given its kernels twins with checks.
bool isBuiltFromSource();

/// Between these, the thread's heap blocks are the CUDA runtime's, even if that is linked into the executable.
void enterRuntime();
void leaveRuntime();
/// Whether this thread is inside cuBLAS, cuSOLVER or another of NVIDIA's shared libraries.
bool isInsideLibrary();
/// A wait that is no step of its own.
void noteOrder(const trace::Order& order, trace::StreamId stream);

/// A __device__ variable as the program registers it, which it does before the front end is loaded.
struct RegisteredSymbol {
  const char* name = "";
  trace::MemoryKind kind = trace::MemoryKind::Symbol;
  const void* standIn = nullptr;  ///< for a managed variable, the pointer to it
  std::size_t size = 0;
  int (*locate)(void** deviceAddress, const void* standIn) = nullptr;  ///< the program's own cudaGetSymbolAddress
};

void registerSymbol(const RegisteredSymbol& symbol);
std::vector<RegisteredSymbol> registeredSymbols();

}  // namespace memlane::record

#pragma GCC visibility pop
