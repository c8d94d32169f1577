// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/transfers.h"

#include <array>
#include <bit>

#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/stopping.h"

namespace memlane::emulator {
namespace {

using layout::Region;
using trace::Direction;

enum class Place : std::uint8_t { Nowhere, Pageable, HostVisible, Device };

/// Nowhere for a region that a GPU would refuse: it leaves its block, or is in no memory at all.
Place placeOf(const Region& region) {
  const AddressSpace& memory = context().memory;
  const Block* block = memory.find(region.address);
  if (block == nullptr) {
    return region.address == 0 || memory.isDeviceAddress(region.address) ? Place::Nowhere : Place::Pageable;
  }
  if (!block->range.contains(region.span())) return Place::Nowhere;
  return trace::isDevice(block->kind) ? Place::Device : Place::HostVisible;
}

/// A side that is said to be on the device may be any memory that the device can reach; the other may be anything.
bool suits(const Region& region, bool saidOnDevice) {
  return placeOf(region) > (saidOnDevice ? Place::Pageable : Place::Nowhere);
}

bool sidesSuit(const trace::Copy& copy) {
  const bool across = copy.direction == Direction::DeviceToDevice;
  return suits(copy.destination, across || copy.direction == Direction::HostToDevice) &&
         suits(copy.source, across || copy.direction == Direction::DeviceToHost);
}

cudaError_t checkPitches(const Region& region) {
  if (region.rowCount() == 1) return validIf(region.pitch == 0 || region.width <= region.pitch);
  const bool slicesOverlap = region.depth > 1 && region.height > region.slicePitch / std::max(region.pitch, 1UL);
  return region.width > region.pitch || slicesOverlap ? cudaErrorInvalidPitchValue : cudaSuccess;
}

/// Puts the variable's device address in place of the symbol.
cudaError_t resolveSymbol(trace::Copy& copy) {
  Region& side = copy.toSymbol ? copy.destination : copy.source;
  const Block* variable = context().code.variable(side.address);
  if (variable == nullptr) return cudaErrorInvalidSymbol;
  const std::uint64_t size = variable->range.size;
  if (copy.symbolOffset > size || side.width > size - copy.symbolOffset) return cudaErrorInvalidValue;
  const Direction opposite = copy.toSymbol ? Direction::DeviceToHost : Direction::HostToDevice;
  if (copy.direction == opposite || copy.direction == Direction::HostToHost) return cudaErrorInvalidMemcpyDirection;
  side.address = variable->range.address + copy.symbolOffset;
  return cudaSuccess;
}

cudaError_t resolveAndCheck(trace::Copy& copy) {
  if (copy.direction == Direction::Invalid) return cudaErrorInvalidMemcpyDirection;
  if (copy.source.empty()) return cudaSuccess;
  for (const cudaError_t error : {copy.toSymbol || copy.fromSymbol ? resolveSymbol(copy) : cudaSuccess,
                                  checkPitches(copy.destination), checkPitches(copy.source)}) {
    if (error != cudaSuccess) return error;
  }
  return validIf(sidesSuit(copy));
}

Timing timingOf(Place destination, Place source, Wait wait) {
  if (destination == Place::Device && source == Place::Device) return Timing::Unseen;
  if (wait == Wait::Synchronous || destination == Place::Pageable) return Timing::Blocking;
  if (source == Place::Pageable) return destination == Place::Device ? Timing::Unseen : Timing::Blocking;
  return Timing::Deferred;
}

bool isDense(const Region& region) { return region.span().size == region.byteCount(); }

void copyRows(const Region& destination, const Region& source) {
  const AddressSpace& memory = context().memory;
  if (isDense(destination) && isDense(source)) {
    memory.copy(destination.address, source.address, source.byteCount());
    return;
  }
  for (std::uint64_t row = 0; row < source.rowCount(); ++row) {
    memory.copy(destination.row(row).address, source.row(row).address, source.width);
  }
}

/// Shared by the two steps of an upload from pageable memory that has to wait its turn.
struct PendingCopy {
  trace::Copy copy;
  std::unique_ptr<std::uint8_t[]> staged;

  void stage() {
    const Region& source = copy.source;
    staged = orStop([&] { return std::make_unique_for_overwrite<std::uint8_t[]>(source.byteCount()); });
    const Region dense{addressOf(staged.get()),     source.width, source.height, source.depth, source.width,
                       source.width * source.height};
    copyRows(dense, source);
    copy.source = dense;
  }

