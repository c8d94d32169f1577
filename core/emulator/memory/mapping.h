// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "core/layout/region.h"

namespace memlane::emulator {

/// Anonymous pages, which read as zeros and cost nothing until they are written.
class Mapping {
 public:
  enum class Use : std::uint8_t { Reserve, ReadWrite };

  /// Nothing if the system refuses that much address space.
  static std::optional<Mapping> create(std::uint64_t size, Use use);

  Mapping(Mapping&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  [[nodiscard]] std::uint8_t* data() const { return data_; }
  [[nodiscard]] layout::Range range() const { return {reinterpret_cast<Address>(data_), size_}; }

  /// Makes the bytes read as zeros again, and gives long stretches back to the system.
  void zero(std::uint64_t offset, std::uint64_t size);

  /// Asks for huge pages, which make the first touch of a long stretch several times cheaper.
  void expectDenseUse(std::uint64_t offset, std::uint64_t size);

 private:
  Mapping(std::uint8_t* data, std::uint64_t size) : data_(data), size_(size) {}

  std::uint8_t* data_;
  std::uint64_t size_;
};

}  // namespace memlane::emulator
