#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace memlane::symbols {

/// An entry of DWARF debug information. Attributes are looked for in the declaration that it stands for, too.
class Die {
 public:
  explicit Die(const Dwarf_Die& entry) : entry_(entry) {}

  /// libdw fills in parts of an entry as it reads it, so it takes none as const.
  [[nodiscard]] Dwarf_Die* get() const { return &entry_; }
  [[nodiscard]] int tag() const { return dwarf_tag(get()); }
  [[nodiscard]] Dwarf_Off offset() const { return dwarf_dieoffset(get()); }
  [[nodiscard]] bool has(unsigned name) const { return dwarf_hasattr_integrate(get(), name) != 0; }
  [[nodiscard]] bool isDeclaration() const { return dwarf_hasattr(get(), DW_AT_declaration) != 0; }
  [[nodiscard]] bool isClass() const {
    return tag() == DW_TAG_structure_type || tag() == DW_TAG_class_type || tag() == DW_TAG_union_type;
  }

  [[nodiscard]] std::optional<Dwarf_Attribute> attribute(unsigned name) const {
    Dwarf_Attribute found;
    return dwarf_attr_integrate(get(), name, &found) != nullptr ? std::optional(found) : std::nullopt;
  }
  [[nodiscard]] std::string text(unsigned name = DW_AT_name) const {
    auto found = attribute(name);
    const char* value = found ? dwarf_formstring(&*found) : nullptr;
    return value != nullptr ? value : "";
  }
  [[nodiscard]] std::optional<std::uint64_t> number(unsigned name) const {
    auto found = attribute(name);
    Dwarf_Word value = 0;
    return found && dwarf_formudata(&*found, &value) == 0 ? std::optional(value) : std::nullopt;
  }
  [[nodiscard]] std::optional<Die> reference(unsigned name = DW_AT_type) const {
    auto found = attribute(name);
    Dwarf_Die target;
    return found && dwarf_formref_die(&*found, &target) != nullptr ? std::optional(Die(target)) : std::nullopt;
  }

  [[nodiscard]] std::vector<Die> children() const {
    std::vector<Die> found;
    Dwarf_Die child;
    for (int end = dwarf_child(get(), &child); end == 0; end = dwarf_siblingof(&child, &child)) {
      found.emplace_back(child);
    }
    return found;
  }
  [[nodiscard]] Die unit() const {
    Dwarf_Die found;
    return Die(*dwarf_diecu(get(), &found, nullptr, nullptr));
  }

  /// The path of a file as this entry's unit names it; empty for none.
  [[nodiscard]] std::string path(const char* file) const {
    if (file == nullptr) return "";
    return file[0] == '/' ? file : unit().text(DW_AT_comp_dir) + "/" + file;
  }
  [[nodiscard]] std::string declaredFile() const { return path(dwarf_decl_file(get())); }
  [[nodiscard]] std::uint32_t declaredLine() const { return number(DW_AT_decl_line).value_or(0); }

 private:
  mutable Dwarf_Die entry_;
};

}  // namespace memlane::symbols
