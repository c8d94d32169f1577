// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>
#include <unordered_map>

#include "core/record/cupti/request.h"

namespace memlane::record::cupti {

/// The kernels that have been launched. Any thread may use it.
class Kernels {
 public:
  /// Gives `launch` its kernel and arguments. `symbol` is the kernel's name, or null; `stub` is its launch stub, or 0.
  void describe(trace::Launch& launch, const KernelArguments& arguments, const char* symbol, Address stub);
  /// Stands for work that is not looked into.
  trace::KernelId named(std::string_view name);

 private:
  struct Kernel {
    trace::KernelId id = 0;
    std::string symbol;
    std::vector<Range> parameters;  ///< by their offsets in a buffer of arguments
  };

  static Kernel inspect(const void* handle, const char* symbol);

  std::mutex mutex_;
  std::unordered_map<const void*, Kernel> byHandle_;
  std::unordered_map<std::string, trace::KernelId> byName_;
};

/// Whether the runtime's `kernel` is the host's launch stub rather than a handle of the driver's.
bool isLaunchStub(const void* kernel);

}  // namespace memlane::record::cupti
