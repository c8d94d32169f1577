// SPDX-License-Identifier: MIT
// The buffers that a library routine is given, and how it reads and writes them.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "core/emulator/libraries/shapes.h"
#include "core/trace/calls.h"

namespace memlane::emulator {

using Complex = std::complex<float>;
using DoubleComplex = std::complex<double>;

template <class T>
using Real = decltype(std::abs(T{}));

template <class T>
T conjugate(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else {
    return std::conj(value);
  }
}

/// As the libraries' headers spell it.
template <class T>
constexpr const char* elementName() {
  if (std::is_same_v<T, float>) return "float";
  if (std::is_same_v<T, double>) return "double";
  if (std::is_same_v<T, Complex>) return "cuComplex";
  if (std::is_same_v<T, DoubleComplex>) return "cuDoubleComplex";
  return std::is_same_v<T, int> ? "int" : "";
}

/// The rows of `region`, end to end. On the device, bytes outside the block where it starts read as zeros and are not
/// written; the host's own memory is simply accessed.
void gather(const layout::Region& region, bool onDevice, std::span<std::uint8_t> bytes);
void scatter(const layout::Region& region, bool onDevice, std::span<const std::uint8_t> bytes);

/// A scalar, vector or column-major matrix, whose values come and go densely packed.
template <class T>
struct Buffer {
  layout::Region region;
  bool onDevice = true;
  bool reversed = false;  ///< a vector with a negative stride

  [[nodiscard]] std::size_t size() const { return region.byteCount() / sizeof(T); }

  [[nodiscard]] std::vector<T> load() const {
    std::vector<T> values(size());
    gather(region, onDevice, {reinterpret_cast<std::uint8_t*>(values.data()), values.size() * sizeof(T)});
    if (reversed) std::ranges::reverse(values);
    return values;
  }

  void store(std::vector<T> values) const {
    if (reversed) std::ranges::reverse(values);
    scatter(region, onDevice, {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)});
  }
};

/// A factor such as alpha: one on the host is read by the call, one on the device when the work runs.
template <class T>
struct Scalar {
  std::optional<T> known;
  Buffer<T> buffer;

  [[nodiscard]] T get() const { return known ? *known : buffer.load().front(); }
  /// What a factor of 0 multiplies is not read. For one on the device that is not known yet.
  [[nodiscard]] bool mayBeZero() const { return !known || *known == T{}; }
};

}  // namespace memlane::emulator
