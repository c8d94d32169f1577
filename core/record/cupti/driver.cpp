// SPDX-License-Identifier: MIT
#include "core/record/cupti/driver.h"

#include <dlfcn.h>

#include <type_traits>

namespace memlane::record::cupti {

bool Driver::load() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  const auto find = [library](auto& function, const char* name) {
    function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, name));
    return function != nullptr;
  };
  return library != nullptr && find(version, "cuDriverGetVersion") && find(errorName, "cuGetErrorName") &&
         find(currentContext, "cuCtxGetCurrent") && find(currentDevice, "cuCtxGetDevice") &&
         find(deviceName, "cuDeviceGetName") && find(deviceMemory, "cuDeviceTotalMem_v2") &&
         find(blockAt, "cuMemGetAddressRange_v2") && find(createStream, "cuStreamCreate") &&
         find(queryStream, "cuStreamQuery") && find(waitForStream, "cuStreamSynchronize") &&
         find(isCapturing, "cuStreamIsCapturing") && find(allocatePinned, "cuMemHostAlloc") &&
         find(download, "cuMemcpyDtoHAsync_v2") && find(graphNodes, "cuGraphGetNodes") &&
         find(graphEdges, "cuGraphGetEdges_v2") && find(nodeType, "cuGraphNodeGetType") &&
         find(kernelNode, "cuGraphKernelNodeGetParams_v2") && find(copyNode, "cuGraphMemcpyNodeGetParams") &&
         find(fillNode, "cuGraphMemsetNodeGetParams") && find(allocationNode, "cuGraphMemAllocNodeGetParams") &&
         find(releaseNode, "cuGraphMemFreeNodeGetParams") && find(recordNode, "cuGraphEventRecordNodeGetEvent") &&
         find(waitNode, "cuGraphEventWaitNodeGetEvent") && find(childGraph, "cuGraphChildGraphNodeGetGraph") &&
         find(functionName, "cuFuncGetName") && find(kernelName, "cuKernelGetName") &&
         find(functionParameter, "cuFuncGetParamInfo") && find(kernelParameter, "cuKernelGetParamInfo");
}

}  // namespace memlane::record::cupti
