// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/run/outcome.h"

namespace memlane::emulator::kernel {

void Ledger::add(std::uint64_t block, Outcome outcome, std::uint64_t unfinished) {
  const std::scoped_lock lock(mutex_);
  pending_.emplace(block, std::move(outcome));
  settle(unfinished);
}

Outcome Ledger::close() {
  settle(~std::uint64_t{0});
  return std::move(total_);
}

void Ledger::settle(std::uint64_t unfinished) {
  for (auto next = pending_.begin(); next != pending_.end() && next->first < unfinished; next = pending_.erase(next)) {
    if (total_.error != KernelError::None) continue;
    Outcome& outcome = next->second;
    total_.error = outcome.error;
    total_.faults.append(std::move(outcome.faults));
    if (total_.output.size() < outputLimit_) total_.output += outcome.output;
    total_.errorOutput += outcome.errorOutput;
    total_.unsupported = std::move(outcome.unsupported);
  }
}

}  // namespace memlane::emulator::kernel
