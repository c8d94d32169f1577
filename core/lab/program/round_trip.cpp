// SPDX-License-Identifier: MIT
#include <cuda_runtime_api.h>

#include <cstring>

#include "core/buffers/copy.h"
#include "core/lab/program/experiments.h"

namespace memlane::lab {
namespace {

using buffers::Buffer;
using layout::Element;
using Row = std::vector<std::byte>;

template <class Scalar>
void fillField(const RoundTrip& trip, std::uint64_t row, std::uint64_t field, std::span<std::byte> elements) {
  const layout::ElementInfo& info = infoOf(trip.element);
  const bool spells = trip.spellsIndices();
  const std::uint64_t first = spells ? (row * 10) + (field * 1000) : (row * trip.columns) + field;
  const std::uint64_t length = trip.rowLength(row);
  for (std::uint64_t column = 0; column < length; ++column) {
    auto value = static_cast<Scalar>(first + column);
    if (std::is_floating_point_v<Scalar> && spells) value /= 10;
    std::memcpy(&elements[(column * info.size) + info.fields[field].offset], &value, sizeof value);
  }
}

void makeRow(const RoundTrip& trip, std::uint64_t row, Row& elements) {
  std::ranges::fill(elements, std::byte{});
  const auto fields = infoOf(trip.element).fields;
  for (std::uint64_t field = 0; field < fields.size(); ++field) {
    switch (fields[field].scalar) {
      case Element::UInt8: fillField<std::uint8_t>(trip, row, field, elements); break;
      case Element::Int16: fillField<std::int16_t>(trip, row, field, elements); break;
      case Element::Int32: fillField<std::int32_t>(trip, row, field, elements); break;
      case Element::Int64: fillField<std::int64_t>(trip, row, field, elements); break;
      case Element::Float: fillField<float>(trip, row, field, elements); break;
      default: fillField<double>(trip, row, field, elements);
    }
  }
}

void fill(const RoundTrip& trip, Buffer& host) {
  Row elements(host.layout().width());
  for (std::uint64_t row = 0; row < host.layout().rowCount(); ++row) {
    makeRow(trip, row, elements);
    host.writeRow(row, elements);
  }
}

void clear(Buffer& host) {
  const Row zeros(host.layout().width());
  for (std::uint64_t row = 0; row < host.layout().rowCount(); ++row) host.writeRow(row, zeros);
}

bool isIntact(const RoundTrip& trip, const Buffer& host) {
  Row expected(host.layout().width());
  Row found(expected.size());
  for (std::uint64_t row = 0; row < host.layout().rowCount(); ++row) {
    makeRow(trip, row, expected);
    host.readRow(row, found);
    if (std::memcmp(found.data(), expected.data(), found.size()) != 0) return false;
  }
  return true;
}

Placement placementOf(const Buffer& buffer) {
  Placement placement{buffer.layout().pitch()};
  for (std::size_t part = 0; part < buffer.layout().partCount(); ++part) {
    placement.parts.push_back(reinterpret_cast<Address>(buffer.part(part)));
  }
  return placement;
}

/// The block that a program's variable for the matrix would point to.
std::size_t chiefPart(const Buffer& buffer) {
  return buffer.layout().kind() == layout::Kind::Jagged ? 0 : buffer.layout().run(0).first.part;
}

Health healthAfter(const CopyCall& call, const Buffer& host) {
  const layout::Part part = host.layout().part(chiefPart(host));
  const layout::Region written{0, call.width, call.is2d ? call.height : 1, 1, call.destinationPitch};
  const bool spoilsHost = call.destination == Operand::Host && written.span().size > part.size();
  const bool spoilsStack = call.destination == Operand::AddressOfHost || call.destination == Operand::AddressOfDevice;
  return spoilsHost || spoilsStack ? Health::Damaged : Health::Sound;
}

}  // namespace

Health perform(const RoundTrip& trip, const Mailbox& mailbox) {
  Buffer host("host", trip.memory, trip.host, trip.shape());
  fill(trip, host);
  Buffer device("device", buffers::Memory::Device, trip.device, trip.shape());
  Reply reply{.host = placementOf(host), .device = placementOf(device)};
  if (!trip.call || trip.call->downloads()) {
    const buffers::CopyCost cost = copy(device, host);
    reply.uploadCalls = cost.calls;
    reply.uploadedBytes = cost.bytes;
    clear(host);
  }
  if (!trip.call) {
    copy(host, device);
    reply.cameBackIntact = isIntact(trip, host);
    mailbox.post(reply);
    return Health::Sound;
  }
  mailbox.post(reply);  // first, because the call may be this process's last
  const Health health = healthAfter(*trip.call, host);
  copyAsEdited(host.part(chiefPart(host)), device.part(chiefPart(device)), *trip.call);
  cudaGetLastError();  // the recording has the refusal, which must not be left for the next experiment to find
  return health;
}

}  // namespace memlane::lab
