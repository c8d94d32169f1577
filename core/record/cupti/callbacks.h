// SPDX-License-Identifier: MIT
#pragma once

#include <cupti_callbacks.h>

#include <optional>

#include "core/record/cupti/request.h"

namespace memlane::record::cupti {

/// A function of the runtime or the driver that CUPTI reports.
struct Function {
  /// From CUPTI's name for it, such as "cudaMemcpy_ptds_v7000". None if it is not worth a callback.
  static std::optional<Function> named(std::string_view name, bool isDriver);

  std::string_view name;  ///< as the trace gives it
  bool isDriver = false;
  bool perThread = false;
  bool async = false;
  Request (*translate)(const void* parameters) = nullptr;
};

/// Called as `function` starts, and again as it returns.
void onCallback(const Function& function, const CUpti_CallbackData& data);

/// Around a routine of cuBLAS or cuSOLVER, whose own calls are then no steps. Both need a PrivateScope.
void beginRoutine(std::string_view name, Request request);
void endRoutine(int status, std::string statusName);

}  // namespace memlane::record::cupti
