// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/device_model.h"

#include <driver_types.h>

#include <algorithm>
#include <cstring>

namespace memlane::emulator::model {
namespace {

enum class Field : std::uint8_t { Int, Size, UntilCuda12 };

struct Property {
  int attribute = 0;
  int value = 0;
  Field field = Field::Int;
};

constexpr int kCooperativeMultiDeviceLaunch = 96;  // its name is gone from CUDA 13

/// The members of cudaDeviceProp that follow totalGlobalMem, in order. Those that come after these are 0.
constexpr Property kProperties[] = {
    {cudaDevAttrMaxSharedMemoryPerBlock, kSharedBytesPerBlock, Field::Size},
    {cudaDevAttrMaxRegistersPerBlock, 65536},
    {cudaDevAttrWarpSize, kWarpSize},
    {cudaDevAttrMaxPitch, 2147483647, Field::Size},
    {cudaDevAttrMaxThreadsPerBlock, kThreadsPerBlock},
    {cudaDevAttrMaxBlockDimX, kLargestBlock.x},
    {cudaDevAttrMaxBlockDimY, kLargestBlock.y},
    {cudaDevAttrMaxBlockDimZ, kLargestBlock.z},
    {cudaDevAttrMaxGridDimX, kLargestGrid.x},
    {cudaDevAttrMaxGridDimY, kLargestGrid.y},
    {cudaDevAttrMaxGridDimZ, kLargestGrid.z},
    {cudaDevAttrClockRate, 1000000, Field::UntilCuda12},
    {cudaDevAttrTotalConstantMemory, kConstantBytes, Field::Size},
    {cudaDevAttrComputeCapabilityMajor, kMajor},
    {cudaDevAttrComputeCapabilityMinor, kMinor},
    {cudaDevAttrTextureAlignment, kTextureAlignment, Field::Size},
    {cudaDevAttrTexturePitchAlignment, kTexturePitchAlignment, Field::Size},
    {cudaDevAttrGpuOverlap, 1, Field::UntilCuda12},
    {cudaDevAttrMultiProcessorCount, kMultiprocessors},
    {cudaDevAttrKernelExecTimeout, 0, Field::UntilCuda12},
    {cudaDevAttrIntegrated, 0},
    {cudaDevAttrCanMapHostMemory, 1},
    {cudaDevAttrComputeMode, 0, Field::UntilCuda12},
    {cudaDevAttrMaxTexture1DWidth, 131072},
    {cudaDevAttrMaxTexture1DMipmappedWidth, 32768},
    {cudaDevAttrMaxTexture1DLinearWidth, 268435456, Field::UntilCuda12},
    {cudaDevAttrMaxTexture2DWidth, 131072},
    {cudaDevAttrMaxTexture2DHeight, 65536},
    {cudaDevAttrMaxTexture2DMipmappedWidth, 32768},
    {cudaDevAttrMaxTexture2DMipmappedHeight, 32768},
    {cudaDevAttrMaxTexture2DLinearWidth, 131072},
    {cudaDevAttrMaxTexture2DLinearHeight, 65000},
    {cudaDevAttrMaxTexture2DLinearPitch, 2097120},
    {cudaDevAttrMaxTexture2DGatherWidth, 32768},
    {cudaDevAttrMaxTexture2DGatherHeight, 32768},
    {cudaDevAttrMaxTexture3DWidth, 16384},
    {cudaDevAttrMaxTexture3DHeight, 16384},
    {cudaDevAttrMaxTexture3DDepth, 16384},
    {cudaDevAttrMaxTexture3DWidthAlt, 8192},
    {cudaDevAttrMaxTexture3DHeightAlt, 8192},
    {cudaDevAttrMaxTexture3DDepthAlt, 32768},
    {cudaDevAttrMaxTextureCubemapWidth, 32768},
    {cudaDevAttrMaxTexture1DLayeredWidth, 32768},
    {cudaDevAttrMaxTexture1DLayeredLayers, 2048},
    {cudaDevAttrMaxTexture2DLayeredWidth, 32768},
    {cudaDevAttrMaxTexture2DLayeredHeight, 32768},
    {cudaDevAttrMaxTexture2DLayeredLayers, 2048},
    {cudaDevAttrMaxTextureCubemapLayeredWidth, 32768},
    {cudaDevAttrMaxTextureCubemapLayeredLayers, 2046},
    {cudaDevAttrMaxSurface1DWidth, 32768},
    {cudaDevAttrMaxSurface2DWidth, 131072},
    {cudaDevAttrMaxSurface2DHeight, 65536},
    {cudaDevAttrMaxSurface3DWidth, 16384},
    {cudaDevAttrMaxSurface3DHeight, 16384},
    {cudaDevAttrMaxSurface3DDepth, 16384},
    {cudaDevAttrMaxSurface1DLayeredWidth, 32768},
    {cudaDevAttrMaxSurface1DLayeredLayers, 2048},
    {cudaDevAttrMaxSurface2DLayeredWidth, 32768},
    {cudaDevAttrMaxSurface2DLayeredHeight, 32768},
    {cudaDevAttrMaxSurface2DLayeredLayers, 2048},
    {cudaDevAttrMaxSurfaceCubemapWidth, 32768},
    {cudaDevAttrMaxSurfaceCubemapLayeredWidth, 32768},
    {cudaDevAttrMaxSurfaceCubemapLayeredLayers, 2046},
    {cudaDevAttrSurfaceAlignment, kTextureAlignment, Field::Size},
    {cudaDevAttrConcurrentKernels, 1},
    {cudaDevAttrEccEnabled, 0},
    {cudaDevAttrPciBusId, 0},
    {cudaDevAttrPciDeviceId, 0},
    {cudaDevAttrPciDomainId, 0},
    {cudaDevAttrTccDriver, 0},
    {cudaDevAttrAsyncEngineCount, 2},
    {cudaDevAttrUnifiedAddressing, 1},
    {cudaDevAttrMemoryClockRate, 1000000, Field::UntilCuda12},
    {cudaDevAttrGlobalMemoryBusWidth, 128},
    {cudaDevAttrL2CacheSize, 4194304},
    {cudaDevAttrMaxPersistingL2CacheSize, 3145728},
    {cudaDevAttrMaxThreadsPerMultiProcessor, kThreadsPerMultiprocessor},
    {cudaDevAttrStreamPrioritiesSupported, 1},
    {cudaDevAttrGlobalL1CacheSupported, 1},
    {cudaDevAttrLocalL1CacheSupported, 1},
    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, kSharedBytesPerMultiprocessor, Field::Size},
    {cudaDevAttrMaxRegistersPerMultiprocessor, 65536},
    {cudaDevAttrManagedMemory, 1},
    {cudaDevAttrIsMultiGpuBoard, 0},
    {cudaDevAttrMultiGpuBoardGroupID, 0},
    {cudaDevAttrHostNativeAtomicSupported, 0},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2, Field::UntilCuda12},
    {cudaDevAttrPageableMemoryAccess, 0},
    {cudaDevAttrConcurrentManagedAccess, 1},
    {cudaDevAttrComputePreemptionSupported, 1},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
    {cudaDevAttrCooperativeLaunch, 1},
    {kCooperativeMultiDeviceLaunch, 0, Field::UntilCuda12},
    {cudaDevAttrMaxSharedMemoryPerBlockOptin, kOptInSharedBytesPerBlock, Field::Size},
    {cudaDevAttrPageableMemoryAccessUsesHostPageTables, 0},
    {cudaDevAttrDirectManagedMemAccessFromHost, 0},
    {cudaDevAttrMaxBlocksPerMultiprocessor, kBlocksPerMultiprocessor},
    {cudaDevAttrMaxAccessPolicyWindowSize, 134217728},
    {cudaDevAttrReservedSharedMemoryPerBlock, kReservedSharedBytesPerBlock, Field::Size},
    {cudaDevAttrHostRegisterSupported, 1},
    {cudaDevAttrSparseCudaArraySupported, 0},
    {cudaDevAttrHostRegisterReadOnlySupported, 1},
    {cudaDevAttrTimelineSemaphoreInteropSupported, 0},
    {cudaDevAttrMemoryPoolsSupported, 1},
};

