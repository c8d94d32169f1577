// SPDX-License-Identifier: MIT
// Preloaded into every program that a user's build starts. One that turns out to be a compiler is replaced by the
// wrapper before its main runs, so it does not matter by which path, variable or script the build names it.
#include <dlfcn.h>
#include <spawn.h>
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

/// A Makefile names nvcc where its author had it. If nothing is there, this machine's stands in.
const char* installed(const char* program) {
  const char* nvcc = std::getenv(memlane::run::kNvccVariable);
  const bool isMissing = std::string_view(program).ends_with("/bin/nvcc") && ::access(program, F_OK) != 0;
  return isMissing && nvcc != nullptr ? nvcc : program;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

}  // namespace

// The calls with which make and the shells start a program.
extern "C" {

int eaccess(const char* file, int mode) noexcept {
  return original<decltype(eaccess)>("eaccess")(installed(file), mode);
}

int execve(const char* file, char* const* arguments, char* const* variables) noexcept {
  return original<decltype(execve)>("execve")(installed(file), arguments, variables);
}

int execvp(const char* file, char* const* arguments) noexcept {
  return original<decltype(execvp)>("execvp")(installed(file), arguments);
}

int posix_spawn(pid_t* child, const char* file, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* arguments, char* const* variables) {
  return original<decltype(posix_spawn)>("posix_spawn")(child, installed(file), actions, attributes, arguments,
                                                        variables);
}
}
