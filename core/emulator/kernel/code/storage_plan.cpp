// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/code/storage_plan.h"

#include <map>
#include <numeric>
#include <queue>

#include "core/emulator/kernel/code/windows.h"
#include "core/ptx/liveness.h"

namespace memlane::emulator::kernel {
namespace {

void planRegisters(const ptx::Function& function, StoragePlan& plan) {
  const std::vector<ptx::Lifetime> lifetimes = ptx::lifetimes(function);
  std::vector<ptx::RegisterId> order(lifetimes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](ptx::RegisterId id) { return lifetimes[id].first; });

  using Lease = std::pair<std::uint32_t, ptx::RegisterId>;  // until when, and to whom
  std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases;
  std::array<std::vector<Slot>, 2> vacant;  // narrow and wide
  plan.registers.resize(lifetimes.size());
  for (const ptx::RegisterId id : order) {
    if (lifetimes[id].first > lifetimes[id].last) continue;  // unused
    for (; !leases.empty() && leases.top().first < lifetimes[id].first; leases.pop()) {
      const Slot slot = plan.registers[leases.top().second];
      vacant[slot.isWide() ? 1 : 0].push_back(slot);
    }
    const bool wide = function.registerBits[id] > 32;
    std::vector<Slot>& choices = vacant[wide ? 1 : 0];
    if (choices.empty()) {
      choices.push_back(Slot::ofRegister(plan.rows, wide));
      plan.rows += wide ? 2 : 1;
    }
    plan.registers[id] = choices.back();
    choices.pop_back();
    leases.emplace(lifetimes[id].last, id);
    if (lifetimes[id].readBeforeWritten) plan.startAtZero.push_back(plan.registers[id]);
  }
}

void planFrame(const ptx::Function& function, bool isKernel, StoragePlan& plan) {
  constexpr std::uint64_t kFrameAlignment = 16;
  const auto append = [](std::uint64_t& end, const ptx::FrameVariable& variable) {
    const std::uint64_t offset = alignUp(end, variable.alignment);
    end = offset + variable.size;
    return FrameExtent{static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.size)};
  };
  plan.frame.resize(function.frame.size());
  std::map<std::uint32_t, std::vector<std::size_t>> byDepth;
  std::uint64_t argumentsEnd = 0;
  for (std::size_t index = 0; index < function.frame.size(); ++index) {
    const ptx::FrameVariable& variable = function.frame[index];
    if (isKernel && variable.kind == ptx::FrameVariable::Kind::Parameter) {
      plan.frame[index] = append(argumentsEnd, variable);
    } else {
      byDepth[variable.depth].push_back(index);
    }
  }
  for (const auto& [depth, indices] : byDepth) {
    const std::uint64_t start = plan.frameBytes;
    std::map<std::uint32_t, std::uint64_t> scopeEnds;
    for (const std::size_t index : indices) {
      std::uint64_t& end = scopeEnds.try_emplace(function.frame[index].scope, start).first->second;
      plan.frame[index] = append(end, function.frame[index]);
      plan.frameBytes = std::max(plan.frameBytes, alignUp(end, kFrameAlignment));
    }
  }
}

}  // namespace

StoragePlan planStorage(const ptx::Function& function, bool isKernel) {
  StoragePlan plan;
  planRegisters(function, plan);
  planFrame(function, isKernel, plan);
  return plan;
}

}  // namespace memlane::emulator::kernel
