// SPDX-License-Identifier: MIT
#pragma once

#include <cupti_callbacks.h>

#include <optional>
#include <vector>

namespace memlane::record::cupti {

/// One of the driver's launch calls as it starts. The driver goes on with the parameters that it has shown to CUPTI, so
/// changing them changes the launch. No manual promises that, and so KernelChecks makes sure that a twin has really
/// run.
class DriverLaunch {
 public:
  /// None if it is of a kind that cannot be changed.
  static std::optional<DriverLaunch> of(const CUpti_CallbackData& data);

  [[nodiscard]] const void* kernel() const { return *function_; }
  [[nodiscard]] bool isCooperative() const { return cooperative_; }
  /// Launches `twin`, with one more parameter. That and this object must stay where they are until the call returns.
  void redirect(CUfunction twin, unsigned sharedBytes, std::size_t argumentCount, void* addedArgument);

 private:
  CUfunction* function_ = nullptr;
  void*** arguments_ = nullptr;
  unsigned* sharedBytes_ = nullptr;
  const CUlaunchConfig** configuration_ = nullptr;  ///< in place of sharedBytes_
  bool cooperative_ = false;
  CUlaunchConfig newConfiguration_{};
  std::vector<void*> newArguments_;
};

}  // namespace memlane::record::cupti
