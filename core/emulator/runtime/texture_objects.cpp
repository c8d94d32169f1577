// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/texture_objects.h"

#include <atomic>

namespace memlane::emulator {
namespace {

void raise(bool& flag) {
  const std::atomic_ref shared(flag);
  if (!shared.load(std::memory_order_relaxed)) shared.store(true, std::memory_order_relaxed);
}

/// Keeps `ranges` sorted and disjoint.
void include(std::vector<layout::Range>& ranges, layout::Range added) {
  std::erase_if(ranges, [&added](layout::Range range) {
    if (!range.overlaps(added)) return false;
    const Address first = std::min(range.address, added.address);
    added = {first, std::max(range.end(), added.end()) - first};
    return true;
  });
  ranges.insert(std::ranges::lower_bound(ranges, added.address, {}, &layout::Range::address), added);
}

/// Nothing for an access outside the surface that is not clamped to it.
std::optional<Address> locate(const layout::Region& texels, const SurfaceAccess& access, std::uint64_t size) {
  if (size > texels.width) return std::nullopt;
  std::array<std::int64_t, 3> index{access.index[0], access.index[1], access.index[2]};
  if (access.geometry == Geometry::Line || access.geometry == Geometry::LayeredLine) index[1] = 0;
  if (access.geometry != Geometry::Volume) index[2] = access.layer;
  const std::array last{texels.width - size, texels.height - 1, texels.depth - 1};
  std::array<std::uint64_t, 3> inside{};
  for (std::size_t axis = 0; axis < index.size(); ++axis) {
    const auto clamped = std::clamp<std::int64_t>(index[axis], 0, static_cast<std::int64_t>(last[axis]));
    if (clamped != index[axis] && access.boundary != SurfaceAccess::Boundary::Clamp) return std::nullopt;
    inside[axis] = clamped;
  }
  return texels.addressOf({inside[0], inside[1], inside[2]});
}

}  // namespace

void TextureObjects::beginLaunch() {
  for (auto& [handle, object] : objects_) {
    const layout::Range span = object.texels.span();
    const Block* block = memory_.find(span.address);
    object.image.reset();
    if (block != nullptr && block->range.contains(span))
      object.image.emplace(block->at(span.address), object.texels, object.format);
    object.read = object.written = false;
  }
}

void TextureObjects::addEffects(trace::KernelEffects& effects) {
  for (auto& [handle, object] : objects_) {
    if (object.read) include(effects.read, object.texels.span());
    if (object.written) include(effects.written, object.texels.span());
    if (object.read || object.written) effects.exact = false;
  }
}

const TextureObject* TextureObjects::findUsable(std::uint64_t handle) const {
  const TextureObject* object = objects_.find(handle);
  return object != nullptr && object->image ? object : nullptr;
}

std::optional<Texel> TextureObjects::fetch(const TextureFetch& fetch) const {
  const TextureObject* object = findUsable(fetch.object);
  if (object == nullptr) return std::nullopt;
  raise(object->read);
  return sample(*object->image, object->sampling, fetch);
}

bool TextureObjects::load(const SurfaceAccess& access, std::span<std::uint8_t> bytes) const {
  const TextureObject* object = findUsable(access.object);
  if (object == nullptr) return false;
  raise(object->read);
  std::ranges::fill(bytes, 0);
  const auto address = locate(object->texels, access, bytes.size());
  if (address) memory_.read(*address, bytes);
  return address || access.boundary != SurfaceAccess::Boundary::Trap;
}

bool TextureObjects::store(const SurfaceAccess& access, std::span<const std::uint8_t> bytes) const {
  const TextureObject* object = findUsable(access.object);
  if (object == nullptr) return false;
  raise(object->written);
  const auto address = locate(object->texels, access, bytes.size());
  if (address) memory_.write(*address, bytes);
  return address || access.boundary != SurfaceAccess::Boundary::Trap;
}

std::optional<std::uint32_t> TextureObjects::query(std::uint64_t handle, std::string_view property) const {
  const TextureObject* object = objects_.find(handle);
  if (object == nullptr) return std::nullopt;
  if (property == "width") return object->texels.width / texelBytes(object->format);
  if (property == "height") return object->texels.height;
  if (property == "depth" || property == "array_size") return object->texels.depth;
  if (property == "normalized_coords") return object->sampling.normalizedCoords;
  return std::nullopt;
}

}  // namespace memlane::emulator
