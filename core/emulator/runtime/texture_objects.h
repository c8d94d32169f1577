// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/memory/address_space.h"
#include "core/emulator/runtime/handles.h"
#include "core/emulator/runtime/texels.h"
#include "core/trace/records.h"

namespace memlane::emulator {

/// A cudaArray: dense rows in a block of its own, whose address is its handle.
struct Array {
  layout::Region texels;
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  ///< as it was asked for
  unsigned flags = 0;
};

struct TextureObject {
  layout::Region texels;
  cudaChannelFormatDesc format{};
  cudaTextureDesc sampling{};  ///< not used for a surface
  std::optional<Image> image;  ///< for the current launch; nothing if its memory was freed
  /// What the current launch has done with it; set from several threads.
  mutable bool read = false;
  mutable bool written = false;
};

/// The texture and surface objects, which kernels know by handle.
class TextureObjects final : public Textures {
 public:
  explicit TextureObjects(const AddressSpace& memory) : memory_(memory) {}

  std::uint64_t add(const TextureObject& object) { return objects_.add(object); }
  bool remove(std::uint64_t handle) { return objects_.remove(handle); }
  void clear() { objects_.clear(); }

  void beginLaunch();
  /// Adds the memory of the objects that the launch used.
  void addEffects(trace::KernelEffects& effects);

  [[nodiscard]] std::optional<Texel> fetch(const TextureFetch& fetch) const override;
  [[nodiscard]] bool load(const SurfaceAccess& access, std::span<std::uint8_t> bytes) const override;
  [[nodiscard]] bool store(const SurfaceAccess& access, std::span<const std::uint8_t> bytes) const override;
  [[nodiscard]] std::optional<std::uint32_t> query(std::uint64_t handle, std::string_view property) const override;

 private:
  /// Null if there is none, or its memory was freed.
  [[nodiscard]] const TextureObject* findUsable(std::uint64_t handle) const;

  const AddressSpace& memory_;
  HandleTable<TextureObject> objects_;
};

}  // namespace memlane::emulator
