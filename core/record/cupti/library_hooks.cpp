// SPDX-License-Identifier: MIT
#include "core/record/cupti/library_hooks.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <cstdarg>
#include <map>

#include "core/record/cupti/callbacks.h"
#include "core/record/cupti/routines.h"
#include "core/record/recorder.h"

namespace memlane::record::cupti {
namespace {

constexpr std::size_t kMostHooks = 100;

template <class Function>
Function* libraryFunction(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// What has to be asked of a library about a call.
struct Library {
  static Library of(std::string_view routine) {
    if (routine.starts_with("cusolver")) return {libraryFunction<int(void*, CUstream*)>("cusolverDnGetStream")};
    return {libraryFunction<int(void*, CUstream*)>("cublasGetStream_v2"),
            libraryFunction<int(void*, int*)>("cublasGetPointerMode_v2"),
            libraryFunction<const char*(int)>("cublasGetStatusName")};
  }

  [[nodiscard]] std::string nameOf(int status) const {
    if (status == 0) return "";
    if (statusName != nullptr) return statusName(status);
    constexpr std::array kOfSolver{"NOT_INITIALIZED", "ALLOC_FAILED",     "INVALID_VALUE", "ARCH_MISMATCH",
                                   "MAPPING_ERROR",   "EXECUTION_FAILED", "INTERNAL_ERROR"};
    const auto index = static_cast<std::size_t>(status - 1);
    return "CUSOLVER_STATUS_" + (index < kOfSolver.size() ? kOfSolver[index] : std::to_string(status));
  }

  int (*streamOf)(void* handle, CUstream* stream) = nullptr;
  int (*pointerModeOf)(void* handle, int* mode) = nullptr;
  const char* (*statusName)(int status) = nullptr;
};

struct Hook {
  Routine routine;
  Library library;
  int (*real)(...) = nullptr;
};

std::vector<Hook>& hooks() {
  static auto& all = *new std::vector<Hook>;
  return all;
}

Request describe(const Hook& hook, const Arguments& arguments) {
  Request request;
  int scalarsOnDevice = 0;
  if (hook.library.streamOf != nullptr) hook.library.streamOf(pointerTo(arguments[0]), &request.stream);
  if (hook.library.pointerModeOf != nullptr) hook.library.pointerModeOf(pointerTo(arguments[0]), &scalarsOnDevice);
  request.action = hook.routine.describe(arguments, scalarsOnDevice != 0);
  return request;
}

[[gnu::noinline]] int callHooked(const Hook& hook, std::uint64_t handle, std::va_list rest) {
  Arguments arguments{handle};
  for (std::size_t place = 1; place < hook.routine.parameterCount(); ++place)
    arguments[place] = va_arg(rest, std::uint64_t);
  {
    const PrivateScope scope;
    beginRoutine(hook.routine.name(), describe(hook, arguments));
  }
  const int status = std::apply(hook.real, arguments);
  const PrivateScope scope;
  endRoutine(status, hook.library.nameOf(status));
  return status;
}

template <std::size_t kIndex>
int standIn(std::uint64_t handle, ...) {
  std::va_list rest;
  va_start(rest, handle);
  const int status = callHooked(hooks()[kIndex], handle, rest);
  va_end(rest);
  return status;
}

template <std::size_t... kIndices>
constexpr auto standIns(std::index_sequence<kIndices...> /*indices*/) {
  return std::array{standIn<kIndices>...};
}

/// The executable's table of imported functions.
class Imports {
 public:
  explicit Imports(const dl_phdr_info& executable) : bias_(executable.dlpi_addr) {
    for (const Elf64_Phdr& segment : std::span(executable.dlpi_phdr, executable.dlpi_phnum)) {
      const Address start = bias_ + segment.p_vaddr;
      if (segment.p_type == PT_GNU_RELRO)
        readOnly_ = between(start / kPage * kPage, (start + segment.p_memsz) / kPage * kPage);
      if (segment.p_type != PT_DYNAMIC) continue;
      for (const auto* entry = pointerTo<Elf64_Dyn>(start); entry->d_tag != DT_NULL; ++entry) {
        dynamic_[entry->d_tag] = entry->d_un.d_val;
      }
    }
  }

  /// Calls `visit` with each one's name and slot.
  template <class Visit>
  void forEach(const Visit& visit) {
    for (const auto& [table, size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
      for (const auto& entry : std::span(pointerTo<Elf64_Rela>(dynamic_[table]), dynamic_[size] / sizeof(Elf64_Rela))) {
        const Elf64_Sym& symbol = pointerTo<Elf64_Sym>(dynamic_[DT_SYMTAB])[ELF64_R_SYM(entry.r_info)];
        const bool isSlot =
            ELF64_R_TYPE(entry.r_info) == R_X86_64_JUMP_SLOT || ELF64_R_TYPE(entry.r_info) == R_X86_64_GLOB_DAT;
        // One with a value is looked up as the executable's own jump through the slot.
        if (isSlot && symbol.st_value == 0)
          visit(pointerTo<char>(dynamic_[DT_STRTAB]) + symbol.st_name, bias_ + entry.r_offset);
      }
    }
  }

  void redirect(Address slot, const void* function) const {
    void* page = pointerTo(slot / kPage * kPage);
    if (mprotect(page, kPage, PROT_READ | PROT_WRITE) != 0) return;
    *pointerTo<const void*>(slot) = function;
    if (readOnly_.contains(slot)) mprotect(page, kPage, PROT_READ);
  }

 private:
  Address bias_;
  Range readOnly_;
  std::map<Elf64_Sxword, Address> dynamic_;
};

Imports importsOfExecutable() {
  dl_phdr_info executable{};
  const auto takeFirst = [](dl_phdr_info* module, std::size_t /*size*/, void* result) {
    *static_cast<dl_phdr_info*>(result) = *module;
    return 1;
  };
  dl_iterate_phdr(takeFirst, &executable);
  return Imports(executable);
}

}  // namespace

void hookLibraryRoutines() {
  static constexpr auto kStandIns = standIns(std::make_index_sequence<kMostHooks>());
  hooks().reserve(kMostHooks);
  Imports imports = importsOfExecutable();
  imports.forEach([&](const char* name, Address slot) {
    const auto routine = Routine::named(name);
    auto* real = routine ? libraryFunction<int(...)>(name) : nullptr;
    if (!routine || real == nullptr || hooks().size() == kMostHooks) return;
    hooks().push_back({*routine, Library::of(name), real});
    imports.redirect(slot, reinterpret_cast<const void*>(kStandIns[hooks().size() - 1]));
  });
}

}  // namespace memlane::record::cupti
