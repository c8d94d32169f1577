// SPDX-License-Identifier: MIT
// Preloaded into every program that a user's build starts. One that turns out to be a compiler is replaced by the
// wrapper before its main runs, so it does not matter by which path, variable or script the build names it.
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "core/run/project/watch.h"

namespace {

// glibc passes main's arguments to constructors too.
__attribute__((constructor)) void divertCompiler(int count, char** arguments) {
  char* wrapper = std::getenv(memlane::run::kWrapperVariable);
  std::array<char, PATH_MAX> self{};
  if (wrapper == nullptr || ::readlink("/proc/self/exe", self.data(), self.size() - 1) <= 0) return;
  if (memlane::run::toolAt(self.data()) == memlane::run::Tool::None) return;

  auto** const words = static_cast<char**>(std::calloc(count + 3, sizeof(char*)));
  words[0] = wrapper;
  words[1] = self.data();
  std::memcpy(static_cast<void*>(words + 2), static_cast<const void*>(arguments), count * sizeof(char*));
  ::execv(wrapper, words);
  std::free(static_cast<void*>(words));
}

}  // namespace
