#include "core/emulator/runtime/device_model.h"

#include <driver_types.h>
#include <gtest/gtest.h>

#include <cstring>

namespace memlane::emulator::model {
namespace {

TEST(DeviceModel, PropertiesHaveTheLayoutOfTheToolkitsHeader) {
  const auto bytes = properties(MEMLANE_CUDA_MAJOR < 13 ? PropertiesLayout::Cuda12 : PropertiesLayout::Cuda13, 1234);
  cudaDeviceProp device{};
  ASSERT_EQ(bytes.size(), sizeof device);
  std::memcpy(&device, bytes.data(), sizeof device);

  EXPECT_EQ(device.name, kName);
  EXPECT_EQ(device.totalGlobalMem, 1234U);
  EXPECT_EQ(device.maxGridSize[2], 65535);
  EXPECT_EQ(device.totalConstMem, 65536U);
  EXPECT_EQ(device.major, 8);
  EXPECT_EQ(device.multiProcessorCount, attribute(cudaDevAttrMultiProcessorCount));
  EXPECT_EQ(device.maxTexture3D[2], attribute(cudaDevAttrMaxTexture3DDepth));
  EXPECT_EQ(device.surfaceAlignment, 512U);
  EXPECT_EQ(device.memoryBusWidth, attribute(cudaDevAttrGlobalMemoryBusWidth));
  EXPECT_EQ(device.maxThreadsPerMultiProcessor, 2048);
  EXPECT_EQ(device.sharedMemPerBlockOptin, 163U * 1024);
  EXPECT_EQ(device.reservedSharedMemPerBlock, 1024U);
  EXPECT_EQ(device.memoryPoolsSupported, 1);
  EXPECT_EQ(device.clusterLaunch, 0);
}

TEST(DeviceModel, AttributesThatItLacksAreZeroAndUnknownOnesAreRefused) {
  EXPECT_EQ(attribute(cudaDevAttrClusterLaunch), 0);
  EXPECT_EQ(attribute(0), std::nullopt);
  EXPECT_EQ(attribute(100000), std::nullopt);
}

TEST(DeviceModel, ResidentBlocksAreBoundByThreadsAndBySharedMemory) {
  EXPECT_EQ(residentBlocks(32, 0), 32);
  EXPECT_EQ(residentBlocks(257, 0), 7);
  EXPECT_EQ(residentBlocks(32, 48 * 1024), 3);
  EXPECT_EQ(residentBlocks(32, 163 * 1024), 1);
  EXPECT_EQ(residentBlocks(32, (163 * 1024) + 1), 0);
}

}  // namespace
}  // namespace memlane::emulator::model
