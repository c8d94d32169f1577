// SPDX-License-Identifier: MIT
#include "core/record/footprint.h"

namespace memlane::record {
namespace {

using trace::Access;

constexpr std::size_t kMostKernelBlocks = 32;

Touch touch(const Region& region, Access access) { return {region, access != Access::Write, access != Access::Read}; }

struct FootprintOf {
  const CudaBlocks& blocks;

  Footprint operator()(const trace::Allocate& allocate) const {
    if (allocate.holder == 0) return {};
    return {touch({allocate.holder, kWord}, Access::Write)};
  }
  Footprint operator()(const trace::Free& free) const { return {{{free.address, 1}}}; }
  Footprint operator()(const trace::Copy& copy) const {
    const auto side = [&](Region region, bool isSymbol) {
      const Address symbol = isSymbol ? blocks.deviceAddressOf(region.address) : 0;
      if (symbol != 0) region.address = symbol + copy.symbolOffset;
      return isSymbol && symbol == 0 ? Region{} : region;
    };
    return {touch(side(copy.destination, copy.toSymbol), Access::Write),
            touch(side(copy.source, copy.fromSymbol), Access::Read)};
  }
  Footprint operator()(const trace::Fill& fill) const { return {touch(fill.destination, Access::Write)}; }
  Footprint operator()(const trace::Launch& launch) const {
    Footprint footprint;
    const auto add = [&](Range range) {
      const bool known =
          std::ranges::any_of(footprint, [&](const Touch& old) { return old.region == regionOf(range); });
      if (!known && footprint.size() < kMostKernelBlocks) footprint.push_back({regionOf(range), true, true});
    };
    for (const trace::Bytes& argument : launch.arguments) {
      forEachWord(0, argument, [&](Address word, Address /*offset*/) {
        if (const CudaBlock* block = blocks.find(word)) add(block->range);
      });
    }
    for (const Range& symbol : blocks.managedSymbols()) add(symbol);
    return footprint;
  }
  Footprint operator()(const trace::LibraryCall& call) const {
    Footprint footprint;
    for (const trace::Operand& operand : call.operands) footprint.push_back(touch(operand.region, operand.access));
    return footprint;
  }
  Footprint operator()(const trace::HostAccess& access) const {
    return {{regionOf(access.range)}, {{access.block, access.block != 0 ? 1U : 0U}}};
  }
  Footprint operator()(const trace::Crash& crash) const {
    if (!crash.addressKnown) return {};
    return {{{crash.address, 1}}};
  }
  template <class Other>
  Footprint operator()(const Other& /*action*/) const {
    return {};
  }
};

}  // namespace

bool isWork(const trace::Action& action) {
  return std::holds_alternative<trace::Copy>(action) || std::holds_alternative<trace::Fill>(action) ||
         std::holds_alternative<trace::Launch>(action) || std::holds_alternative<trace::LibraryCall>(action);
}

Footprint footprintOf(const trace::Action& action, const CudaBlocks& blocks) {
  return std::visit(FootprintOf{blocks}, action);
}

}  // namespace memlane::record
