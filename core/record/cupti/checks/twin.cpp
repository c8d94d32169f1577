// SPDX-License-Identifier: MIT
#include "core/record/cupti/checks/twin.h"

#include <bit>

#include "core/record/cupti/driver.h"
#include "core/trace/codec.h"
#include "core/trace/dimensions.h"

namespace memlane::record::cupti {
namespace {

std::uint64_t attributeOf(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  api.cuFuncGetAttribute(&value, which, function);
  return value;
}

std::shared_ptr<const gpu_checks::Description> readDescription(CUmodule module, std::string symbol,
                                                               ContextGpu& gpu) try {
  CUdeviceptr address = 0;
  std::size_t size = 0;
  if (api.cuModuleGetGlobal_v2(&address, &size, module, symbol.append(gpu_checks::kDescriptionSuffix).c_str()) !=
      CUDA_SUCCESS)
    return nullptr;
  trace::Bytes bytes(size);
  if (!gpu.download(address, std::as_writable_bytes(std::span(bytes)))) return nullptr;
  return std::make_shared<gpu_checks::Description>(trace::Decoder(bytes).next<gpu_checks::Description>());
} catch (const trace::FormatError&) {
  return nullptr;  // a stray store of the program's has hit it
}

}  // namespace

Twin::Twin(const void* kernel, const std::string& symbol, ContextGpu& gpu) {
  void* handle = const_cast<void*>(kernel);
  const char* name = nullptr;
  original_ = static_cast<CUfunction>(handle);
  if (driver.functionName(&name, kernel) != CUDA_SUCCESS &&
      api.cuKernelGetFunction(&original_, static_cast<CUkernel>(handle)) != CUDA_SUCCESS)
    return;
  CUmodule module = nullptr;
  if (api.cuFuncGetModule(&module, original_) == CUDA_SUCCESS) description_ = readDescription(module, symbol, gpu);
  CUfunction marking = nullptr;
  if (description_ == nullptr || !description_->refusal.empty() ||
      attributeOf(original_, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH) != 0 ||
      api.cuModuleGetFunction(&marking, module, gpu_checks::kMarkingKernel) != CUDA_SUCCESS ||
      api.cuModuleGetFunction(&twin_, module, (symbol + std::string(gpu_checks::kTwinSuffix)).c_str()) !=
          CUDA_SUCCESS) {
    twin_ = nullptr;
    return;
  }
  gpu.setMarkingKernel(marking);
  mostThreads_ = attributeOf(original_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  mostTwinThreads_ = attributeOf(twin_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  multiprocessors_ = gpu.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  api.cuFuncSetAttribute(twin_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                         gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) -
                             attributeOf(twin_, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
  mostTwinShared_ = attributeOf(twin_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
}

bool Twin::isValid(const trace::Launch& launch, bool cooperative) const {
  return volume(launch.grid) != 0 && volume(launch.block) != 0 && volume(launch.block) <= mostThreads_ &&
         (launch.sharedBytes == 0 ||
          launch.sharedBytes <= attributeOf(original_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) &&
         (!cooperative || runsAtOnce(original_, launch, launch.sharedBytes));
}

std::optional<gpu_checks::SharedPlan> Twin::plan(const trace::Launch& launch, bool cooperative) const {
  if (volume(launch.block) > mostTwinThreads_) return std::nullopt;
  // Blocks that wait for each other would wait for ever if fewer of them ran at a time.
  const bool mustRunAtOnce =
      cooperative || (description_->mayWaitForOtherBlocks && volume(launch.grid) > multiprocessors_ &&
                      runsAtOnce(original_, launch, launch.sharedBytes));
  for (const bool withCells : {true, false}) {
    const auto shared = gpu_checks::SharedPlan::of(*description_, launch.sharedBytes, withCells);
    if (shared.bytes <= mostTwinShared_ && (!mustRunAtOnce || runsAtOnce(twin_, launch, shared.bytes))) return shared;
  }
  return std::nullopt;
}

bool Twin::deservesRanges(const trace::Launch& launch) {
  constexpr std::uint64_t kMostThreads = 1U << 19U;
  return volume(launch.grid) <= kMostThreads / volume(launch.block) || std::has_single_bit(++largeLaunches_);
}

bool Twin::runsAtOnce(CUfunction function, const trace::Launch& launch, std::uint64_t sharedBytes) const {
  int blocks = 0;
  api.cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, volume(launch.block), sharedBytes);
  return volume(launch.grid) <= blocks * multiprocessors_;
}

}  // namespace memlane::record::cupti
