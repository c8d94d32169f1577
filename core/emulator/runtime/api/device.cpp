// SPDX-License-Identifier: MIT
// The one device, its settings, and errors.
#include <cstdio>

#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/device_model.h"
#include "core/emulator/runtime/errors.h"

using namespace memlane;
using namespace memlane::emulator;

namespace {

cudaError_t describeDevice(void* properties, int device, model::PropertiesLayout layout) {
  Call call("cudaGetDeviceProperties");
  if (properties == nullptr) return call.conclude(cudaErrorInvalidValue);
  if (device != 0) return call.conclude(cudaErrorInvalidDevice, {static_cast<std::uint64_t>(device)});
  std::ranges::copy(model::properties(layout, context().memory.capacity()), static_cast<std::uint8_t*>(properties));
  return cudaSuccess;
}

std::size_t& limitValue(cudaLimit limit) {
  ProcessorOptions& options = context().processor.options();
  switch (limit) {
    case cudaLimitStackSize: return options.stackBytes;
    case cudaLimitPrintfFifoSize: return options.printfBytes;
    case cudaLimitMallocHeapSize: return options.heapBytes;
    default: return context().settings.limits[limit];
  }
}

cudaError_t checkLastError(std::string_view name) {
  return Call(name).performAlways(trace::ErrorCheck{}, [] { return lastError(); });
}

}  // namespace

extern "C" {

cudaError_t cudaPeekAtLastError() { return checkLastError(__func__); }

cudaError_t cudaGetLastError() {
  const cudaError_t error = checkLastError(__func__);
  lastError() = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }

cudaError_t cudaGetDeviceCount(int* count) { return Call(__func__).conclude(answer(count, 1)); }
cudaError_t cudaGetDevice(int* device) { return Call(__func__).conclude(answer(device, 0)); }

cudaError_t cudaSetDevice(int device) {
  return Call(__func__).conclude(checkDevice(device), {static_cast<std::uint64_t>(device)});
}

cudaError_t cudaInitDevice(int device, unsigned /*deviceFlags*/, unsigned /*flags*/) {
  return Call(__func__).conclude(checkDevice(device));
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return Call(__func__).conclude(answer(device, 0));
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return describeDevice(properties, device, model::PropertiesLayout::Cuda13);
}

cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return describeDevice(properties, device, model::PropertiesLayout::Cuda12);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  Call call(__func__);
  if (device != 0) return call.conclude(cudaErrorInvalidDevice, {static_cast<std::uint64_t>(device)});
  const std::optional<int> found = model::attribute(attribute);
  return call.conclude(found ? answer(value, *found) : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int size, int device) {
  Call call(__func__);
  if (text == nullptr || size <= 0) return call.conclude(cudaErrorInvalidValue);
  std::snprintf(text, size, "0000:00:00.0");
  return call.conclude(checkDevice(device));
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return Call(__func__).conclude(device == 0 && peer == 0 ? answer(can, 0) : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return Call(__func__).conclude(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  answer(least, 0);
  answer(greatest, model::kHighestPriority);
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  Call call(__func__);
  call.waitForDevice();
  return call.performAlways(trace::Order{trace::Order::Kind::Reset}, [] {
    context().reset();
    return cudaSuccess;
  });
}

/// Its name before CUDA 4, which CUDA 12 still has.
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return Call(__func__).query([=] {
    if (limit == cudaLimitStackSize && value > model::kLocalBytesPerThread) return cudaErrorInvalidValue;
    return answer(&limitValue(limit), value);
  });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return Call(__func__).query([=] { return answer(value, limitValue(limit)); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return Call(__func__).conclude(answer(&context().settings.flags, flags));
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return Call(__func__).conclude(answer(flags, context().settings.flags | cudaDeviceMapHost));
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return Call(__func__).conclude(answer(&context().settings.cacheConfig, config));
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return Call(__func__).conclude(answer(config, context().settings.cacheConfig));
}

/// Banks are four bytes wide on every current GPU, whatever is asked for.
cudaError_t cudaDeviceSetSharedMemConfig(int /*config*/) { return cudaSuccess; }
cudaError_t cudaDeviceGetSharedMemConfig(int* config) { return Call(__func__).conclude(answer(config, 1)); }

cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return Call(__func__).conclude(answer(version, context().code.cudaVersion()));
}
[[gnu::alias("cudaRuntimeGetVersion")]] decltype(cudaRuntimeGetVersion) cudaDriverGetVersion;
}
