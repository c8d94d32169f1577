// SPDX-License-Identifier: MIT
#include "core/buffers/copy.h"

#include "core/buffers/cuda_error.h"
#include "core/layout/transfer.h"

namespace memlane::buffers {
namespace {

using layout::Role;

cudaMemcpyKind directionOf(Memory destination, Memory source) {
  if (destination == Memory::Managed || source == Memory::Managed) return cudaMemcpyDefault;
  if (source == Memory::Device) return destination == source ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
  return destination == Memory::Device ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
}

class Copier {
 public:
  [[nodiscard]] CopyCost cost() const { return cost_; }

  void copy(Buffer& destination, const Buffer& source) {
    if (const auto transfers = planTransfers(destination.layout(), source.layout())) {
      if (!destination.onHost()) sendTables(destination, source);
      for (const layout::Transfer& transfer : *transfers) send(destination, source, transfer);
      // A copy out of device or managed memory into either may still be under way when the call returns.
      if (destination.memory() == Memory::Managed) check(cudaStreamSynchronize(nullptr), "cudaStreamSynchronize");
    } else if (source.onHost() && destination.onHost()) {
      rearrange(destination, source);
    } else {
      const layout::Layout& farSide = (source.onHost() ? destination : source).layout();
      Buffer staging("staging", Memory::Pageable, farSide.kind(), farSide.shape());
      copy(staging, source);
      copy(destination, staging);
    }
  }

 private:
  static void rearrange(Buffer& destination, const Buffer& source) {
    std::vector<std::byte> elements(source.layout().width());
    for (std::uint64_t row = 0; row < source.layout().rowCount(); ++row) {
      source.readRow(row, elements);
      destination.writeRow(row, elements);
    }
  }

  void sendBytes(void* destination, const void* source, std::uint64_t size, cudaMemcpyKind direction) {
    if (size == 0) return;
    check(cudaMemcpy(destination, source, size, direction), "cudaMemcpy");
    count(size);
  }

  void send(Buffer& destination, const Buffer& source, const layout::Transfer& transfer) {
    const layout::Region& to = transfer.destination;
    const layout::Region& from = transfer.source;
    std::byte* target = destination.at({transfer.destinationPart, to.address});
    std::byte* origin = source.at({transfer.sourcePart, from.address});
    const cudaMemcpyKind direction = directionOf(destination.memory(), source.memory());
    if (transfer.dimensions() == 1) return sendBytes(target, origin, from.width, direction);
    if (transfer.dimensions() == 2) {
      check(cudaMemcpy2D(target, to.pitch, origin, from.pitch, from.width, from.height, direction), "cudaMemcpy2D");
    } else {
      const cudaMemcpy3DParms parameters{.srcPtr = {origin, from.pitch, from.width, from.height},
                                         .dstPtr = {target, to.pitch, to.width, to.height},
                                         .extent = {from.width, from.height, from.depth},
                                         .kind = direction};
      check(cudaMemcpy3D(&parameters), "cudaMemcpy3D");
    }
    count(from.byteCount());
  }

  /// Offsets and columns come from the source if it has them. Row pointers never do: the device needs its own.
  void sendTables(Buffer& destination, const Buffer& source) {
    for (std::size_t index = 0; index < destination.layout().partCount(); ++index) {
      const layout::Part table = destination.layout().part(index);
      if (table.role == Role::Values) return;
      const bool sourceHasIt = index < source.layout().partCount() && source.layout().part(index).role == table.role;
      if (sourceHasIt && table.role != Role::RowPointers) {
        sendBytes(destination.part(index), source.part(index), table.size(),
                  directionOf(Memory::Device, source.memory()));
      } else if (table.size() > 0) {
        const Block staging(Memory::Pageable, table.size());
        staging.annotate(table.role == Role::RowPointers ? "deviceRows" : "staging" + table.suffix, table);
        destination.writeTable(index, staging.data());
        sendBytes(destination.part(index), staging.data(), table.size(), cudaMemcpyHostToDevice);
      }
    }
  }

  void count(std::uint64_t bytes) {
    ++cost_.calls;
    cost_.bytes += bytes;
  }

  CopyCost cost_;
};

}  // namespace

CopyCost copy(Buffer& destination, const Buffer& source) {
  Copier copier;
  copier.copy(destination, source);
  return copier.cost();
}

}  // namespace memlane::buffers