constexpr std::size_t kCuda12Size = 1032;
constexpr std::size_t kCuda13Size = 1008;

std::uint64_t roundUp(std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step * step; }

}  // namespace

std::optional<int> attribute(int id) {
  if (id <= 0 || id >= cudaDevAttrMax) return std::nullopt;
  const auto* found = std::ranges::find(kProperties, id, &Property::attribute);
  return found == std::end(kProperties) ? 0 : found->value;
}

trace::Bytes properties(PropertiesLayout layout, std::uint64_t capacity) {
  trace::Bytes bytes(layout == PropertiesLayout::Cuda12 ? kCuda12Size : kCuda13Size);
  std::ranges::copy(kName, bytes.begin());
  std::size_t offset = offsetof(cudaDeviceProp, totalGlobalMem);
  const auto append = [&](auto value) {
    offset = roundUp(offset, sizeof value);
    std::memcpy(&bytes[offset], &value, sizeof value);
    offset += sizeof value;
  };
  append(capacity);
  for (const Property& property : kProperties) {
    if (property.field == Field::Size) {
      append(static_cast<std::size_t>(property.value));
    } else if (property.field == Field::Int || layout == PropertiesLayout::Cuda12) {
      append(property.value);
    }
  }
  return bytes;
}

int residentBlocks(std::uint64_t threads, std::uint64_t sharedBytes) {
  constexpr std::uint64_t kSharedGranule = 128;
  if (threads == 0 || threads > kThreadsPerBlock || sharedBytes > kOptInSharedBytesPerBlock) return 0;
  const std::uint64_t byThreads = kThreadsPerMultiprocessor / roundUp(threads, kWarpSize);
  const std::uint64_t byShared =
      kSharedBytesPerMultiprocessor / roundUp(sharedBytes + kReservedSharedBytesPerBlock, kSharedGranule);
  return static_cast<int>(std::min<std::uint64_t>({kBlocksPerMultiprocessor, byThreads, byShared}));
}

}  // namespace memlane::emulator::model
