// SPDX-License-Identifier: MIT
#include "core/record/cupti/owners.h"

namespace memlane::record::cupti {

using trace::MemoryKind;

void Owners::note(const trace::Action& action, const trace::Result& result, CUcontext context) {
  const std::scoped_lock lock(mutex_);
  if (const auto* allocate = std::get_if<trace::Allocate>(&action); allocate != nullptr && result.address != 0) {
    blocks_[result.address] = {context, allocate->kind == MemoryKind::Managed ? MemoryKind::Device : allocate->kind};
  } else if (const auto* free = std::get_if<trace::Free>(&action)) {
    blocks_.erase(free->address);
  } else if (isReset(action)) {
    blocks_.clear();
  }
}

std::vector<Part> Owners::partsOfReset(std::string_view name, CUcontext context) {
  const std::scoped_lock lock(mutex_);
  std::vector<Part> parts{{name, trace::Order{trace::Order::Kind::WaitForDevice}}};
  for (const auto& [address, block] : blocks_) {
    if (block.context == context) parts.push_back({name, trace::Free{block.kind, address}});
  }
  return context == nullptr || parts.size() > blocks_.size() ? std::vector<Part>() : parts;
}

}  // namespace memlane::record::cupti
