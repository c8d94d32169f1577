#include "core/symbols/module.h"

#include <algorithm>

#include "core/symbols/names.h"

namespace memlane::symbols {
namespace {

/// The element whose range holds `address`, among those sorted by where their ranges begin.
template <class T>
const T* holderOf(Address address, const std::vector<T>& sorted) {
  const auto after = std::ranges::upper_bound(sorted, address, {}, [](const T& item) { return item.range.address; });
  return after != sorted.begin() && after[-1].range.contains(address) ? &after[-1] : nullptr;
}

template <class T>
void sortByAddress(std::vector<T>& items) {
  std::ranges::stable_sort(items, {}, [](const T& item) { return item.range.address; });
}

Die declarationOf(Die entry) {
  for (const unsigned link : {DW_AT_abstract_origin, DW_AT_specification})
    entry = entry.reference(link).value_or(entry);
  return entry;
}

}  // namespace

Module::Module(const trace::RawModule& loaded)
    : fileName_(std::filesystem::path(loaded.path).filename()),
      isMain_(loaded.isMain),
      bias_(loaded.bias),
      file_(loaded.path),
      range_(file_.loadedRange()) {
  if (isMemlanes() || range_.size == 0) return;
  dwarf_.reset(dwarf_begin_elf(file_.handle(), DWARF_C_READ, nullptr));
  Dwarf_CU* unit = nullptr;
  Dwarf_Die top;
  while (dwarf_ && dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &top, nullptr) == 0) {
    if (dwarf_tag(&top) == DW_TAG_compile_unit) index(Die(top), true);
  }
  sortByAddress(functions_);
}

void Module::index(const Die& parent, bool isUnit) {
  for (const Die& entry : parent.children()) {
    const int tag = entry.tag();
    if (tag == DW_TAG_formal_parameter || tag == DW_TAG_imported_declaration) continue;
    if (!isUnit) parents_.emplace_back(entry.offset(), parent.offset());
    if (tag == DW_TAG_variable) indexVariable(entry);
    const bool isFunction = tag == DW_TAG_subprogram && !entry.isDeclaration();
    if (isFunction) indexFunction(entry);
    if (isFunction || entry.isClass() || tag == DW_TAG_namespace || tag == DW_TAG_lexical_block) index(entry, false);
  }
}

void Module::indexFunction(const Die& function) {
  Dwarf_Addr base = 0;
  Dwarf_Addr low = 0;
  Dwarf_Addr high = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(function.get(), next, &base, &low, &high)) > 0;) {
    // The linker leaves address 0 on a copy of an inline function that it dropped.
    if (low != 0 && low < high) functions_.push_back({{low, high - low}, function});
  }
}

void Module::indexVariable(const Die& variable) {
  auto location = variable.attribute(DW_AT_location);
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (!location || dwarf_getlocation(&*location, &operations, &count) != 0) return;
  if (count == 1 && operations->atom == DW_OP_addr && operations->number != 0) {
    statics_.emplace_back(variable, operations->number + bias_);
  }
}

std::vector<Die> Module::scopesAt(Address pc) const {
  const Function* function = holderOf(pc - bias_, functions_);
  if (function == nullptr) return {};
  std::vector<Die> scopes = {function->entry};
  for (std::size_t depth = 0; depth < scopes.size(); ++depth) {
    const std::vector<Die> children = scopes[depth].children();
    const auto inner = std::ranges::find_if(children, [&](const Die& child) {
      return (child.tag() == DW_TAG_lexical_block || child.tag() == DW_TAG_inlined_subroutine) &&
             dwarf_haspc(child.get(), pc - bias_) == 1;
    });
    if (inner != children.end()) scopes.push_back(*inner);
  }
  return scopes;
}

std::optional<Die> Module::parentOf(const Die& entry) const {
  const Dwarf_Off offset = declarationOf(entry).offset();
  const auto found = std::ranges::lower_bound(parents_, offset, {}, [](const auto& link) { return link.first; });
  Dwarf_Die parent;
  if (found == parents_.end() || found->first != offset) return std::nullopt;
  return dwarf_offdie(dwarf_.get(), found->second, &parent) != nullptr ? std::optional(Die(parent)) : std::nullopt;
}

std::string Module::qualifiedName(const Die& entry) const {
  std::string name = entry.text();
  std::optional<Die> scope = parentOf(entry);
  const bool isLambda = name.starts_with("operator()") && scope && scope->text().empty();
  if (isLambda) name = "lambda";
  for (; scope; scope = parentOf(*scope)) {
    if (scope->tag() == DW_TAG_subprogram) return isLambda ? qualifiedName(*scope) + "::lambda" : tidied(name);
    if (const std::string outer = scope->text(); !outer.empty() && !scope->has(DW_AT_export_symbols)) {
      name.insert(0, outer + "::");
    }
  }
  return tidied(name);
}

std::string Module::symbolAt(Address pc) {
  const ElfSymbol* symbol = holderOf(pc - bias_, functionSymbols());
  if (symbol == nullptr) return "";
  // Of several names for one function, such as __strdup and strdup, the shortest is the public one.
  const auto aliases = std::ranges::equal_range(functionSymbols(), symbol->range.address, {},
                                                [](const ElfSymbol& each) { return each.range.address; });
  return std::ranges::min(aliases, {}, [](const ElfSymbol& each) { return each.name.size(); }).name;
}

Address Module::addressOf(const std::string& function) {
  const auto symbol = std::ranges::find(functionSymbols(), function, &ElfSymbol::name);
  return symbol != functionSymbols().end() ? symbol->range.address + bias_ : 0;
}

const std::vector<ElfSymbol>& Module::functionSymbols() {
  if (!functionSymbols_) {
    functionSymbols_ = file_.symbols();
    std::erase_if(*functionSymbols_,
                  [](const ElfSymbol& symbol) { return !symbol.isFunction || symbol.range.size == 0; });
    sortByAddress(*functionSymbols_);
  }
  return *functionSymbols_;
}

}  // namespace memlane::symbols
