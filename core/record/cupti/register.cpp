// SPDX-License-Identifier: MIT
// The linker sends a program's registrations of __device__ variables through here, for CUPTI does not report them.
#include "core/record/gpu.h"

using memlane::record::registerSymbol;
using memlane::trace::MemoryKind;

extern "C" {

int cudaGetSymbolAddress(void** deviceAddress, const void* standIn);
void __real___cudaRegisterVar(void** module, char* standIn, char* address, const char* name, int external,
                              std::size_t size, int constant, int global);
void __real___cudaRegisterManagedVar(void** module, void** pointer, char* address, const char* name, int external,
                                     std::size_t size, int constant, int global);

void __wrap___cudaRegisterVar(void** module, char* standIn, char* address, const char* name, int external,
                              std::size_t size, int constant, int global) {
  registerSymbol(
      {name, constant != 0 ? MemoryKind::Constant : MemoryKind::Symbol, standIn, size, cudaGetSymbolAddress});
  __real___cudaRegisterVar(module, standIn, address, name, external, size, constant, global);
}

void __wrap___cudaRegisterManagedVar(void** module, void** pointer, char* address, const char* name, int external,
                                     std::size_t size, int constant, int global) {
  registerSymbol({name, MemoryKind::Managed, static_cast<const void*>(pointer), size});
  __real___cudaRegisterManagedVar(module, pointer, address, name, external, size, constant, global);
}
}
