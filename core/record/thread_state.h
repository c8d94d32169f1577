// SPDX-License-Identifier: MIT
#pragma once

#include <csetjmp>

#include "core/record/address.h"

namespace memlane::record {

struct ThreadState {
  int privateDepth = 0;
  int openCalls = 0;
  int lockDepth = 0;
  std::optional<std::uint32_t> number;
  Range stack;                      ///< as far as it may grow; empty if not known
  sigjmp_buf* faultExit = nullptr;  ///< where a fault leads while the recorder expects one
  bool inArrayOperator = false;     ///< the next malloc or free comes from new[] or delete[]
  bool isDrivers = false;           ///< it runs host functions, each in its place in a stream
};

/// Of the initial-exec kind, since any other may call malloc on first use.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local ThreadState thisThread;

}  // namespace memlane::record
