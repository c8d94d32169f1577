// SPDX-License-Identifier: MIT
#include "core/gpu_checks/host/checker.h"

#include <atomic>
#include <cstring>

#include "core/gpu_checks/host/effects.h"
#include "core/gpu_checks/host/verdict.h"
#include "core/record/address.h"

namespace memlane::gpu_checks {

namespace {

/// The first of `arguments` that points into a live block.
Pointer lookUp(const std::vector<Argument>& arguments, const trace::Launch& launch, const Table& table) {
  for (const auto [parameter, offset] : arguments) {
    Address value = 0;
    if (parameter >= launch.arguments.size() || offset + sizeof value > launch.arguments[parameter].size()) continue;
    std::memcpy(&value, &launch.arguments[parameter][offset], sizeof value);
    const auto row =
        std::ranges::upper_bound(table.rows, value, {}, [](const Block& block) { return block.bounds.begin; }) - 1;
    if (row->freed || !ptx::isWithin(row->bounds, value, 1)) continue;
    return {value, row->bounds.begin, row->bounds.size, static_cast<std::uint32_t>(row - table.rows.begin()), *row};
  }
  return {};
}

}  // namespace

SharedPlan SharedPlan::of(const Description& kernel, std::uint32_t dynamicBytes, bool withCells) {
  if (kernel.sharedVariables.empty()) return {dynamicBytes};
  std::uint32_t cells = 0;
  for (const Variable& variable : kernel.sharedVariables) {
    if (withCells && kernel.unseen.empty()) cells += cellsFor(variable.size != 0 ? variable.size : dynamicBytes);
  }
  return {headerOffset(dynamicBytes) + ownSharedBytes(kernel.sharedVariables.size(), cells), cells};
}

bool Checker::start() {
  if (log_ == nullptr) log_ = scratch_.gpu().createLog();
  if (workspace_ == nullptr) workspace_ = scratch_.takeZeros(sizeof(Workspace));
  return log_ != nullptr && workspace_ != nullptr;
}

bool Checker::hasRun() const { return log_ != nullptr && std::atomic_ref(log_->hasRun).load() != 0; }

std::optional<CheckedLaunch> Checker::prepare(std::shared_ptr<const Description> kernel, trace::Launch shape,
                                              SharedPlan shared, bool wantsEffects) {
  if (!start()) return std::nullopt;
  const bool seesAll = kernel->unseen.empty();
  if (!seesAll) blocks_->stopFollowingAll();
  CheckedLaunch launch{std::move(kernel), std::move(shape), {}, blocks_->tableFor(scratch_)};
  if (launch.table == nullptr) return std::nullopt;
  if (wantsEffects && seesAll)
    launch.footprints = scratch_.takeZeros(launch.table->footprintWords * sizeof(std::uint32_t));
  if (++serial_ >> (64 - Tally::kSerialShift) != 0) {
    serial_ = 1;
    scratch_.gpu().clear(*workspace_);
  }
  launch.parameter = {.blocks = launch.table->memory->address,
                      .footprints = launch.footprints != nullptr ? launch.footprints->address : 0,
                      .workspace = workspace_->address,
                      .log = record::addressOf(log_),
                      .blockCount = static_cast<std::uint32_t>(launch.table->rows.size()),
                      .serial = serial_,
                      .dynamicSharedBytes = static_cast<std::uint32_t>(launch.shape.sharedBytes),
                      .cellCount = shared.cells,
                      .announces = hasRun() ? 0U : 1U};
  for (std::size_t index = 0; index < launch.kernel->pointers.size(); ++index) {
    launch.parameter.pointers[index] = lookUp(launch.kernel->pointers[index], launch.shape, *launch.table);
  }
  return launch;
}

void Checker::readLog() {
  for (Fault& fault : log_->faults) {
    const std::atomic_ref launch(fault.launch);
    if (launch.load() == 0) continue;
    logged_[fault.launch].push_back(fault);
    launch.store(0);
  }
}

/// Later launches need not look at the bits of a block that has been written whole.
void Checker::noticeFilledBlocks(const Table& table, const trace::KernelEffects& effects) {
  for (const layout::Range range : effects.written) {
    const auto row = std::ranges::lower_bound(table.blocks, range.address, {},
                                              [](const BlockInfo& block) { return block.bounds.begin; });
    if (row != table.blocks.end() && row->range() == range)
      blocks_->visitUnwritten(range, [](layout::Range /*gap*/) {});
  }
}

Findings Checker::judge(const CheckedLaunch& launch, Ending ending) {
  if (std::atomic_ref(log_->hasNews).exchange(0) != 0 || ending != Ending::Completed) readLog();
  Findings findings;
  if (ending == Ending::Completed && launch.footprints != nullptr) {
    findings.effects = effectsOf(*launch.table, launch.footprints->address, scratch_.gpu());
  }
  if (findings.effects) noticeFilledBlocks(*launch.table, *findings.effects);
  if (auto logged = logged_.extract(launch.parameter.serial)) {
    findings.faults = confirmFaults(logged.mapped(), {launch, ending, findings.effects, scratch_.gpu()});
  }
  return findings;
}

}  // namespace memlane::gpu_checks
