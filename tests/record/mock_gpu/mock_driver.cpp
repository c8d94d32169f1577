#include "tests/record/mock_gpu/mock_driver.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <set>

namespace mock {
namespace {

constexpr std::array kFunctions{
    "",
    "cudaMallocPitch_v3020",
    "cudaMemcpy2DAsync_ptsz_v7000",
    "cudaMemcpy_v3020",
    "cudaLaunchKernel_v7000",
    "cudaStreamQuery_v3020",
    "cudaDeviceSynchronize_v3020",
    "cudaSetDevice_v3020",
    "cudaStreamBeginCapture_v10000",
    "cudaStreamEndCapture_v10000",
    "cudaGraphLaunch_v10000",
    "cudaGraphInstantiate_v12000",
    "cudaGraphExecKernelNodeSetParams_v10010",
    "cudaMallocArray_v3020",
    "cudaMemcpy2DToArray_v3020",
    "cudaFreeArray_v3020",
    "cudaDeviceReset_v3020",
    "cuMemAlloc_v2",
    "cuLaunchKernel",
};

CUpti_CallbackDomain domainOf(std::string_view function) {
  return function.starts_with("cuda") ? CUPTI_CB_DOMAIN_RUNTIME_API : CUPTI_CB_DOMAIN_DRIVER_API;
}

CUpti_CallbackFunc subscriber = nullptr;
std::set<CUpti_CallbackId> enabled;

CUresult disturb(bool disturbs) {
  driver.disturbances += disturbs ? 1 : 0;
  return CUDA_SUCCESS;
}

}  // namespace

Driver driver;

void call(std::string_view function, const void* parameters, const std::function<void()>& work, int status) {
  const auto id = static_cast<CUpti_CallbackId>(std::ranges::find(kFunctions, function) - kFunctions.begin());
  CUpti_CallbackData data{.functionParams = parameters, .functionReturnValue = &status, .context = driver.context};
  const auto report = [&](CUpti_ApiCallbackSite site) {
    data.callbackSite = site;
    if (enabled.contains(id)) subscriber(nullptr, domainOf(function), id, &data);
  };
  report(CUPTI_API_ENTER);
  if (work) work();
  report(CUPTI_API_EXIT);
}

}  // namespace mock

using namespace mock;

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback, void* /*user*/) {
  subscriber = callback;
  return driver.cuptiIsTaken ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, std::uint32_t id, const char** name) {
  if (id >= kFunctions.size() || domainOf(kFunctions[id]) != domain) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = kFunctions[id];
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(std::uint32_t /*on*/, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain /*domain*/, CUpti_CallbackId id) {
  enabled.insert(id);
  return CUPTI_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) { return answer(version, driver.version); }
CUresult cuGetErrorName(CUresult /*error*/, const char** name) { return answer(name, "CUDA_ERROR_MOCK"); }
CUresult cuCtxGetCurrent(CUcontext* context) { return answer(context, driver.context); }
CUresult cuCtxGetDevice(CUdevice* device) { return answer(device, 0); }
CUresult cuDeviceGetName(char* name, int /*size*/, CUdevice /*device*/) { return answer(name, 'M'); }
CUresult cuDeviceTotalMem(std::size_t* size, CUdevice /*device*/) { return answer(size, 4096); }
CUresult cuMemGetAddressRange(CUdeviceptr*, std::size_t*, CUdeviceptr) { return CUDA_ERROR_NOT_FOUND; }
CUresult cuStreamCreate(CUstream* /*stream*/, unsigned /*flags*/) { return disturb(driver.capturing); }
CUresult cuStreamSynchronize(CUstream /*stream*/) { return disturb(driver.capturing || driver.busy); }

CUresult cuStreamQuery(CUstream /*stream*/) {
  disturb(driver.capturing);
  return driver.busy ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream /*stream*/, CUstreamCaptureStatus* status) {
  return answer(status, driver.capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuMemHostAlloc(void** memory, std::size_t size, unsigned /*flags*/) {
  *memory = std::malloc(size);
  return disturb(driver.capturing);
}

CUresult cuMemcpyDtoHAsync(void* destination, CUdeviceptr source, std::size_t size, CUstream /*stream*/) {
  std::memcpy(destination, reinterpret_cast<const void*>(source), size);
  return disturb(driver.capturing || driver.busy);
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
  return answer(name, reinterpret_cast<Kernel*>(function)->name);
}

CUresult cuFuncGetParamInfo(CUfunction function, std::size_t index, std::size_t* offset, std::size_t* size) {
  const auto& sizes = reinterpret_cast<Kernel*>(function)->parameterSizes;
  *offset = index * sizeof(void*);
  return index < sizes.size() ? answer(size, sizes[index]) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuKernelGetName(const char** /*name*/, CUkernel /*kernel*/) { return CUDA_ERROR_INVALID_HANDLE; }
CUresult cuKernelGetParamInfo(CUkernel, std::size_t, std::size_t*, std::size_t*) { return CUDA_ERROR_INVALID_HANDLE; }
