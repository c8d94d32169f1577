// SPDX-License-Identifier: MIT
#include "core/record/cupti/symbols.h"

#include "core/record/cupti/driver.h"

namespace memlane::record::cupti {

void Symbols::locate(Address standIn) {
  locateIf([standIn](const RegisteredSymbol& symbol) { return addressOf(symbol.standIn) == standIn; });
}

void Symbols::locateAll() {
  locateIf([](const RegisteredSymbol& /*symbol*/) { return true; });
}

void Symbols::locateIf(const std::function<bool(const RegisteredSymbol&)>& isWanted) {
  locateManaged();
  const std::scoped_lock lock(mutex_);
  std::erase_if(unplaced_, [&](const RegisteredSymbol& symbol) {
    void* address = nullptr;
    if (!isWanted(symbol) || symbol.locate == nullptr) return false;
    if (symbol.locate(&address, symbol.standIn) == 0) declare(symbol, address);
    return true;
  });
}

void Symbols::locateManaged() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(unplaced_, [&](const RegisteredSymbol& symbol) {
    if (symbol.kind != trace::MemoryKind::Managed) return false;
    const void* address = *static_cast<const void* const*>(symbol.standIn);
    if (address != nullptr) declare(symbol, address);
    return address != nullptr;
  });
}

void Symbols::found(Address standIn, Address address) {
  const std::scoped_lock lock(mutex_);
  CUdeviceptr start = 0;
  std::size_t size = 0;
  if (placed_.contains(address) || driver.blockAt(&start, &size, address) != CUDA_SUCCESS || start != address) return;
  declare({"", trace::MemoryKind::Symbol, pointerTo(standIn), size}, pointerTo(address));
}

void Symbols::declare(const RegisteredSymbol& symbol, const void* address) {
  placed_.insert(addressOf(address));
  const trace::Symbol placed{symbol.name, symbol.kind, addressOf(symbol.standIn), addressOf(address), symbol.size};
  declareSymbol(placed);
  checks_->note(placed);
}

}  // namespace memlane::record::cupti
