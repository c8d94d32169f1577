// SPDX-License-Identifier: MIT
// Prepares the launches of twins on one device, and gathers what they found.
#pragma once

#include "core/gpu_checks/description.h"
#include "core/gpu_checks/host/blocks.h"

namespace memlane::gpu_checks {

/// A launch from its preparation until it has been judged.
struct CheckedLaunch {
  std::shared_ptr<const Description> kernel;
  trace::Launch shape;  ///< as the program asked for it
  Launch parameter;
  std::shared_ptr<const Table> table;
  Lease footprints;
};

enum class Ending : std::uint8_t {
  Completed,
  IllegalAddress,
  Failed,  ///< in another way, or it has not ended
};

struct Findings {
  std::vector<trace::RawKernelFault> faults;  ///< their `call` is left 0
  std::optional<trace::KernelEffects> effects;
};

/// The dynamic shared memory that a twin is launched with, and how many cells that holds.
struct SharedPlan {
  static SharedPlan of(const Description& kernel, std::uint32_t dynamicBytes, bool withCells);

  std::uint32_t bytes = 0;
  std::uint32_t cells = 0;
};

class Checker {
 public:
  Checker(Gpu& gpu, Blocks& blocks) : scratch_(gpu), blocks_(&blocks) {}

  /// None if there is no room. The twin may start once the device has done what this has asked of it.
  std::optional<CheckedLaunch> prepare(std::shared_ptr<const Description> kernel, trace::Launch shape,
                                       SharedPlan shared, bool wantsEffects);
  Findings judge(const CheckedLaunch& launch, Ending ending);

  /// Whether a twin has been seen to run.
  [[nodiscard]] bool hasRun() const;

 private:
  bool start();
  void readLog();
  void noticeFilledBlocks(const Table& table, const trace::KernelEffects& effects);

  Scratch scratch_;
  Blocks* blocks_;
  Lease workspace_;
  FaultLog* log_ = nullptr;
  std::uint32_t serial_ = 0;
  std::map<std::uint32_t, std::vector<Fault>> logged_;  ///< by the launch's serial number
};

}  // namespace memlane::gpu_checks
