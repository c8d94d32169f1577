// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

#include <cstddef>

namespace memlane::record::cupti {

/// The driver's functions that the front end calls itself. They leave the runtime's last error as it is.
struct Driver {
  /// False if the driver is too old to have them all.
  bool load();

  CUresult (*version)(int*);
  CUresult (*errorName)(CUresult, const char**);
  CUresult (*currentContext)(CUcontext*);
  CUresult (*currentDevice)(CUdevice*);
  CUresult (*deviceName)(char*, int, CUdevice);
  CUresult (*deviceMemory)(std::size_t*, CUdevice);
  CUresult (*blockAt)(CUdeviceptr*, std::size_t*, CUdeviceptr);
  CUresult (*createStream)(CUstream*, unsigned);
  CUresult (*queryStream)(CUstream);
  CUresult (*waitForStream)(CUstream);
  CUresult (*isCapturing)(CUstream, CUstreamCaptureStatus*);
  CUresult (*allocatePinned)(void**, std::size_t, unsigned);
  CUresult (*download)(void*, CUdeviceptr, std::size_t, CUstream);
  CUresult (*graphNodes)(CUgraph, CUgraphNode*, std::size_t*);
  CUresult (*graphEdges)(CUgraph, CUgraphNode*, CUgraphNode*, CUgraphEdgeData*, std::size_t*);
  CUresult (*nodeType)(CUgraphNode, CUgraphNodeType*);
  CUresult (*kernelNode)(CUgraphNode, CUDA_KERNEL_NODE_PARAMS*);
  CUresult (*copyNode)(CUgraphNode, CUDA_MEMCPY3D*);
  CUresult (*fillNode)(CUgraphNode, CUDA_MEMSET_NODE_PARAMS*);
  CUresult (*allocationNode)(CUgraphNode, CUDA_MEM_ALLOC_NODE_PARAMS*);
  CUresult (*releaseNode)(CUgraphNode, CUdeviceptr*);
  CUresult (*recordNode)(CUgraphNode, CUevent*);
  CUresult (*waitNode)(CUgraphNode, CUevent*);
  CUresult (*childGraph)(CUgraphNode, CUgraph*);
  // Each pair takes a CUfunction and a CUkernel, either of which can be launched.
  CUresult (*functionName)(const char**, const void*);
  CUresult (*kernelName)(const char**, const void*);
  CUresult (*functionParameter)(const void*, std::size_t, std::size_t*, std::size_t*);
  CUresult (*kernelParameter)(const void*, std::size_t, std::size_t*, std::size_t*);
};

inline Driver driver{};

}  // namespace memlane::record::cupti
