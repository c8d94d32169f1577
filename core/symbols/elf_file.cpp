#include "core/symbols/elf_file.h"

#include <ar.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

namespace memlane::symbols {
namespace {

template <class Visit>
void forEachMember(int descriptor, Elf* archive, const Visit& visit) {
  if (elf_kind(archive) != ELF_K_AR) return;
  elf_rand(archive, SARMAG);
  Elf_Cmd command = ELF_C_READ_MMAP;
  while (Elf* member = elf_begin(descriptor, command, archive)) {
    if (elf_kind(member) == ELF_K_ELF) visit(member);
    command = elf_next(member);
    elf_end(member);
  }
}

void readSymbols(Elf* elf, std::vector<ElfSymbol>& symbols) {
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int index = 1; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (name == nullptr) continue;
      symbols.push_back({name,
                         {symbol.st_value, symbol.st_size},
                         symbol.st_shndx != SHN_UNDEF,
                         GELF_ST_TYPE(symbol.st_info) == STT_FUNC});
    }
  }
}

}  // namespace

ElfFile::ElfFile(const std::filesystem::path& path) : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  elf_version(EV_CURRENT);
  if (descriptor_ >= 0) elf_ = elf_begin(descriptor_, ELF_C_READ_MMAP, nullptr);
}

ElfFile::~ElfFile() {
  elf_end(elf_);
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::vector<ElfSymbol> ElfFile::symbols() const {
  std::vector<ElfSymbol> symbols;
  if (elf_kind(elf_) == ELF_K_ELF) readSymbols(elf_, symbols);
  forEachMember(descriptor_, elf_, [&](Elf* member) { readSymbols(member, symbols); });
  return symbols;
}

std::vector<std::string> ElfFile::members() const {
  std::vector<std::string> names;
  forEachMember(descriptor_, elf_, [&](Elf* member) { names.emplace_back(elf_getarhdr(member)->ar_name); });
  return names;
}

layout::Range ElfFile::loadedRange() const {
  Address low = std::numeric_limits<Address>::max();
  Address high = 0;
  GElf_Phdr segment{};
  for (int index = 0; gelf_getphdr(elf_, index, &segment) != nullptr; ++index) {
    if (segment.p_type != PT_LOAD) continue;
    low = std::min(low, segment.p_vaddr);
    high = std::max(high, segment.p_vaddr + segment.p_memsz);
  }
  return low < high ? layout::Range{low, high - low} : layout::Range{};
}

}  // namespace memlane::symbols
