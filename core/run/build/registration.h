// SPDX-License-Identifier: MIT
// Makes an object register its PTX with the emulated device, in place of its fat binary.
//
// The code that nvcc generates includes "crt/host_runtime.h", and looks for it first in the folder given by --keep-dir.
// Put a file of that name there, which defines MEMLANE_PTX_FILE as the quoted path of the kept PTX and includes this.
#include <crt/host_runtime.h>

// It is included twice, and declares the hooks only the second time.
#ifdef __cudaRegisterBinary

extern "C" void** memlaneRegisterModule(const char* ptx, size_t size, int relocatable);
extern "C" __attribute__((visibility("hidden"))) const char __memlanePtx[], __memlanePtxEnd[];

__asm__(
    ".pushsection .memlane_ptx, \"a\"\n"
    "__memlanePtx: .incbin \"" MEMLANE_PTX_FILE
    "\"\n"
    "__memlanePtxEnd: .byte 0\n"
    ".popsection");

#define __memlaneRegister(relocatable) memlaneRegisterModule(__memlanePtx, __memlanePtxEnd - __memlanePtx, relocatable)

#define __cudaRegisterFatBinary(fatBinary) __memlaneRegister(0)

// For -rdc, where nvcc's device link would do this.
#undef ____cudaRegisterLinkedBinary
#define ____cudaRegisterLinkedBinary(registerEntities) \
  {                                                    \
    void** __module = __memlaneRegister(1);            \
    registerEntities(__module);                        \
    __cudaRegisterFatBinaryEnd(__module);              \
  }

#endif
