// SPDX-License-Identifier: MIT
#pragma once

#include "core/gpu_checks/host/gpu.h"
#include "core/record/cupti/checks/functions.h"

namespace memlane::record::cupti {

/// Does the checks' work in the current context, on a stream of its own.
class ContextGpu : public gpu_checks::Gpu {
 public:
  ContextGpu();
  ContextGpu(const ContextGpu&) = delete;
  ContextGpu& operator=(const ContextGpu&) = delete;
  /// Its memory is all that outlives the context.
  ~ContextGpu() override;

  std::optional<layout::Range> grow(std::uint64_t size) override;
  gpu_checks::FaultLog* createLog() override;
  void upload(Address destination, std::span<const std::byte> bytes) override;
  void clear(layout::Range range) override;
  void mark(Address words, const gpu_checks::Rows& rows) override;
  bool download(Address source, std::span<std::byte> bytes) override;

  /// Any module with twins has one.
  void setMarkingKernel(CUfunction kernel) { marking_ = kernel; }
  /// Makes later work on `stream` wait for what has been asked for so far. False if any of that was refused.
  bool precede(CUstream stream);
  [[nodiscard]] int attribute(CUdevice_attribute which) const;

 private:
  void issued(CUresult status);

  CUdevice device_ = 0;
  CUstream stream_ = nullptr;
  CUevent done_ = nullptr;
  CUfunction marking_ = nullptr;
  enum class State : std::uint8_t { Idle, Issued, Recorded, Broken } state_ = State::Idle;
  layout::Range reserved_;
  layout::Range mapped_;
};

}  // namespace memlane::record::cupti
