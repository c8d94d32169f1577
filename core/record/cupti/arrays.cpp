// SPDX-License-Identifier: MIT
#include "core/record/cupti/arrays.h"

namespace memlane::record::cupti {

Arrays& Arrays::get() {
  static auto& arrays = *new Arrays;
  return arrays;
}

Request Arrays::allocation(const void* holder, std::uint64_t texel, Triple texels) {
  constexpr std::uint64_t kLargest = std::uint64_t{1} << 40;
  const std::uint64_t width = texel * texels[0];
  const std::uint64_t height = std::max(texels[1], 1UL);
  Region rows{0, width, height, std::max(texels[2], 1UL), width, width * height};
  Request request = only(Role::IfItFails);
  if (texel != 0) {
    const std::scoped_lock lock(mutex_);
    rows.address = std::exchange(next_, roundUp(next_ + std::min(rows.byteCount(), kLargest) + kPage, kPage));
    request = {.action = trace::Allocate{trace::MemoryKind::Array, 0, width, height, rows.depth, true},
               .registered = rows.address,
               .pitch = width};
  }
  request.onSuccess = [=, this] {
    const std::scoped_lock lock(mutex_);
    arrays_[*static_cast<const void* const*>(holder)] = {rows, texel};
  };
  return request;
}

Request Arrays::release(const void* handle) {
  const Array array = find(handle);
  return array.texel != 0 ? Request{trace::Free{trace::MemoryKind::Array, array.rows.address}} : only(Role::IfItFails);
}

std::uint64_t Arrays::texelOf(const void* handle) { return find(handle).texel; }

std::optional<Region> Arrays::boxIn(const void* handle, Triple position, Triple size) {
  const auto [rows, texel] = find(handle);
  if (texel == 0) return std::nullopt;
  return Region{
      rows.addressOf({position[0], position[1], position[2]}), size[0], size[1], size[2], rows.pitch, rows.slicePitch};
}

Arrays::Array Arrays::find(const void* handle) {
  const std::scoped_lock lock(mutex_);
  const auto found = arrays_.find(handle);
  return found != arrays_.end() ? found->second : Array{};
}

Request boxCopy(const std::optional<Region>& destination, const std::optional<Region>& source,
                trace::Direction direction, std::uint8_t dimensions) {
  return destination && source ? Request{trace::Copy{*destination, *source, direction, dimensions}}
                               : only(Role::UnseenWork);
}

}  // namespace memlane::record::cupti
