// SPDX-License-Identifier: MIT
#include "core/record/cupti/symbols.h"

#include "core/record/cupti/driver.h"

namespace memlane::record::cupti {

void Symbols::locate(Address standIn) {
  locateManaged();
  const std::scoped_lock lock(mutex_);
  std::erase_if(unplaced_, [&](const RegisteredSymbol& symbol) {
    void* address = nullptr;
    if (addressOf(symbol.standIn) != standIn || symbol.locate == nullptr) return false;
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
  declareSymbol({symbol.name, symbol.kind, addressOf(symbol.standIn), addressOf(address), symbol.size});
}

}  // namespace memlane::record::cupti
