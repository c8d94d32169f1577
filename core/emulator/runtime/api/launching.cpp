// SPDX-License-Identifier: MIT
// Launching kernels, and asking about them.
#include <ranges>

#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/device_model.h"
#include "core/emulator/runtime/launches.h"
#include "core/emulator/runtime/stopping.h"

using namespace memlane::emulator;

namespace {

struct Configuration {
  LaunchShape shape;
  cudaStream_t stream = nullptr;
};

/// A stack, since a launch's arguments may launch kernels themselves. It is a plain array so that it outlasts the
/// destructors of static objects, which may launch too.
struct Configurations {
  std::array<Configuration, 32> entries;
  std::size_t count = 0;
};
thread_local Configurations pushed;

cudaError_t withFunction(std::string_view name, const void* stub, const std::function<cudaError_t(Function&)>& use) {
  const auto body = [&] {
    Function* function = context().code.function(addressOf(stub));
    return function != nullptr ? use(*function) : cudaErrorInvalidDeviceFunction;
  };
  return Call(name).query(body, {addressOf(stub)});
}

int residentBlocks(const Function& function, int threads, std::size_t dynamicSharedBytes) {
  const auto count = static_cast<std::uint64_t>(threads);
  if (count > function.mostThreads() || dynamicSharedBytes > function.mostDynamicSharedBytes()) return 0;
  return model::residentBlocks(count, function.kernel->staticSharedBytes + dynamicSharedBytes);
}

cudaFuncAttributes attributesOf(const Function& function) {
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = function.kernel->staticSharedBytes;
  attributes.constSizeBytes = function.unit->constantBytes;
  attributes.localSizeBytes = function.kernel->localBytes;
  attributes.maxThreadsPerBlock = static_cast<int>(function.mostThreads());
  attributes.numRegs = model::kRegistersPerThread;
  attributes.ptxVersion = attributes.binaryVersion = (model::kMajor * 10) + model::kMinor;
  attributes.maxDynamicSharedSizeBytes = static_cast<int>(function.mostDynamicSharedBytes());
  attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return attributes;
}

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t sharedBytes, cudaStream_t stream) {
  if (pushed.count == pushed.entries.size()) {
    // Launches whose arguments threw an exception are never popped.
    std::ranges::rotate(pushed.entries, pushed.entries.begin() + 1);
    --pushed.count;
  }
  pushed.entries[pushed.count++] = {{grid, block, sharedBytes}, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* sharedBytes, cudaStream_t* stream) {
  if (pushed.count == 0) return Call(kLaunchName).conclude(cudaErrorMissingConfiguration);
  const Configuration& top = pushed.entries[--pushed.count];
  *grid = top.shape.grid;
  *block = top.shape.block;
  *sharedBytes = top.shape.sharedBytes;
  *stream = top.stream;
  return cudaSuccess;
}

/// A kernel's handle is the address of its stub.
cudaError_t cudaGetKernel(const void** kernel, const void* stub) { return answer(kernel, stub); }
[[gnu::alias("cudaGetKernel")]] decltype(cudaGetKernel) __cudaGetKernel, cudaGetFuncBySymbol;

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, std::size_t sharedBytes,
                             cudaStream_t stream) {
  return Call(kLaunchName).submit(launchWork(stub, {grid, block, sharedBytes}, arguments), stream);
}
[[gnu::alias("cudaLaunchKernel")]] decltype(cudaLaunchKernel) __cudaLaunchKernel;

cudaError_t cudaLaunchCooperativeKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                                        std::size_t sharedBytes, cudaStream_t stream) {
  return Call(kLaunchName).submit(launchWork(stub, {grid, block, sharedBytes, true}, arguments), stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* stub, void** arguments) {
  Call call(kLaunchName);
  if (config == nullptr) return call.conclude(cudaErrorInvalidValue);
  LaunchShape shape{config->gridDim, config->blockDim, config->dynamicSmemBytes};
  for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative) shape.cooperative = attribute.val.cooperative != 0;
    const auto& cluster = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeClusterDimension && cluster.x * cluster.y * cluster.z > 1) {
      stopForGpu("clusters of thread blocks");
    }
  }
  return call.submit(launchWork(stub, shape, arguments), config->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return withFunction(__func__, stub, [=](Function& function) { return answer(attributes, attributesOf(function)); });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return withFunction(__func__, stub, [=](Function& function) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    if (value < 0 || value + function.kernel->staticSharedBytes > model::kOptInSharedBytesPerBlock) {
      return cudaErrorInvalidValue;
    }
    function.dynamicSharedLimit = value;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* stub) {
  return withFunction(__func__, stub, [=](Function& function) { return answer(name, function.name.c_str()); });
}

cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache /*config*/) {
  return withFunction(__func__, stub, [](Function&) { return cudaSuccess; });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* stub, int /*config*/) {
  return withFunction(__func__, stub, [](Function&) { return cudaSuccess; });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                          std::size_t sharedBytes) {
  return withFunction(__func__, stub, [=](Function& function) {
    return threads > 0 ? answer(blocks, residentBlocks(function, threads, sharedBytes)) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub, int threads,
                                                                   std::size_t sharedBytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, stub, threads, sharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, const void* stub, int blocks, int threads) {
  return withFunction(__func__, stub, [=](Function& function) {
    if (blocks <= 0 || residentBlocks(function, threads, 0) < blocks) return cudaErrorInvalidValue;
    const auto sizes = std::views::iota(std::uint64_t{0}, function.mostDynamicSharedBytes() + 1);
    const auto fits = [&](std::uint64_t size) { return residentBlocks(function, threads, size) >= blocks; };
    return answer(bytes, std::ranges::partition_point(sizes, fits) - sizes.begin() - 1);
  });
}
}
