// SPDX-License-Identifier: MIT
#pragma once

#include "core/gpu_checks/host/checker.h"
#include "core/record/cupti/checks/context_gpu.h"

namespace memlane::record::cupti {

/// The checked copy of a kernel that the build has put into its module, and whether it can stand in for a launch.
class Twin {
 public:
  /// `kernel` is a CUfunction or a CUkernel of the current context.
  Twin(const void* kernel, const std::string& symbol, ContextGpu& gpu);

  /// Null for a kernel that memlane has not built.
  [[nodiscard]] const std::shared_ptr<const gpu_checks::Description>& description() const { return description_; }
  /// Null if there is none.
  [[nodiscard]] CUfunction function() const { return twin_; }

  /// False if the kernel itself would be refused, which the program must then be told as ever.
  [[nodiscard]] bool isValid(const trace::Launch& launch, bool cooperative) const;
  /// None if the twin does not fit.
  [[nodiscard]] std::optional<gpu_checks::SharedPlan> plan(const trace::Launch& launch, bool cooperative) const;

  /// Asked for each launch whose bytes are recorded. The ranges of a large one cost more than its checks, and no
  /// picture shows them in detail, so they are taken less and less often.
  bool deservesRanges(const trace::Launch& launch);

 private:
  [[nodiscard]] bool runsAtOnce(CUfunction function, const trace::Launch& launch, std::uint64_t sharedBytes) const;

  std::shared_ptr<const gpu_checks::Description> description_;
  CUfunction original_ = nullptr;
  CUfunction twin_ = nullptr;
  std::uint64_t mostThreads_ = 0;
  std::uint64_t mostTwinThreads_ = 0;
  std::uint64_t mostTwinShared_ = 0;
  std::uint64_t multiprocessors_ = 0;
  std::uint64_t largeLaunches_ = 0;
};

}  // namespace memlane::record::cupti
