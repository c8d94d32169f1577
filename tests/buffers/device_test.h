#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

namespace memlane::buffers {

/// For tests that are linked twice: against the emulated device, and against NVIDIA's runtime.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) GTEST_SKIP() << "there is no GPU";
  }
};

}  // namespace memlane::buffers
