// SPDX-License-Identifier: MIT
#include "core/record/executable.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <span>

namespace memlane::record {
namespace {

constexpr const char* kSelf = "/proc/self/exe";

std::string sectionNames() {
  const int file = open(kSelf, O_RDONLY | O_CLOEXEC);
  const auto readAt = [file](std::uint64_t offset, void* into, std::size_t size) {
    return pread(file, into, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size);
  };
  Elf64_Ehdr header{};
  Elf64_Shdr table{};
  std::string names;
  if (readAt(0, &header, sizeof header) &&
      readAt(header.e_shoff + (header.e_shstrndx * sizeof table), &table, sizeof table)) {
    names.resize(std::min(table.sh_size, kMiB));
    readAt(table.sh_offset, names.data(), names.size());
  }
  close(file);
  return names;
}

/// The names of all that the executable needs from libraries, and of those libraries.
std::string_view dynamicNames(const Elf64_Dyn* entry) {
  const char* text = "";
  std::size_t size = 0;
  for (; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) text = pointerTo<char>(entry->d_un.d_ptr);
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  return {text, size};
}

void readImports(std::string_view names, Executable& executable) {
  const auto has = [names](std::string_view name) { return names.find(name) != std::string_view::npos; };
  executable.reportsAccesses = has("libmemlane-record");
  executable.checksInline = executable.reportsAccesses && has("__asan_report_");
}

/// The main executable comes first.
int readSegments(dl_phdr_info* info, std::size_t /*size*/, void* result) {
  auto& executable = *static_cast<Executable*>(result);
  executable.bias = info->dlpi_addr;
  for (const Elf64_Phdr& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    if (segment.p_type == PT_DYNAMIC) {
      readImports(dynamicNames(pointerTo<Elf64_Dyn>(info->dlpi_addr + segment.p_vaddr)), executable);
    }
    if (segment.p_type != PT_LOAD) continue;
    const Range range{info->dlpi_addr + segment.p_vaddr, segment.p_memsz};
    executable.image = executable.image.size == 0 ? range : between(executable.image.address, range.end());
    if ((segment.p_flags & PF_W) != 0) executable.globals = range;
  }
  return 1;
}

Range extentOfModuleAt(const void* address) { return moduleAt(addressOf(address)).value_or(Module{}).range; }

}  // namespace

std::optional<Module> moduleAt(Address address) {
  dl_find_object found{};
  if (_dl_find_object(pointerTo(address), &found) != 0) return std::nullopt;
  return Module{between(addressOf(found.dlfo_map_start), addressOf(found.dlfo_map_end)), found.dlfo_link_map->l_addr,
                found.dlfo_link_map->l_name};
}

Executable Executable::inspect() {
  Executable executable;
  std::array<char, PATH_MAX> path{};
  if (readlink(kSelf, path.data(), path.size() - 1) > 0) executable.path = path.data();
  dl_iterate_phdr(readSegments, &executable);
  const std::string sections = sectionNames();
  executable.isUsersOwn =
      sections.find(".debug_info") != std::string::npos || sections.find(".nv_fatbin") != std::string::npos;
  executable.cxxLibrary = extentOfModuleAt(dlsym(RTLD_NEXT, "_Znwm"));
  executable.recorder = extentOfModuleAt(kSelf);
  return executable;
}

}  // namespace memlane::record
