// SPDX-License-Identifier: MIT
#include <cupti.h>

#include "core/record/cupti/arrays.h"

namespace memlane::record::cupti {
namespace {

using enum trace::MemoryKind;
using enum trace::Order::Kind;

trace::Direction directionOf(const cudaMemcpyKind& kind) {
  return static_cast<trace::Direction>(std::min(std::bit_cast<unsigned>(kind), unsigned{cudaMemcpyDefault} + 1));
}

template <class P>
Request copy(const P& p) {
  return {trace::Copy{bytesAt(p.dst, p.count), bytesAt(p.src, p.count), directionOf(p.kind)}};
}

template <class P>
Request peerCopy(const P& p) {
  return {trace::Copy{bytesAt(p.dst, p.count), bytesAt(p.src, p.count), trace::Direction::DeviceToDevice}};
}

template <class P>
Request copy2D(const P& p) {
  return {trace::Copy{rowsAt(p.dst, p.dpitch, p.width, p.height), rowsAt(p.src, p.spitch, p.width, p.height),
                      directionOf(p.kind), 2}};
}

Region boxIn(const cudaPitchedPtr& memory, cudaPos position, cudaExtent size) {
  Region box{addressOf(memory.ptr), size.width, size.height, size.depth, memory.pitch, memory.pitch * memory.ysize};
  box.address = box.addressOf({position.x, position.y, position.z});
  return box;
}

/// Where an array takes part, the width and the position in it count its texels.
template <class P>
Request copy3D(const P* p, trace::Direction direction) {
  const void* array = p->dstArray != nullptr ? p->dstArray : p->srcArray;
  const std::uint64_t unit = array != nullptr ? Arrays::get().texelOf(array) : 1;
  const cudaExtent size{p->extent.width * unit, p->extent.height, p->extent.depth};
  const auto side = [&](const void* handle, const cudaPitchedPtr& memory, cudaPos at) {
    if (handle == nullptr) return std::optional(boxIn(memory, at, size));
    return Arrays::get().boxIn(handle, {at.x * unit, at.y, at.z}, {size.width, size.height, size.depth});
  };
  return boxCopy(side(p->dstArray, p->dstPtr, p->dstPos), side(p->srcArray, p->srcPtr, p->srcPos), direction, 3);
}

template <class P>
Request copy3D(const P* p) {
  if (p == nullptr) return only(Role::IfItFails);
  if constexpr (requires { p->kind; }) return copy3D(p, directionOf(p->kind));
  return copy3D(p, trace::Direction::Inferred);
}

template <class P>
std::optional<Region> rowsIn(const void* array, const P& p, std::uint64_t x, std::uint64_t y) {
  return Arrays::get().boxIn(array, {x, y}, {p.width, p.height, 1});
}

template <class P>
Request copyToArray(const P& p) {
  return boxCopy(rowsIn(p.dst, p, p.wOffset, p.hOffset), rowsAt(p.src, p.spitch, p.width, p.height),
                 directionOf(p.kind), 2);
}

template <class P>
Request copyFromArray(const P& p) {
  return boxCopy(rowsAt(p.dst, p.dpitch, p.width, p.height), rowsIn(p.src, p, p.wOffset, p.hOffset),
                 directionOf(p.kind), 2);
}

template <class P>
std::optional<Region> bytesIn(const void* array, const P& p) {
  const auto box = Arrays::get().boxIn(array, {p.wOffset, p.hOffset}, {});
  return box ? std::optional(Region{box->address, p.count}) : std::nullopt;
}

Request arrayAllocation(const void* holder, const cudaChannelFormatDesc* format, Triple texels) {
  const bool isPlain = format != nullptr && format->f <= cudaChannelFormatKindFloat;
  return Arrays::get().allocation(holder, isPlain ? (format->x + format->y + format->z + format->w) / 8 : 0, texels);
}

template <class P>
Request copyToSymbol(const P& p) {
  return {.action = trace::Copy{bytesAt(p.symbol, p.count), bytesAt(p.src, p.count), directionOf(p.kind), 1, false,
                                true, false, p.offset},
          .symbol = addressOf(p.symbol)};
}

template <class P>
Request copyFromSymbol(const P& p) {
  return {.action = trace::Copy{bytesAt(p.dst, p.count), bytesAt(p.symbol, p.count), directionOf(p.kind), 1, false,
                                false, true, p.offset},
          .symbol = addressOf(p.symbol)};
}

template <class P>
Request fill(const P& p) {
  if constexpr (requires { p.extent; }) {
    return {trace::Fill{boxIn(p.pitchedDevPtr, {}, p.extent), p.value, 3}};
  } else if constexpr (requires { p.pitch; }) {
    return {trace::Fill{rowsAt(p.devPtr, p.pitch, p.width, p.height), p.value, 2}};
  } else {
    return {trace::Fill{bytesAt(p.devPtr, p.count), p.value}};
  }
}

trace::Dim3 sizeOf(dim3 size) { return {size.x, size.y, size.z}; }

template <class P>
Request plainLaunch(const P& p) {
  return launch({p.func, p.args}, sizeOf(p.gridDim), sizeOf(p.blockDim), p.sharedMem);
}

Request configuredLaunch(const cudaLaunchKernelExC_v11060_params& p) {
  if (p.config == nullptr) return only(Role::IfItFails);
  const cudaLaunchConfig_t& config = *p.config;
  return onStreamOf(config,
                    launch({p.func, p.args}, sizeOf(config.gridDim), sizeOf(config.blockDim), config.dynamicSmemBytes));
}

Request pitchedVolume(const cudaMalloc3D_v3020_params& p) {
  const Address pitch = addressOf(p.pitchedDevPtr) + offsetof(cudaPitchedPtr, pitch);
  return pitchedAllocation(p.pitchedDevPtr, pointerTo(pitch), p.extent.width, p.extent.height, p.extent.depth);
}

#define CALL(function, version, ...) MEMLANE_TRANSLATE(#function, function##_##version##_params, __VA_ARGS__)

constexpr Translation kTranslations[] = {
    CALL(cudaMalloc, v3020, allocation(Device, p.devPtr, p.size)),
    CALL(cudaMallocAsync, v11020, allocation(Device, p.devPtr, p.size)),
    CALL(cudaMallocFromPoolAsync, v11020, allocation(Device, p.ptr, p.size)),
    CALL(cudaMallocManaged, v6000, allocation(Managed, p.devPtr, p.size)),
    CALL(cudaMallocHost, v3020, allocation(Pinned, p.ptr, p.size)),
    CALL(cudaHostAlloc, v3020, allocation(Pinned, p.pHost, p.size)),
    CALL(cudaMallocPitch, v3020, pitchedAllocation(p.devPtr, p.pitch, p.width, p.height)),
    CALL(cudaMalloc3D, v3020, pitchedVolume(p)),
    CALL(cudaHostRegister, v4000, registration(p.ptr, p.size)),
    CALL(cudaMallocArray, v3020, arrayAllocation(p.array, p.desc, {p.width, p.height})),
    CALL(cudaMalloc3DArray, v3020, arrayAllocation(p.array, p.desc, {p.extent.width, p.extent.height, p.extent.depth})),
    CALL(cudaFreeArray, v3020, Arrays::get().release(p.array)),
    CALL(cudaFree, v3020, release(Device, p.devPtr)),
    CALL(cudaFreeAsync, v11020, release(Device, p.devPtr)),
    CALL(cudaFreeHost, v3020, release(Pinned, p.ptr)),
    CALL(cudaHostUnregister, v4000, release(Registered, p.ptr)),
    CALL(cudaIpcGetMemHandle, v4010, Request{.role = Role::SharesBlock, .registered = addressOf(p.devPtr)}),
    CALL(cudaGetSymbolAddress, v3020, symbolSearch(p.devPtr, p.symbol)),

    CALL(cudaMemcpy, v3020, copy(p)),
    CALL(cudaMemcpyAsync, v3020, copy(p)),
    CALL(cudaMemcpyPeer, v4000, peerCopy(p)),
    CALL(cudaMemcpyPeerAsync, v4000, peerCopy(p)),
    CALL(cudaMemcpy2D, v3020, copy2D(p)),
    CALL(cudaMemcpy2DAsync, v3020, copy2D(p)),
    CALL(cudaMemcpy3D, v3020, copy3D(p.p)),
    CALL(cudaMemcpy3DAsync, v3020, copy3D(p.p)),
    CALL(cudaMemcpy3DPeer, v4000, copy3D(p.p)),
    CALL(cudaMemcpy3DPeerAsync, v4000, copy3D(p.p)),
    CALL(cudaMemcpy2DToArray, v3020, copyToArray(p)),
    CALL(cudaMemcpy2DToArrayAsync, v3020, copyToArray(p)),
    CALL(cudaMemcpy2DFromArray, v3020, copyFromArray(p)),
    CALL(cudaMemcpy2DFromArrayAsync, v3020, copyFromArray(p)),
    CALL(cudaMemcpy2DArrayToArray, v3020,
         boxCopy(rowsIn(p.dst, p, p.wOffsetDst, p.hOffsetDst), rowsIn(p.src, p, p.wOffsetSrc, p.hOffsetSrc),
                 directionOf(p.kind), 2)),
    CALL(cudaMemcpyToArray, v3020, boxCopy(bytesIn(p.dst, p), bytesAt(p.src, p.count), directionOf(p.kind), 1)),
    CALL(cudaMemcpyFromArray, v3020, boxCopy(bytesAt(p.dst, p.count), bytesIn(p.src, p), directionOf(p.kind), 1)),
    CALL(cudaMemcpyToSymbol, v3020, copyToSymbol(p)),
    CALL(cudaMemcpyToSymbolAsync, v3020, copyToSymbol(p)),
    CALL(cudaMemcpyFromSymbol, v3020, copyFromSymbol(p)),
    CALL(cudaMemcpyFromSymbolAsync, v3020, copyFromSymbol(p)),
    CALL(cudaMemset, v3020, fill(p)),
    CALL(cudaMemsetAsync, v3020, fill(p)),
    CALL(cudaMemset2D, v3020, fill(p)),
    CALL(cudaMemset2DAsync, v3020, fill(p)),
    CALL(cudaMemset3D, v3020, fill(p)),
    CALL(cudaMemset3DAsync, v3020, fill(p)),
    // Another process may write a block that is exported.
    {"cudaIpcGetMemHandle", unseenWork},
    {"cudaMemPoolExportPointer", unseenWork},

    CALL(cudaLaunchKernel, v7000, plainLaunch(p)),
    MEMLANE_TRANSLATE("__cudaLaunchKernel", cudaLaunchKernel_v7000_params, plainLaunch(p)),  // <<<>>> since CUDA 13
    CALL(cudaLaunchCooperativeKernel, v9000, plainLaunch(p)),
    CALL(cudaLaunchKernelExC, v11060, configuredLaunch(p)),
    CALL(cudaGraphLaunch, v10000, aboutGraph<Role::LaunchesGraph>(&p)),
    CALL(cudaStreamBeginCapture, v10000, only(Role::BeginsCapture)),
    {"cudaStreamBeginCaptureToGraph", [](const void*) { return only(Role::BeginsCapture); }},
    CALL(cudaStreamEndCapture, v10000, only(Role::EndsCapture)),

    {"cudaDeviceSynchronize", [](const void*) { return order(WaitForDevice); }},
    {"cudaThreadSynchronize", [](const void*) { return order(WaitForDevice); }},
    {"cudaDeviceReset", [](const void*) { return order(Reset); }},
    {"cudaThreadExit", [](const void*) { return order(Reset); }},
    CALL(cudaStreamCreate, v3020, streamCreation(p.pStream, 0)),
    CALL(cudaStreamCreateWithFlags, v5000, streamCreation(p.pStream, p.flags)),
    CALL(cudaStreamCreateWithPriority, v5050, streamCreation(p.pStream, p.flags)),
    CALL(cudaStreamSynchronize, v3020, order(WaitForStream)),
    CALL(cudaStreamQuery, v3020, order(WaitForStream, nullptr, Role::Query)),
    CALL(cudaStreamWaitEvent, v3020, order(StreamWaitsForEvent, p.event)),
    CALL(cudaStreamAddCallback, v5000, order(HostFunction)),
    CALL(cudaLaunchHostFunc, v10000, order(HostFunction)),
    CALL(cudaStreamDestroy, v5050, only(Role::DestroysStream)),
    CALL(cudaEventRecord, v3020, order(RecordEvent, p.event)),
    CALL(cudaEventRecordWithFlags, v11010, order(RecordEvent, p.event)),
    CALL(cudaEventSynchronize, v3020, order(WaitForEvent, p.event)),
    CALL(cudaEventQuery, v3020, order(WaitForEvent, p.event, Role::Query)),

    {"cudaGetLastError", [](const void*) { return Request{trace::ErrorCheck{}}; }},
    {"cudaPeekAtLastError", [](const void*) { return Request{trace::ErrorCheck{}}; }},
};

}  // namespace

std::span<const Translation> runtimeTranslations() { return kTranslations; }

}  // namespace memlane::record::cupti
