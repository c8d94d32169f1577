// SPDX-License-Identifier: MIT
// For programs that use the driver's interface, as CuPy, Triton and NVIDIA's libraries do.
#include <cupti.h>

#include <array>
#include <ranges>

#include "core/record/cupti/arrays.h"

namespace memlane::record::cupti {
namespace {

using enum trace::Direction;
using enum trace::MemoryKind;
using enum trace::Order::Kind;

Request copy(AnyAddress destination, AnyAddress source, std::uint64_t size, trace::Direction direction) {
  return {trace::Copy{bytesAt(destination, size), bytesAt(source, size), direction}};
}

Region boxAt(Address start, std::uint64_t pitch, std::uint64_t height, Triple position, Triple size) {
  Region box{start, size[0], size[1], size[2], pitch, pitch * height};
  box.address = box.addressOf({position[0], position[1], position[2]});
  return box;
}

Request copy2D(const CUDA_MEMCPY2D* p) {
  if (p == nullptr) return only(Role::IfItFails);
  const CUDA_MEMCPY3D volume{.srcXInBytes = p->srcXInBytes,
                             .srcY = p->srcY,
                             .srcMemoryType = p->srcMemoryType,
                             .srcHost = p->srcHost,
                             .srcDevice = p->srcDevice,
                             .srcArray = p->srcArray,
                             .srcPitch = p->srcPitch,
                             .dstXInBytes = p->dstXInBytes,
                             .dstY = p->dstY,
                             .dstMemoryType = p->dstMemoryType,
                             .dstHost = p->dstHost,
                             .dstDevice = p->dstDevice,
                             .dstArray = p->dstArray,
                             .dstPitch = p->dstPitch,
                             .WidthInBytes = p->WidthInBytes,
                             .Height = p->Height,
                             .Depth = 1};
  return volumeCopy(&volume);
}

template <class Pattern>
Request fill(CUdeviceptr start, Pattern pattern, std::uint64_t count, std::uint64_t height = 1,
             std::uint64_t pitch = 0) {
  return patternFill(rowsAt(start, pitch, count * sizeof pattern, height), pattern, sizeof pattern);
}

template <class Descriptor>
Request arrayAllocation(const void* holder, const Descriptor* array) {
  if (array == nullptr) return only(Role::IfItFails);
  std::uint64_t channel = 0;
  switch (array->Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8: channel = 1; break;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF: channel = 2; break;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT: channel = 4; break;
    default: break;
  }
  Triple texels{array->Width, array->Height};
  if constexpr (requires { array->Depth; }) texels[2] = array->Depth;
  return Arrays::get().allocation(holder, channel * array->NumChannels, texels);
}

Request destruction(CUcontext context) {
  Request request = order(Reset);
  request.context = context;
  return request;
}

template <class Shape>
Request launchAs(const Shape& p, KernelArguments arguments) {
  return onStreamOf(p, launch(arguments, {p.gridDimX, p.gridDimY, p.gridDimZ}, {p.blockDimX, p.blockDimY, p.blockDimZ},
                              p.sharedMemBytes));
}

#define CALL(function, ...) MEMLANE_TRANSLATE(#function, function##_params, __VA_ARGS__)

constexpr Translation kTranslations[] = {
    CALL(cuMemAlloc_v2, allocation(Device, p.dptr, p.bytesize)),
    CALL(cuMemAllocAsync, allocation(Device, p.dptr, p.bytesize)),
    CALL(cuMemAllocFromPoolAsync, allocation(Device, p.dptr, p.bytesize)),
    CALL(cuMemAddressReserve, allocation(Device, p.ptr, p.size)),
    CALL(cuMemAllocManaged, allocation(Managed, p.dptr, p.bytesize)),
    CALL(cuMemAllocHost_v2, allocation(Pinned, p.pp, p.bytesize)),
    CALL(cuMemHostAlloc, allocation(Pinned, p.pp, p.bytesize)),
    CALL(cuMemAllocPitch_v2, pitchedAllocation(p.dptr, p.pPitch, p.WidthInBytes, p.Height)),
    CALL(cuMemHostRegister_v2, registration(p.p, p.bytesize)),
    CALL(cuArrayCreate_v2, arrayAllocation(p.pHandle, p.pAllocateArray)),
    CALL(cuArray3DCreate_v2, arrayAllocation(p.pHandle, p.pAllocateArray)),
    CALL(cuArrayDestroy, Arrays::get().release(p.hArray)),
    CALL(cuMemFree_v2, release(Device, p.dptr)),
    CALL(cuMemFreeAsync, release(Device, p.dptr)),
    CALL(cuMemAddressFree, release(Device, p.ptr)),
    CALL(cuMemFreeHost, release(Pinned, p.p)),
    CALL(cuMemHostUnregister, release(Registered, p.p)),

    CALL(cuMemcpy, copy(p.dst, p.src, p.ByteCount, Inferred)),
    CALL(cuMemcpyAsync, copy(p.dst, p.src, p.ByteCount, Inferred)),
    CALL(cuMemcpyHtoD_v2, copy(p.dstDevice, p.srcHost, p.ByteCount, HostToDevice)),
    CALL(cuMemcpyHtoDAsync_v2, copy(p.dstDevice, p.srcHost, p.ByteCount, HostToDevice)),
    CALL(cuMemcpyDtoH_v2, copy(p.dstHost, p.srcDevice, p.ByteCount, DeviceToHost)),
    CALL(cuMemcpyDtoHAsync_v2, copy(p.dstHost, p.srcDevice, p.ByteCount, DeviceToHost)),
    CALL(cuMemcpyDtoD_v2, copy(p.dstDevice, p.srcDevice, p.ByteCount, DeviceToDevice)),
    CALL(cuMemcpyDtoDAsync_v2, copy(p.dstDevice, p.srcDevice, p.ByteCount, DeviceToDevice)),
    CALL(cuMemcpy2D_v2, copy2D(p.pCopy)),
    CALL(cuMemcpy2DAsync_v2, copy2D(p.pCopy)),
    CALL(cuMemcpy2DUnaligned_v2, copy2D(p.pCopy)),
    CALL(cuMemcpy3D_v2, volumeCopy(p.pCopy)),
    CALL(cuMemcpy3DAsync_v2, volumeCopy(p.pCopy)),
    CALL(cuMemcpyPeer, copy(p.dstDevice, p.srcDevice, p.ByteCount, DeviceToDevice)),
    CALL(cuMemcpyPeerAsync, copy(p.dstDevice, p.srcDevice, p.ByteCount, DeviceToDevice)),
    CALL(cuMemsetD2D8_v2, fill(p.dstDevice, p.uc, p.Width, p.Height, p.dstPitch)),
    CALL(cuMemsetD2D8Async, fill(p.dstDevice, p.uc, p.Width, p.Height, p.dstPitch)),
    CALL(cuMemsetD2D16_v2, fill(p.dstDevice, p.us, p.Width, p.Height, p.dstPitch)),
    CALL(cuMemsetD2D16Async, fill(p.dstDevice, p.us, p.Width, p.Height, p.dstPitch)),
    CALL(cuMemsetD2D32_v2, fill(p.dstDevice, p.ui, p.Width, p.Height, p.dstPitch)),
    CALL(cuMemsetD2D32Async, fill(p.dstDevice, p.ui, p.Width, p.Height, p.dstPitch)),
    CALL(cuMemsetD8_v2, fill(p.dstDevice, p.uc, p.N)),
    CALL(cuMemsetD8Async, fill(p.dstDevice, p.uc, p.N)),
    CALL(cuMemsetD16_v2, fill(p.dstDevice, p.us, p.N)),
    CALL(cuMemsetD16Async, fill(p.dstDevice, p.us, p.N)),
    CALL(cuMemsetD32_v2, fill(p.dstDevice, p.ui, p.N)),
    CALL(cuMemsetD32Async, fill(p.dstDevice, p.ui, p.N)),
    // Another process may write a block that is exported, and these write where they are told to.
    {"cuIpcGetMemHandle", unseenWork},
    {"cuMemPoolExportPointer", unseenWork},
    {"cuStreamWriteValue32_v2", unseenWork},
    {"cuStreamWriteValue64_v2", unseenWork},
    {"cuStreamBatchMemOp_v2", unseenWork},

    CALL(cuLaunchKernel, launchAs(p, {p.f, p.kernelParams, p.extra})),
    CALL(cuLaunchCooperativeKernel, launchAs(p, {p.f, p.kernelParams})),
    CALL(cuLaunchKernelEx,
         p.config != nullptr ? launchAs(*p.config, {p.f, p.kernelParams, p.extra}) : only(Role::IfItFails)),
    CALL(cuGraphLaunch, aboutGraph<Role::LaunchesGraph>(&p)),
    CALL(cuStreamBeginCapture_v2, only(Role::BeginsCapture)),
    {"cuStreamBeginCaptureToGraph", [](const void*) { return only(Role::BeginsCapture); }},
    CALL(cuStreamEndCapture, only(Role::EndsCapture)),

    {"cuCtxSynchronize", [](const void*) { return order(WaitForDevice); }},
    {"cuCtxSynchronize_v2", [](const void*) { return order(WaitForDevice); }},
    {"cuDevicePrimaryCtxReset_v2", [](const void*) { return order(Reset); }},
    CALL(cuCtxDestroy_v2, destruction(p.ctx)),
    CALL(cuStreamCreate, streamCreation(p.phStream, p.Flags)),
    CALL(cuStreamCreateWithPriority, streamCreation(p.phStream, p.flags)),
    CALL(cuStreamSynchronize, order(WaitForStream)),
    CALL(cuStreamQuery, order(WaitForStream, nullptr, Role::Query)),
    CALL(cuStreamWaitEvent, order(StreamWaitsForEvent, p.hEvent)),
    CALL(cuStreamAddCallback, order(HostFunction)),
    CALL(cuLaunchHostFunc, order(HostFunction)),
    CALL(cuStreamDestroy_v2, only(Role::DestroysStream)),
    CALL(cuEventRecord, order(RecordEvent, p.hEvent)),
    CALL(cuEventRecordWithFlags, order(RecordEvent, p.hEvent)),
    CALL(cuEventSynchronize, order(WaitForEvent, p.hEvent)),
    CALL(cuEventQuery, order(WaitForEvent, p.hEvent, Role::Query)),
};

}  // namespace

Request volumeCopy(const CUDA_MEMCPY3D* copy) {
  if (copy == nullptr) return only(Role::IfItFails);
  const CUDA_MEMCPY3D& p = *copy;
  const Triple size{p.WidthInBytes, p.Height, p.Depth};
  const bool isFlat = p.Height == 1 && p.Depth == 1;
  const auto side = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array, std::uint64_t pitch,
                        std::uint64_t height, Triple position) {
    if (type == CU_MEMORYTYPE_ARRAY) return Arrays::get().boxIn(array, position, size);
    const Region box = boxAt(type == CU_MEMORYTYPE_HOST ? addressOf(host) : device, pitch, height, position, size);
    return std::optional(isFlat ? Region{box.address, box.width} : box);
  };
  return boxCopy(side(p.dstMemoryType, p.dstHost, p.dstDevice, p.dstArray, p.dstPitch, p.dstHeight,
                      {p.dstXInBytes, p.dstY, p.dstZ}),
                 side(p.srcMemoryType, p.srcHost, p.srcDevice, p.srcArray, p.srcPitch, p.srcHeight,
                      {p.srcXInBytes, p.srcY, p.srcZ}),
                 Inferred, 1 + (isFlat ? 0 : 1) + (p.Depth > 1 ? 1 : 0));
}

Request patternFill(const Region& rows, std::uint32_t pattern, std::uint32_t size) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof pattern>>(pattern);
  if (std::ranges::all_of(std::views::take(bytes, size), [&](std::uint8_t byte) { return byte == bytes[0]; })) {
    return {trace::Fill{rows, bytes[0], static_cast<std::uint8_t>(rows.height > 1 ? 2 : 1)}};
  }
  return {trace::LibraryCall{{{"dst", "", size, rows, trace::Access::Write}}}};  // a Fill repeats one byte
}

std::span<const Translation> driverTranslations() { return kTranslations; }

}  // namespace memlane::record::cupti
