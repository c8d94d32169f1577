// SPDX-License-Identifier: MIT
#include "core/record/cupti/checks/functions.h"

#include <dlfcn.h>

namespace memlane::record::cupti {

bool ChecksFunctions::load() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  bool found = true;
#define MEMLANE_FIND(name) found &= (name = reinterpret_cast<decltype(name)>(dlsym(library, #name))) != nullptr;
  MEMLANE_CHECKS_FUNCTIONS(MEMLANE_FIND)
  return found;
}

}  // namespace memlane::record::cupti
