// SPDX-License-Identifier: MIT
#include "core/ptx/control_flow.h"

#include <numeric>
#include <utility>

namespace memlane::ptx {
namespace {

constexpr BlockId kNoBlock = ~BlockId{0};

void reorder(Function& function, const std::vector<BlockId>& order) {
  std::vector<BlockId> renamed(function.blocks.size());
  std::vector<BasicBlock> blocks;
  blocks.reserve(order.size());
  for (const BlockId id : order) {
    renamed[id] = blocks.size();
    blocks.push_back(std::move(function.blocks[id]));
  }
  for (BasicBlock& block : blocks) {
    for (BlockId& successor : block.successors) successor = renamed[successor];
  }
  function.blocks = std::move(blocks);
}

/// Of two successors, the one that stood first stays first.
void sortInReversePostorder(Function& function) {
  std::vector<BlockId> order;
  std::vector<bool> seen(function.blocks.size());
  seen[0] = true;
  for (std::vector<BlockId> path{0}; !path.empty();) {
    BlockId next = 0;
    for (const BlockId successor : function.blocks[path.back()].successors) {
      if (!seen[successor]) next = std::max(next, successor);
    }
    if (next == 0) {
      order.push_back(path.back());
      path.pop_back();
    } else {
      seen[next] = true;
      path.push_back(next);
    }
  }
  std::ranges::reverse(order);
  reorder(function, order);
}

void skipEmptyBlocks(Function& function) {
  // Going backwards, and only over forward jumps, each chain is walked once and no empty loop is followed for ever.
  for (BlockId id = function.blocks.size(); id-- > 0;) {
    BasicBlock& block = function.blocks[id];
    for (BlockId& successor : block.successors) {
      const BasicBlock& next = function.blocks[successor];
      if (successor > id && next.code.empty() && next.successors.size() == 1 && next.successors[0] > successor) {
        successor = next.successors[0];
      }
    }
    if (block.successors.size() == 2 && block.successors[0] == block.successors[1]) {
      block.successors.pop_back();
      block.code.pop_back();
    }
  }
}

void joinStraightRuns(Function& function) {
  std::vector<std::uint32_t> entries(function.blocks.size());
  for (const BasicBlock& block : function.blocks) {
    for (const BlockId successor : block.successors) ++entries[successor];
  }
  for (BasicBlock& block : function.blocks) {
    while (block.successors.size() == 1 && entries[block.successors[0]] == 1) {
      BasicBlock next = std::exchange(function.blocks[block.successors[0]], {});
      std::ranges::move(next.code, std::back_inserter(block.code));
      block.successors = std::move(next.successors);
      if (next.end != 0) block.end = next.end;
    }
  }
}

void mergeBackEdges(Function& function) {
  const std::vector<std::vector<BlockId>> before = predecessors(function);
  for (BlockId header = 0; header < before.size(); ++header) {
    const auto jumpsBack = [header](BlockId from) { return from >= header; };
    if (std::ranges::count_if(before[header], jumpsBack) < 2) continue;
    const BlockId latch = function.addBlock();
    function.blocks[latch] = {{}, {header}, function.blocks[before[header].back()].end};
    for (const BlockId from : before[header]) {
      if (jumpsBack(from)) std::ranges::replace(function.blocks[from].successors, header, latch);
    }
  }
  sortInReversePostorder(function);
}

}  // namespace

std::vector<std::vector<BlockId>> predecessors(const Function& function) {
  std::vector<std::vector<BlockId>> before(function.blocks.size());
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    for (const BlockId successor : function.blocks[id].successors) before[successor].push_back(id);
  }
  return before;
}

void tidyBlocks(Function& function) {
  sortInReversePostorder(function);
  skipEmptyBlocks(function);
  sortInReversePostorder(function);
  joinStraightRuns(function);
  sortInReversePostorder(function);
}

void groupLoops(Function& function) {
  mergeBackEdges(function);
  const std::vector<std::vector<BlockId>> before = predecessors(function);
  // A block sorts by the headers of the loops around it, outermost first, and then by itself.
  std::vector<std::vector<BlockId>> keys(function.blocks.size());
  std::vector<BlockId> lastHeader(function.blocks.size(), kNoBlock);
  for (BlockId header = 0; header < before.size(); ++header) {
    std::vector<BlockId> pending = before[header];
    while (!pending.empty()) {
      const BlockId id = pending.back();
      pending.pop_back();
      if (id < header || std::exchange(lastHeader[id], header) == header) continue;
      keys[id].push_back(header);
      if (id != header) pending.insert(pending.end(), before[id].begin(), before[id].end());
    }
    keys[header].push_back(header);
  }
  std::vector<BlockId> order(function.blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](BlockId a, BlockId b) { return keys[a] < keys[b]; });
  reorder(function, order);
}

}  // namespace memlane::ptx
