// SPDX-License-Identifier: MIT
#include "core/ptx/liveness.h"

#include <utility>

#include "core/ptx/control_flow.h"

namespace memlane::ptx {
namespace {

constexpr std::uint32_t kNone = ~std::uint32_t{0};

using RegisterInBlock = std::pair<RegisterId, BlockId>;

void cover(Lifetime& lifetime, std::uint32_t position) {
  lifetime.first = std::min(lifetime.first, position);
  lifetime.last = std::max(lifetime.last, position);
}

class Analysis {
 public:
  explicit Analysis(const Function& function)
      : lifetimes_(function.registerBits.size()),
        lastWrittenIn_(function.registerBits.size(), kNone),
        before_(predecessors(function)),
        writtenMark_(function.blocks.size(), kNone),
        liveMark_(function.blocks.size(), kNone) {
    for (BlockId id = 0; id < function.blocks.size(); ++id) {
      starts_.push_back(position_);
      for (const Instruction& instruction : function.blocks[id].code) scan(instruction, id);
    }
    starts_.push_back(position_);
  }

  /// Also gathers, by block, the registers that are needed after it, if `leaving` is not null.
  std::vector<Lifetime> finish(std::vector<std::vector<RegisterId>>* leaving = nullptr) {
    leaving_ = leaving;
    std::ranges::sort(written_);
    std::ranges::sort(needed_);
    auto write = written_.begin();
    for (const auto& [id, block] : needed_) {
      for (; write != written_.end() && write->first <= id; ++write) writtenMark_[write->second] = write->first;
      followBack(id, block);
    }
    return std::move(lifetimes_);
  }

 private:
  void scan(const Instruction& instruction, BlockId block) {
    for (const Operand& operand : instruction.operands) {
      if (!operand.readsRegister()) continue;
      ++lifetimes_[operand.index].reads;
      cover(lifetimes_[operand.index], position_);
      if (lastWrittenIn_[operand.index] != block) needed_.emplace_back(operand.index, block);
    }
    for (const Operand& operand : instruction.operands) {
      if (!operand.writesRegister()) continue;
      ++lifetimes_[operand.index].writes;
      cover(lifetimes_[operand.index], position_);
      if (std::exchange(lastWrittenIn_[operand.index], block) != block) written_.emplace_back(operand.index, block);
    }
    ++position_;
  }

  /// The register is needed at the start of `block`, and so on every path back to a write.
  void followBack(RegisterId id, BlockId block) {
    Lifetime& lifetime = lifetimes_[id];
    for (pending_.push_back(block); !pending_.empty();) {
      const BlockId live = pending_.back();
      pending_.pop_back();
      if (std::exchange(liveMark_[live], id) == id) continue;
      cover(lifetime, starts_[live]);
      lifetime.readBeforeWritten |= live == 0;
      for (const BlockId from : before_[live]) {
        cover(lifetime, starts_[from + 1]);
        if (leaving_ != nullptr) (*leaving_)[from].push_back(id);
        if (writtenMark_[from] != id) pending_.push_back(from);
      }
    }
  }

  std::vector<Lifetime> lifetimes_;
  std::vector<BlockId> lastWrittenIn_;
  std::vector<std::vector<BlockId>> before_;
  std::vector<RegisterId> writtenMark_;  ///< by block, for the register being followed
  std::vector<RegisterId> liveMark_;
  std::vector<RegisterInBlock> written_;
  std::vector<RegisterInBlock> needed_;
  std::vector<std::uint32_t> starts_;
  std::vector<BlockId> pending_;
  std::uint32_t position_ = 0;
  std::vector<std::vector<RegisterId>>* leaving_ = nullptr;
};

}  // namespace

std::vector<Lifetime> lifetimes(const Function& function) { return Analysis(function).finish(); }

std::vector<std::vector<Stretch>> liveStretches(const Function& function) {
  std::vector<std::vector<RegisterId>> leaving(function.blocks.size());
  Analysis(function).finish(&leaving);
  // Going backwards, a register is taken to be needed from the start of the block until a write shows otherwise.
  std::vector<std::vector<Stretch>> stretches(function.registerBits.size());
  std::uint64_t moment = 2 * (function.instructionCount() + function.blocks.size());
  for (BlockId id = function.blocks.size(); id-- > 0;) {
    const std::vector<Instruction>& code = function.blocks[id].code;
    const std::uint64_t start = moment - 2 * (code.size() + 1);
    const auto need = [&](RegisterId needed) -> Stretch& {
      std::vector<Stretch>& own = stretches[needed];
      if (own.empty() || own.back().begin != start) own.push_back({start, moment});
      return own.back();
    };
    std::ranges::for_each(leaving[id], need);
    for (auto instruction = code.rbegin(); instruction != code.rend(); ++instruction, --moment) {
      for (const Operand& operand : instruction->operands) {
        if (operand.writesRegister()) need(operand.index).begin = moment - 1;
      }
      --moment;
      for (const Operand& operand : instruction->operands) {
        if (operand.readsRegister()) need(operand.index);
      }
    }
    moment = start;
  }
  for (std::vector<Stretch>& own : stretches) std::ranges::reverse(own);
  return stretches;
}

}  // namespace memlane::ptx
