// SPDX-License-Identifier: MIT
// What nvcc's generated host code and memlane's glue call before main.
#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/stopping.h"

using namespace memlane::emulator;

namespace {

CodeUnit* unitOf(void** handle) { return reinterpret_cast<CodeUnit*>(handle); }

}  // namespace

extern "C" {

/// Takes the place of __cudaRegisterFatBinary. `ptx` must last until the program ends.
void** memlaneRegisterModule(const char* ptx, std::size_t size, int relocatable) {
  const ContextLock lock;
  return reinterpret_cast<void**>(&context().code.addUnit({ptx, size}, relocatable != 0));
}

/// Called in place of any function of CUDA's libraries that the emulator lacks.
void memlaneUnsupported(const char* name) { stopForGpu(name); }

void** __cudaRegisterFatBinary(void* /*binary*/) { stopForGpu("device code that memlane did not compile from source"); }

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}

void __cudaRegisterFunction(void** handle, const char* stub, char* /*deviceFunction*/, const char* name) {
  const ContextLock lock;
  context().code.addFunction(*unitOf(handle), addressOf(stub), name);
}

void __cudaRegisterVar(void** handle, char* standIn, char* /*deviceAddress*/, const char* name) {
  const ContextLock lock;
  context().code.addVariable({unitOf(handle), name, addressOf(standIn)});
}

void __cudaRegisterManagedVar(void** handle, void** pointer, char* /*deviceAddress*/, const char* name) {
  const ContextLock lock;
  context().code.addVariable({unitOf(handle), name, 0, pointer});
}

/// Comes before the host's first use of a __managed__ variable.
char __cudaInitModule(void** /*handle*/) {
  const ContextLock lock;
  context().start();
  return 1;
}
}
