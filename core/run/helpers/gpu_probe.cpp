// SPDX-License-Identifier: MIT
// Prints the driver's CUDA version, the first GPU's architecture and its name, or fails with the reason.
// It is a program of its own so that NVIDIA's driver is never loaded into memlane or its window.
#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>

namespace {

template <class Function>
Function* lookUp(void* driver, const char* name) {
  return reinterpret_cast<Function*>(::dlsym(driver, name));
}

}  // namespace

int main() {
  void* driver = ::dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr) {
    std::printf("no NVIDIA driver is installed");
    return 1;
  }
  CUdevice device = 0;
  CUresult status = lookUp<decltype(cuInit)>(driver, "cuInit")(0);
  if (status == CUDA_SUCCESS) status = lookUp<decltype(cuDeviceGet)>(driver, "cuDeviceGet")(&device, 0);
  if (status != CUDA_SUCCESS) {
    const char* reason = nullptr;
    lookUp<decltype(cuGetErrorString)>(driver, "cuGetErrorString")(status, &reason);
    std::printf("the NVIDIA driver says: %s", reason != nullptr ? reason : "it cannot start");
    return 1;
  }
  int version = 0;
  int major = 0;
  int minor = 0;
  std::array<char, 256> name{};
  auto* const getAttribute = lookUp<decltype(cuDeviceGetAttribute)>(driver, "cuDeviceGetAttribute");
  getAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  getAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  lookUp<decltype(cuDriverGetVersion)>(driver, "cuDriverGetVersion")(&version);
  lookUp<decltype(cuDeviceGetName)>(driver, "cuDeviceGetName")(name.data(), name.size() - 1, device);
  std::printf("%d %d%d %s", version / 1000, major, minor, name.data());
}
