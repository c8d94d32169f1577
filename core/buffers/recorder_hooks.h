// SPDX-License-Identifier: MIT
// What memlane's recorder offers to the program that it is loaded into. Both are null when there is no recorder.
#pragma once

#include <dlfcn.h>

#include <cstddef>

namespace memlane::buffers {

using Annotate = void(const void* block, const char* name, const char* element, std::size_t rows, std::size_t columns,
                      std::size_t pitch, int columnMajor);
using Checkpoint = void(const char* remark);

// Looked up rather than declared weak, since some linkers settle a weak symbol as null for good.
inline Annotate* const annotateBlock = reinterpret_cast<Annotate*>(dlsym(RTLD_DEFAULT, "memlaneAnnotate"));
inline Checkpoint* const checkpoint = reinterpret_cast<Checkpoint*>(dlsym(RTLD_DEFAULT, "memlaneCheckpoint"));

}  // namespace memlane::buffers
