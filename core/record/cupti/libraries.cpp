// SPDX-License-Identifier: MIT
#include "core/record/cupti/libraries.h"

#include "core/record/recorder.h"

namespace memlane::record::cupti {

Libraries::Concern Libraries::concernOf(const trace::Action& action) {
  const std::scoped_lock lock(mutex_);
  const auto isOwn = [this](Address address) { return blocks_.find(address) != nullptr; };
  if (const auto* copy = std::get_if<trace::Copy>(&action)) {
    if (isOwn(copy->destination.address) || copy->toSymbol) return Concern::Library;
    if (!isOwn(copy->source.address) && !copy->fromSymbol) return Concern::Program;
    return copy->direction == trace::Direction::DeviceToHost ? Concern::Library : Concern::Both;
  }
  const auto* fill = std::get_if<trace::Fill>(&action);
  const auto* free = std::get_if<trace::Free>(&action);
  const bool isPrograms = (fill != nullptr && !isOwn(fill->destination.address)) ||
                          (free != nullptr && free->address != 0 && !isOwn(free->address)) ||
                          std::holds_alternative<trace::Launch>(action);
  if (std::holds_alternative<trace::Launch>(action) && !std::exchange(hasLaunched_, true)) {
    write(
        trace::Remark{"Some calls into NVIDIA's libraries were seen only as the kernels that they launch, so the sizes "
                      "of their operands were not checked."});
  }
  return isPrograms ? Concern::Program : Concern::Library;
}

void Libraries::note(const trace::Action& action, const trace::Result& result) {
  const std::scoped_lock lock(mutex_);
  if (const auto* free = std::get_if<trace::Free>(&action)) blocks_.remove(free->address);
  if (const auto* allocate = std::get_if<trace::Allocate>(&action)) blocks_.add(allocatedBlock(*allocate, result));
}

}  // namespace memlane::record::cupti
