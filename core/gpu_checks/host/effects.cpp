// SPDX-License-Identifier: MIT
#include "core/gpu_checks/host/effects.h"

#include "core/gpu_checks/host/bit_runs.h"

namespace memlane::gpu_checks {
namespace {

using layout::Range;

/// Past `limit` ranges, the last is made to reach over the rest. Returns whether they are exact.
bool appendRanges(const Block& block, std::span<const std::uint32_t> words, std::size_t limit,
                  std::vector<Range>& ranges) {
  const Range whole{block.bounds.begin, block.bounds.size};
  std::size_t count = 0;
  forEachRun((words.size() + 1) / 2, [&](std::uint64_t index) { return words[2 * index]; },
             [&](std::uint64_t first, std::uint64_t end) {
               const Range range = whole.intersection(
                   {firstMappedByte(whole.address) + (first << block.grainLog), (end - first) << block.grainLog});
               if (++count <= limit) {
                 ranges.push_back(range);
               } else {
                 ranges.back().size = range.end() - ranges.back().address;
               }
             });
  return count == 0 || (count <= limit && block.grainLog == 0);
}

}  // namespace

std::optional<trace::KernelEffects> effectsOf(const Table& table, Address footprints, Gpu& gpu) {
  constexpr std::size_t kMostRanges = 16384;
  std::vector<std::uint32_t> words(table.footprintWords);
  if (!gpu.download(footprints, std::as_writable_bytes(std::span(words)))) return std::nullopt;
  std::vector<std::pair<const Block*, std::span<const std::uint32_t>>> touched;
  for (const Block& block : table.rows) {
    const std::size_t end = &block == &table.rows.back() ? words.size() : (&block)[1].footprint;
    const auto own = std::span(words).subspan(block.footprint, end - block.footprint);
    if (std::ranges::any_of(own, std::identity())) touched.emplace_back(&block, own);
  }
  trace::KernelEffects effects;
  for (const auto& [block, own] : touched) {
    const std::size_t limit = std::max<std::size_t>(1, kMostRanges / touched.size());
    effects.exact &= appendRanges(*block, own, limit, effects.read);
    effects.exact &= appendRanges(*block, own.subspan(1), limit, effects.written);
  }
  return effects;
}

}  // namespace memlane::gpu_checks
