// SPDX-License-Identifier: MIT
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "core/buffers/memory.h"
#include "core/layout/layout.h"

namespace memlane::buffers {

/// One allocation, owned. Its bytes start out unwritten. Throws CudaError or std::bad_alloc.
class Block {
 public:
  Block() = default;
  Block(Memory memory, std::uint64_t size);
  /// Rows with padding: as much as the driver chooses on the device, and up to a cache line elsewhere.
  static Block pitched(Memory memory, const layout::Region& rows);

  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(data_.get());
  }
  [[nodiscard]] std::uint64_t pitch() const { return pitch_; }

  /// Tells memlane, if it is recording this program, what the block is called and what it holds.
  void annotate(const std::string& name, const layout::Part& part, bool columnMajor = false) const;

 private:
  struct Release {
    Memory memory;
    void operator()(void* data) const;
  };
  std::unique_ptr<void, Release> data_{nullptr, {Memory::Pageable}};
  std::uint64_t pitch_ = 0;
};

}  // namespace memlane::buffers