  [[nodiscard]] WorkResult run() const {
    if (!sidesSuit(copy)) return {cudaErrorIllegalAddress};  // a block was freed in the meantime
    copyRows(copy.destination, copy.source);
    return {};
  }
};

Work rowFillWork(trace::Action action, const Region& region, Wait wait, std::function<void(layout::Range)> fillRow) {
  Work work{std::move(action)};
  if (region.empty()) return work;
  work.refusal = validIf(suits(region, true) && (region.rowCount() == 1 || checkPitches(region) == cudaSuccess));
  work.timing = timingOf(placeOf(region), Place::Device, wait);
  work.mayWrite = {region.span()};
  work.run = [region, fillRow = std::move(fillRow)](trace::CallId) -> WorkResult {
    if (!suits(region, true)) return {cudaErrorIllegalAddress};
    for (std::uint64_t row = 0; row < region.rowCount(); ++row) fillRow(region.row(row));
    return {};
  };
  return work;
}

Box boxAt(Region whole, cudaPos position, cudaExtent size) {
  const Address address = whole.addressOf({position.x, position.y, position.z});
  return {{address, size.width, size.height, size.depth, whole.pitch, whole.slicePitch}};
}

bool fitsIn(std::uint64_t start, std::uint64_t count, std::uint64_t limit) {
  return layout::Range{start, count}.end() <= limit;
}

}  // namespace

Direction directionOf(int kind) {
  return kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault ? static_cast<Direction>(kind) : Direction::Invalid;
}

trace::Copy flatCopy(const void* destination, const void* source, std::size_t size, int kind) {
  return {{addressOf(destination), size}, {addressOf(source), size}, directionOf(kind)};
}

trace::Copy pitchedCopy(const void* destination, std::size_t destinationPitch, const void* source,
                        std::size_t sourcePitch, std::size_t width, std::size_t height, int kind) {
  return {{addressOf(destination), width, height, 1, destinationPitch},
          {addressOf(source), width, height, 1, sourcePitch},
          directionOf(kind),
          2};
}

trace::Copy copyToSymbol(const void* symbol, const void* source, std::size_t size, std::size_t offset, int kind) {
  trace::Copy copy = flatCopy(symbol, source, size, kind);
  copy.toSymbol = true;
  copy.symbolOffset = offset;
  return copy;
}

trace::Copy copyFromSymbol(const void* destination, const void* symbol, std::size_t size, std::size_t offset,
                           int kind) {
  trace::Copy copy = flatCopy(destination, symbol, size, kind);
  copy.fromSymbol = true;
  copy.symbolOffset = offset;
  return copy;
}

Work copyWork(trace::Copy copy, Wait wait, cudaError_t refusal) {
  copy.async = wait == Wait::Asynchronous;
  Work work{copy};
  work.refusal = refusal != cudaSuccess ? refusal : resolveAndCheck(copy);
  if (work.refusal != cudaSuccess || copy.source.empty()) return work;
  const Place source = placeOf(copy.source);
  work.timing = timingOf(placeOf(copy.destination), source, wait);
  work.mayWrite = {copy.destination.span()};
  const auto pending = std::make_shared<PendingCopy>(PendingCopy{copy});
  work.run = [pending](trace::CallId) { return pending->run(); };
  if (source == Place::Pageable && work.timing == Timing::Unseen) work.stage = [pending] { pending->stage(); };
  return work;
}

Box boxIn(cudaArray_const_t array, cudaPos position, cudaExtent size) {
  const Array* found = context().arrays.find(array);
  if (found == nullptr) {
    return {{addressOf(array), size.width, size.height, size.depth, size.width, size.width * size.height},
            cudaErrorInvalidResourceHandle};
  }
  const Region& whole = found->texels;
  Box box = boxAt(whole, position, size);
  box.refusal = validIf(fitsIn(position.x, size.width, whole.width) && fitsIn(position.y, size.height, whole.height) &&
                        fitsIn(position.z, size.depth, whole.depth));
  return box;
}

Box boxIn(const cudaPitchedPtr& memory, cudaPos position, cudaExtent size) {
  Box box = boxAt({addressOf(memory.ptr), 0, 0, 0, memory.pitch, memory.pitch * memory.ysize}, position, size);
  box.refusal = validIf(position.x == 0 || fitsIn(position.x, size.width, memory.pitch));
  return box;
}

Work boxCopyWork(const Box& destination, const Box& source, int kind, std::uint8_t dimensions, Wait wait) {
  return copyWork({destination.region, source.region, directionOf(kind), dimensions}, wait,
                  destination.refusal != cudaSuccess ? destination.refusal : source.refusal);
}

Work volumeCopyWork(const cudaMemcpy3DParms* parameters, Wait wait) {
  if (parameters == nullptr) return {trace::OtherCall{}, cudaErrorInvalidValue};
  // Where an array takes part, the width and the position in it count its elements.
  const Array* array = context().arrays.find(parameters->dstArray ? parameters->dstArray : parameters->srcArray);
  const std::uint64_t unit = array != nullptr ? texelBytes(array->format) : 1;
  cudaExtent size = parameters->extent;
  size.width *= unit;
  const auto side = [&](cudaArray_t handle, const cudaPitchedPtr& memory, cudaPos position) {
    if (handle == nullptr) return boxIn(memory, position, size);
    Box box = boxIn(handle, {position.x * unit, position.y, position.z}, size);
    if (memory.ptr != nullptr) box.refusal = cudaErrorInvalidValue;
    return box;
  };
  return boxCopyWork(side(parameters->dstArray, parameters->dstPtr, parameters->dstPos),
                     side(parameters->srcArray, parameters->srcPtr, parameters->srcPos), parameters->kind, 3, wait);
}

Work fillWork(const trace::Fill& fill, Wait wait) {
  return rowFillWork(trace::Fill{fill.destination, fill.value, fill.dimensions, wait == Wait::Asynchronous},
                     fill.destination, wait,
                     [byte = static_cast<std::uint8_t>(fill.value)](auto row) { context().memory.fill(row, byte); });
}

Work elementFillWork(const cudaMemsetParams& parameters) {
  const unsigned size = parameters.elementSize;
  const Region region{addressOf(parameters.dst), parameters.width * size, parameters.height, 1, parameters.pitch};
  if (size != 1 && size != 2 && size != 4) return {trace::OtherCall{}, cudaErrorInvalidValue};
  const auto value = std::bit_cast<std::array<std::uint8_t, 4>>(parameters.value);
  if (std::count(value.begin(), value.begin() + size, value[0]) == size) {
    return fillWork({region, value[0], static_cast<std::uint8_t>(region.height > 1 ? 2 : 1)}, Wait::Asynchronous);
  }
  // A trace::Fill repeats one byte.
  const trace::LibraryCall action{{{"dst", "", size, region, trace::Access::Write}}};
  return rowFillWork(action, region, Wait::Asynchronous, [value, size](layout::Range row) {
    trace::Bytes bytes(row.size);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = value[i % size];
    context().memory.write(row.address, bytes);
  });
}

}  // namespace memlane::emulator
