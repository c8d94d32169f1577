// SPDX-License-Identifier: MIT
// Texture and surface objects, and asking about arrays.
#include <surface_types.h>

#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/device_model.h"
#include "core/emulator/runtime/stopping.h"

using namespace memlane;
using namespace memlane::emulator;

namespace {

cudaError_t bindMemory(TextureObject& object, const cudaChannelFormatDesc& format, layout::Region texels) {
  if (!isPlainFormat(format)) return cudaErrorInvalidChannelDescriptor;
  object.format = format;
  object.texels = texels;
  const Block* block = context().memory.find(texels.address);
  return validIf(block != nullptr && !texels.empty() && block->range.contains(texels.span()) &&
                 texels.address % model::kTextureAlignment == 0 && texels.pitch % model::kTexturePitchAlignment == 0 &&
                 (texels.height == 1 || texels.width <= texels.pitch));
}

cudaError_t bind(TextureObject& object, const cudaResourceDesc& resource) {
  const auto& linear = resource.res.linear;
  const auto& pitched = resource.res.pitch2D;
  switch (resource.resType) {
    case cudaResourceTypeArray: {
      const Array* array = context().arrays.find(resource.res.array.array);
      if (array == nullptr) return cudaErrorInvalidResourceHandle;
      object.texels = array->texels;
      object.format = array->format;
      return cudaSuccess;
    }
    case cudaResourceTypeLinear: return bindMemory(object, linear.desc, {addressOf(linear.devPtr), linear.sizeInBytes});
    case cudaResourceTypePitch2D:
      return bindMemory(object, pitched.desc,
                        {addressOf(pitched.devPtr), pitched.width * texelBytes(pitched.desc), pitched.height, 1,
                         pitched.pitchInBytes});
    default: return cudaErrorInvalidValue;
  }
}

cudaError_t checkSampling(const TextureObject& object) {
  const bool normalizes = object.sampling.readMode == cudaReadModeNormalizedFloat;
  const bool isFloat = object.format.f == cudaChannelFormatKindFloat;
  if (normalizes && (isFloat || object.format.x == 32)) return cudaErrorInvalidNormSetting;
  const bool filters = object.sampling.filterMode == cudaFilterModeLinear;
  return filters && !isFloat && !normalizes ? cudaErrorInvalidFilterSetting : cudaSuccess;
}

cudaError_t createObject(Call& call, unsigned long long* holder, const cudaResourceDesc& resource,
                         const cudaTextureDesc& sampling) {
  TextureObject object{.sampling = sampling};
  // The array and the device pointer come first in their members of the union.
  const Address memory = addressOf(resource.res.linear.devPtr);
  cudaError_t error = bind(object, resource);
  if (error == cudaSuccess) error = checkSampling(object);
  if (error != cudaSuccess) return call.conclude(error, {addressOf(holder), memory});
  return call.create(holder, {memory}, [&] { return context().textures.add(object); });
}

cudaError_t destroyObject(std::string_view name, std::uint64_t handle) {
  Call call(name);
  context().queue.finishAll();  // pending kernels may use it
  return call.destroy(handle, [=] { return handle == 0 || context().textures.remove(handle); });
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_const_t handle) {
  return Call(__func__).query([=] {
    const Array* array = context().arrays.find(handle);
    if (array == nullptr) return cudaErrorInvalidResourceHandle;
    answer(format, array->format);
    answer(extent, array->extent);
    answer(flags, array->flags);
    return cudaSuccess;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return cudaArrayGetInfo(format, nullptr, nullptr, array);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* holder, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  Call call(__func__);
  if (resource == nullptr || sampling == nullptr) return call.conclude(cudaErrorInvalidValue);
  if (view != nullptr || sampling->sRGB != 0) stopForGpu("textures with a resource view or sRGB");
  return createObject(call, holder, *resource, *sampling);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* holder, const cudaResourceDesc* resource) {
  Call call(__func__);
  if (resource == nullptr || resource->resType != cudaResourceTypeArray) return call.conclude(cudaErrorInvalidValue);
  return createObject(call, holder, *resource, {});
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return destroyObject(__func__, texture); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return destroyObject(__func__, surface); }
}
