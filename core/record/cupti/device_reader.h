// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

#include <deque>
#include <span>

#include "core/record/address.h"

namespace memlane::record::cupti {

/// Copies from the current context's device on a stream of its own. Waiting for a copy takes several times as long as
/// making one, so the samples of a step are fetched together.
class DeviceReader {
 public:
  /// Fetches as many as there is room for, to be read next.
  void prefetch(std::span<const Range> ranges);
  bool read(Address address, std::span<std::uint8_t> bytes);

 private:
  bool hasStream();

  CUstream stream_ = nullptr;
  void* pinned_ = nullptr;
  std::deque<std::pair<Range, const std::uint8_t*>> fetched_;
};

}  // namespace memlane::record::cupti
