#pragma once

#include <memory>

#include "core/symbols/die.h"
#include "core/symbols/elf_file.h"
#include "core/trace/raw_records.h"

namespace memlane::symbols {

/// A loaded program or library, with the debug information in its own file: none is looked for elsewhere.
/// Addresses are those of the running program.
class Module {
 public:
  explicit Module(const trace::RawModule& loaded);

  [[nodiscard]] const std::string& fileName() const { return fileName_; }
  [[nodiscard]] bool isMain() const { return isMain_; }
  /// The recorder, the emulated device and their kin.
  [[nodiscard]] bool isMemlanes() const { return fileName_.starts_with("libmemlane-"); }
  [[nodiscard]] bool hasDebugInfo() const { return !functions_.empty(); }
  [[nodiscard]] Address bias() const { return bias_; }
  [[nodiscard]] bool contains(Address address) const { return range_.contains(address - bias_); }

  /// The function that holds `pc`, then each block and inlined call in it that does. Empty if it is not described.
  [[nodiscard]] std::vector<Die> scopesAt(Address pc) const;
  /// The variables that have one address for the whole run, with that address.
  [[nodiscard]] const std::vector<std::pair<Die, Address>>& statics() const { return statics_; }

  /// The entry that holds the declaration of `entry`; none at the top of a unit.
  [[nodiscard]] std::optional<Die> parentOf(const Die& entry) const;
  /// With the namespaces and classes around it. A lambda is named after the function that holds it.
  [[nodiscard]] std::string qualifiedName(const Die& entry) const;

  /// Mangled; empty if there is none.
  std::string symbolAt(Address pc);
  /// 0 if there is none.
  Address addressOf(const std::string& function);

 private:
  struct Function {
    layout::Range range;
    Die entry;
  };
  void index(const Die& parent, bool isUnit);
  void indexFunction(const Die& function);
  void indexVariable(const Die& variable);
  const std::vector<ElfSymbol>& functionSymbols();

  std::string fileName_;
  bool isMain_;
  Address bias_;
  ElfFile file_;
  layout::Range range_;
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_{nullptr, &dwarf_end};
  std::vector<Function> functions_;                       ///< by address
  std::vector<std::pair<Dwarf_Off, Dwarf_Off>> parents_;  ///< by the child's offset
  std::vector<std::pair<Die, Address>> statics_;
  std::optional<std::vector<ElfSymbol>> functionSymbols_;  ///< by address
};

}  // namespace memlane::symbols
