// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
#include <span>

#include "core/gpu_checks/protocol.h"
#include "core/layout/region.h"

namespace memlane::gpu_checks {

/// What the checks ask of a device. Its work is done in order, beside the program's, and none but `download` waits.
class Gpu {
 public:
  virtual ~Gpu() = default;

  /// At least `size` more bytes of its memory, which are kept; none if they cannot be spared.
  virtual std::optional<layout::Range> grow(std::uint64_t size) = 0;
  /// Zeros in the host's memory, which kernels reach at the same address; null if there is none.
  virtual FaultLog* createLog() = 0;

  virtual void upload(Address destination, std::span<const std::byte> bytes) = 0;
  virtual void clear(layout::Range range) = 0;
  /// Runs kMarkingKernel.
  virtual void mark(Address words, const Rows& rows) = 0;
  /// False once a kernel has failed.
  virtual bool download(Address source, std::span<std::byte> bytes) = 0;

  template <class T>
  std::optional<T> fetch(Address source) {
    T value{};
    return download(source, std::as_writable_bytes(std::span(&value, 1))) ? std::optional(value) : std::nullopt;
  }
};

}  // namespace memlane::gpu_checks
