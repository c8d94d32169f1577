// SPDX-License-Identifier: MIT
#include "core/record/cupti/checks/functions.h"

#include <dlfcn.h>

namespace memlane::record::cupti {

bool ChecksFunctions::load() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  bool found = true;
#define MEMLANE_FUNCTION(name) found &= (name = reinterpret_cast<decltype(name)>(dlsym(library, #name))) != nullptr;
#include "core/record/cupti/checks/functions.def"
  return found;
}

}  // namespace memlane::record::cupti
