// SPDX-License-Identifier: MIT
// For programs that use the driver's interface, as CuPy, Triton and NVIDIA's libraries do.
#include <cupti.h>

#include <array>

#include "core/record/cupti/request.h"

namespace memlane::record::cupti {
namespace {

using enum trace::Direction;
using enum trace::MemoryKind;
using enum trace::Order::Kind;

Request copy(AnyAddress destination, AnyAddress source, std::uint64_t size, trace::Direction direction) {
  return {trace::Copy{bytesAt(destination, size), bytesAt(source, size), direction}};
}

Request copy2D(const CUDA_MEMCPY2D* p) {
  if (p == nullptr || p->srcMemoryType == CU_MEMORYTYPE_ARRAY || p->dstMemoryType == CU_MEMORYTYPE_ARRAY) {
    return only(Role::UnseenWork);
  }
  const Address destination = p->dstMemoryType == CU_MEMORYTYPE_HOST ? addressOf(p->dstHost) : p->dstDevice;
  const Address source = p->srcMemoryType == CU_MEMORYTYPE_HOST ? addressOf(p->srcHost) : p->srcDevice;
  return {
      trace::Copy{{destination + (p->dstY * p->dstPitch) + p->dstXInBytes, p->WidthInBytes, p->Height, 1, p->dstPitch},
                  {source + (p->srcY * p->srcPitch) + p->srcXInBytes, p->WidthInBytes, p->Height, 1, p->srcPitch},
                  Inferred,
                  2}};
}

/// A Fill repeats one byte, so a wider pattern can be told only if its bytes are all the same.
template <class Pattern>
Request fill(CUdeviceptr start, Pattern pattern, std::uint64_t count) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof pattern>>(pattern);
  if (std::ranges::count(bytes, bytes[0]) != sizeof pattern) return only(Role::UnseenWork);
  return {trace::Fill{bytesAt(start, count * sizeof pattern), bytes[0]}};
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
    CALL(cuMemsetD8_v2, fill(p.dstDevice, p.uc, p.N)),
    CALL(cuMemsetD8Async, fill(p.dstDevice, p.uc, p.N)),
    CALL(cuMemsetD16_v2, fill(p.dstDevice, p.us, p.N)),
    CALL(cuMemsetD16Async, fill(p.dstDevice, p.us, p.N)),
    CALL(cuMemsetD32_v2, fill(p.dstDevice, p.ui, p.N)),
    CALL(cuMemsetD32Async, fill(p.dstDevice, p.ui, p.N)),

    CALL(cuLaunchKernel, launchAs(p, {p.f, p.kernelParams, p.extra})),
    CALL(cuLaunchCooperativeKernel, launchAs(p, {p.f, p.kernelParams})),
    CALL(cuLaunchKernelEx,
         p.config != nullptr ? launchAs(*p.config, {p.f, p.kernelParams, p.extra}) : only(Role::IfItFails)),
    CALL(cuGraphLaunch, only(Role::UnseenWork)),
    CALL(cuStreamBeginCapture_v2, only(Role::BeginsCapture)),
    {"cuStreamBeginCaptureToGraph", [](const void*) { return only(Role::BeginsCapture); }},
    CALL(cuStreamEndCapture, only(Role::EndsCapture)),

    {"cuCtxSynchronize", [](const void*) { return order(WaitForDevice); }},
    {"cuCtxSynchronize_v2", [](const void*) { return order(WaitForDevice); }},
    {"cuDevicePrimaryCtxReset_v2", [](const void*) { return order(Reset); }},
    {"cuCtxDestroy_v2", [](const void*) { return order(Reset); }},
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

std::span<const Translation> driverTranslations() { return kTranslations; }

}  // namespace memlane::record::cupti
