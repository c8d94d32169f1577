// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>
#include <set>

#include "core/record/address.h"
#include "core/record/cupti/checks/kernel_checks.h"

namespace memlane::record::cupti {

/// Tells the recorder where __device__ variables are, once the program has made the runtime load them anyway. Any
/// thread may use it.
class Symbols {
 public:
  explicit Symbols(KernelChecks& checks) : checks_(&checks) {}

  /// The program is about to use the variable that `standIn` names, if it is one.
  void locate(Address standIn);
  /// A checked kernel may use any of them.
  void locateAll();
  /// A launch may use any managed variable.
  void locateManaged();
  /// The program was told that its variable is at `address`. A ready-made binary's are known only so.
  void found(Address standIn, Address address);

 private:
  void locateIf(const std::function<bool(const RegisteredSymbol&)>& isWanted);
  void declare(const RegisteredSymbol& symbol, const void* address);

  KernelChecks* checks_;
  std::mutex mutex_;
  std::vector<RegisteredSymbol> unplaced_ = registeredSymbols();
  std::set<Address> placed_;
};

}  // namespace memlane::record::cupti
