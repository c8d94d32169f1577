// SPDX-License-Identifier: MIT
// Allocating and freeing memory of every kind, and asking about it.
#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/stopping.h"

using namespace memlane;
using namespace memlane::emulator;
using trace::MemoryKind;

namespace {

constexpr unsigned kHostAllocFlags = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
constexpr unsigned kArrayFlags =
    cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather;

layout::Region shapeOf(const trace::Allocate& request, std::uint64_t pitch) {
  return {0, pitch, request.height, request.depth, pitch, pitch * request.height};
}

/// Stores the block's address in the holder: null if it is empty or does not fit.
cudaError_t allocate(Call& call, const trace::Allocate& request, std::uint64_t pitch) {
  if (request.holder == 0) return cudaErrorInvalidValue;
  const std::uint64_t size = shapeOf(request, pitch).byteCount();
  const Rows rows = request.pitched ? Rows{request.width, pitch} : Rows{};
  const Block* block = size > 0 ? context().memory.allocate(request.kind, size, rows) : nullptr;
  const Address address = block != nullptr ? block->range.address : 0;
  if (block != nullptr) context().allocations.insert(address);
  call.returns(address, rows.pitch);
  *pointerTo<Address*>(request.holder) = address;
  return size > 0 && block == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

cudaError_t allocateFlat(Call& call, MemoryKind kind, void** holder, std::size_t size, bool validFlags = true,
                         trace::StreamId stream = trace::kDefaultStream) {
  const trace::Allocate request{kind, addressOf(holder), size};
  return call.perform(
      request, [&] { return validFlags ? allocate(call, request, size) : cudaErrorInvalidValue; }, stream);
}

std::uint64_t pitchFor(std::uint64_t width) {
  const std::uint64_t step = context().pitchAlignment;
  return layout::Range{width, (step - (width % step)) % step}.end();
}

cudaError_t allocateArray(Call& call, cudaArray_t* holder, const cudaChannelFormatDesc* format, cudaExtent extent,
                          unsigned flags) {
  if (format == nullptr) return call.conclude(cudaErrorInvalidValue);
  if (format->f > cudaChannelFormatKindNone) stopForGpu("arrays of packed or compressed texels");
  const std::uint64_t rowBytes = layout::Region{0, texelBytes(*format), extent.width}.byteCount();
  const trace::Allocate request{
      MemoryKind::Array, addressOf(holder), rowBytes, std::max(extent.height, 1UL), std::max(extent.depth, 1UL), true};
  return call.perform(request, [&] {
    if (!isPlainFormat(*format)) return cudaErrorInvalidChannelDescriptor;
    if (extent.width == 0 || (flags & ~kArrayFlags) != 0) return cudaErrorInvalidValue;
    if (const cudaError_t error = allocate(call, request, rowBytes)) return error;
    layout::Region texels = shapeOf(request, rowBytes);
    texels.address = addressOf(*holder);
    context().arrays.add({texels, *format, extent, flags}, texels.address);
    return cudaSuccess;
  });
}

/// `kind` is what the function is meant for.
cudaError_t release(MemoryKind kind, const void* pointer) {
  if (pointer == nullptr) return validIf(kind != MemoryKind::Registered);
  const Block* block = context().memory.find(addressOf(pointer));
  if (block == nullptr && kind == MemoryKind::Registered) return cudaErrorHostMemoryNotRegistered;
  if (block == nullptr || (block->kind == MemoryKind::Managed ? MemoryKind::Device : block->kind) != kind ||
      context().allocations.erase(addressOf(pointer)) == 0) {
    return cudaErrorInvalidValue;
  }
  context().arrays.remove(addressOf(pointer));
  context().memory.release(*block);
  return cudaSuccess;
}

cudaError_t waitAndRelease(std::string_view name, MemoryKind kind, const void* pointer) {
  Call call(name);
  if (pointer != nullptr) call.waitForDevice();
  return call.perform(trace::Free{kind, addressOf(pointer)}, [&] { return release(kind, pointer); });
}

std::shared_ptr<Stream> allocatingStream(cudaStream_t handle) {
  auto stream = context().streams.find(handle);
  if (stream && stream->capturing) stopForGpu("allocating and freeing inside a graph");
  return stream;
}

cudaError_t checkManaged(std::string_view name, const void* pointer, std::size_t size) {
  const auto check = [&] {
    const Block* block = context().memory.find(addressOf(pointer));
    return validIf(block != nullptr && block->kind == MemoryKind::Managed &&
                   block->range.contains({addressOf(pointer), size}));
  };
  return Call(name).query(check, {addressOf(pointer), size});
}

cudaMemoryType typeOf(const Block* block) {
  if (block == nullptr) return cudaMemoryTypeUnregistered;
  if (block->kind == MemoryKind::Managed) return cudaMemoryTypeManaged;
  return trace::isHost(block->kind) ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
}

template <class Out, class Get>
cudaError_t askSymbol(std::string_view name, Out* out, const void* symbol, Get get) {
  const auto ask = [&] {
    const Block* variable = context().code.variable(addressOf(symbol));
    return variable != nullptr ? answer(out, get(variable->range)) : cudaErrorInvalidSymbol;
  };
  return Call(name).query(ask, {addressOf(out), addressOf(symbol)});
}

/// There is one pool, and its settings change nothing.
constexpr Address kPool = 0x100;

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** holder, std::size_t size) {
  Call call(__func__);
  return allocateFlat(call, MemoryKind::Device, holder, size);
}

cudaError_t cudaMallocHost(void** holder, std::size_t size) {
  Call call(__func__);
  return allocateFlat(call, MemoryKind::Pinned, holder, size);
}

cudaError_t cudaHostAlloc(void** holder, std::size_t size, unsigned flags) {
  Call call(__func__);
  return allocateFlat(call, MemoryKind::Pinned, holder, size, (flags & ~kHostAllocFlags) == 0);
}

cudaError_t cudaMallocManaged(void** holder, std::size_t size, unsigned flags) {
  Call call(__func__);
  const bool validFlags = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost;
  return allocateFlat(call, MemoryKind::Managed, holder, size, validFlags);
}

cudaError_t cudaMallocAsync(void** holder, std::size_t size, cudaStream_t handle) {
  Call call(__func__);
  const auto stream = allocatingStream(handle);
  if (!stream) return call.conclude(cudaErrorInvalidResourceHandle, {addressOf(handle)});
  return allocateFlat(call, MemoryKind::Device, holder, size, true, stream->id);
}

cudaError_t cudaMallocPitch(void** holder, std::size_t* pitch, std::size_t width, std::size_t height) {
  Call call(__func__);
  const trace::Allocate request{MemoryKind::Device, addressOf(holder), width, height, 1, true};
  return call.perform(request, [&] {
    if (pitch == nullptr) return cudaErrorInvalidValue;
    const cudaError_t error = allocate(call, request, pitchFor(width));
    return error != cudaSuccess ? error : answer(pitch, pitchFor(width));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* holder, cudaExtent extent) {
  Call call(__func__);
  const trace::Allocate request{MemoryKind::Device, addressOf(holder), extent.width, extent.height, extent.depth, true};
  return call.perform(request, [&] {
    if (const cudaError_t error = allocate(call, request, pitchFor(extent.width))) return error;
    return answer(holder, cudaPitchedPtr{holder->ptr, pitchFor(extent.width), extent.width, extent.height});
  });
}

cudaError_t cudaMallocArray(cudaArray_t* holder, const cudaChannelFormatDesc* format, std::size_t width,
                            std::size_t height, unsigned flags) {
  Call call(__func__);
  return allocateArray(call, holder, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* holder, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  Call call(__func__);
  return allocateArray(call, holder, format, extent, flags);
}

cudaError_t cudaHostRegister(void* pointer, std::size_t size, unsigned /*flags*/) {
  Call call(__func__);
  const layout::Range range{addressOf(pointer), size};
  call.returns(range.address);
  return call.perform(trace::Allocate{MemoryKind::Registered, 0, size}, [&] {
    AddressSpace& memory = context().memory;
    const Block* block = memory.find(range.address);
    if (pointer == nullptr || size == 0 || memory.isDeviceAddress(range.address) ||
        (block != nullptr && block->kind != MemoryKind::Registered)) {
      return cudaErrorInvalidValue;
    }
    if (memory.registerHost(range) == nullptr) return cudaErrorHostMemoryAlreadyRegistered;
    context().allocations.insert(range.address);
    return cudaSuccess;
  });
}

cudaError_t cudaFree(void* pointer) { return waitAndRelease(__func__, MemoryKind::Device, pointer); }
cudaError_t cudaFreeHost(void* pointer) { return waitAndRelease(__func__, MemoryKind::Pinned, pointer); }
cudaError_t cudaFreeArray(cudaArray_t array) { return waitAndRelease(__func__, MemoryKind::Array, array); }
cudaError_t cudaHostUnregister(void* pointer) { return waitAndRelease(__func__, MemoryKind::Registered, pointer); }

/// The stream's work is run first, so that a trace never shows work on a block after its Free.
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  Call call(__func__);
  const auto stream = allocatingStream(handle);
  if (!stream) return call.conclude(cudaErrorInvalidResourceHandle, {addressOf(handle)});
  context().queue.finish(context().streams.predecessors(*stream));
  const auto free = [&] { return release(MemoryKind::Device, pointer); };
  return call.perform(trace::Free{MemoryKind::Device, addressOf(pointer)}, free, stream->id);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return Call(__func__).conclude(device == 0 ? answer(pool, pointerTo<cudaMemPool_t>(kPool)) : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/, void* /*value*/) {
  return Call(__func__).conclude(validIf(addressOf(pool) == kPool));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t /*bytesToKeep*/) {
  return Call(__func__).conclude(validIf(addressOf(pool) == kPool));
}

// Managed memory never moves here, so hints are only checked. Their other parameters differ between CUDA 12 and 13.
cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t size) {
  return checkManaged(__func__, pointer, size);
}
cudaError_t cudaMemAdvise(const void* pointer, std::size_t size) { return checkManaged(__func__, pointer, size); }
[[gnu::alias("cudaMemPrefetchAsync")]] decltype(cudaMemPrefetchAsync) cudaMemPrefetchAsync_ptsz,
    cudaMemPrefetchAsync_v2, cudaMemPrefetchAsync_v2_ptsz;
[[gnu::alias("cudaMemAdvise")]] decltype(cudaMemAdvise) cudaMemAdvise_v2;

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, std::size_t size, unsigned /*flags*/) {
  return checkManaged(__func__, pointer, size);
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  return Call(__func__).query([&] {
    const AddressSpace& memory = context().memory;
    answer(available, memory.capacity() - memory.used());
    answer(total, memory.capacity());
    return cudaSuccess;
  });
}

cudaError_t cudaHostGetDevicePointer(void** holder, void* pointer, unsigned flags) {
  const auto get = [&] {
    const bool isPinned = typeOf(context().memory.find(addressOf(pointer))) == cudaMemoryTypeHost;
    return isPinned && flags == 0 ? answer(holder, pointer) : cudaErrorInvalidValue;
  };
  return Call(__func__).query(get, {addressOf(holder), addressOf(pointer)});
}

/// Sets the members one by one, since the struct is longer in CUDA 13.
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return Call(__func__).query([&] {
    if (attributes == nullptr) return cudaErrorInvalidValue;
    const cudaMemoryType type = typeOf(context().memory.find(addressOf(pointer)));
    const bool known = type != cudaMemoryTypeUnregistered;
    attributes->type = type;
    attributes->device = known ? 0 : cudaInvalidDeviceId;
    attributes->devicePointer = known ? const_cast<void*>(pointer) : nullptr;
    attributes->hostPointer = type != cudaMemoryTypeDevice ? const_cast<void*>(pointer) : nullptr;
    return cudaSuccess;
  });
}

cudaError_t cudaGetSymbolAddress(void** holder, const void* symbol) {
  return askSymbol(__func__, holder, symbol, [](layout::Range range) { return pointerTo(range.address); });
}

cudaError_t cudaGetSymbolSize(std::size_t* size, const void* symbol) {
  return askSymbol(__func__, size, symbol, [](layout::Range range) { return range.size; });
}
}
