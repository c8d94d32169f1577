#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/layout/region.h"

struct Elf;

namespace memlane::symbols {

struct ElfSymbol {
  std::string name;
  layout::Range range;
  bool isDefined = false;
  bool isFunction = false;
};

/// A program, library, object or archive. A file of any other kind, or a missing one, holds nothing.
class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& path);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  [[nodiscard]] Elf* handle() const { return elf_; }
  /// For an archive, those of all its members.
  [[nodiscard]] std::vector<ElfSymbol> symbols() const;
  /// The file names of an archive's members.
  [[nodiscard]] std::vector<std::string> members() const;
  /// The addresses that it takes when loaded, before its bias is added.
  [[nodiscard]] layout::Range loadedRange() const;

 private:
  int descriptor_;
  Elf* elf_ = nullptr;
};

}  // namespace memlane::symbols
