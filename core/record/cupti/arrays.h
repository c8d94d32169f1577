// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>
#include <unordered_map>

#include "core/record/cupti/request.h"

namespace memlane::record::cupti {

/// A place or a size in an array, whose first coordinate counts bytes or texels.
using Triple = std::array<std::uint64_t, 3>;

/// A cudaArray has no address, so each is given one that no memory can have, with its rows end to end. Any thread may
/// use this.
class Arrays {
 public:
  static Arrays& get();
  static bool holds(Address address) { return address >= kFirstAddress; }

  /// `texel` is in bytes, or 0 for a format that is not known.
  Request allocation(const void* holder, std::uint64_t texel, Triple texels);
  Request release(const void* handle);

  /// 0 for an array that is not known.
  std::uint64_t texelOf(const void* handle);
  /// In bytes. None for an array that is not known, such as a level of a mipmap.
  std::optional<Region> boxIn(const void* handle, Triple position, Triple size);

 private:
  static constexpr Address kFirstAddress = Address{1} << 61;

  struct Array {
    Region rows;
    std::uint64_t texel = 0;
  };

  Array find(const void* handle);

  std::mutex mutex_;
  std::unordered_map<const void*, Array> arrays_;  ///< with the freed ones, until their handles are used again
  Address next_ = kFirstAddress;
};

/// Unseen work unless both sides are known.
Request boxCopy(const std::optional<Region>& destination, const std::optional<Region>& source,
                trace::Direction direction, std::uint8_t dimensions);

}  // namespace memlane::record::cupti
