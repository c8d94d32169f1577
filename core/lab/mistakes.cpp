#include "core/lab/mistakes.h"

#include <array>

#include "core/layout/transfer.h"

namespace memlane::lab {
namespace {

using enum layout::Kind;
using trace::Direction;

constexpr auto kMistakes = std::to_array<Mistake>({
    {"address-as-source", "Pass &host as the source", Flat, Flat,
     [](CopyCall& call, std::uint64_t) { call.source = Operand::AddressOfHost; }},
    {"address-as-destination", "Download into &host", Flat, Flat,
     [](CopyCall& call, std::uint64_t) {
       call = reversed(call);
       call.destination = Operand::AddressOfHost;
     }},
    {"swapped-pitches", "Swap the two pitches", Flat, Pitched,
     [](CopyCall& call, std::uint64_t) { std::swap(call.destinationPitch, call.sourcePitch); }},
    {"height-in-bytes", "Give the height in bytes", Flat, Pitched,
     [](CopyCall& call, std::uint64_t elementSize) { call.height *= elementSize; }},
    {"width-in-elements", "Give the width in elements", Flat, Pitched,
     [](CopyCall& call, std::uint64_t elementSize) { call.width /= elementSize; }},
    {"flat-into-pitched", "Copy flat into a pitched block", Flat, Pitched,
     [](CopyCall& call, std::uint64_t) { call = {.width = call.width * call.height}; }},
    {"jagged-as-flat", "Copy a jagged matrix in one call", Jagged, Flat, [](CopyCall&, std::uint64_t) {}},
    {"wrong-direction", "Name the wrong direction", Flat, Flat,
     [](CopyCall& call, std::uint64_t) { call.direction = Direction::DeviceToHost; }},
});

}  // namespace

std::optional<CopyCall> rightUpload(const RoundTrip& trip, const Reply& reply) {
  const layout::Layout device(trip.device, trip.shape(), reply.device.pitch);
  const layout::Layout host(trip.host, trip.shape(), reply.host.pitch);
  const auto transfers = planTransfers(device, host);
  if (!transfers || device.partCount() > 1 || trip.host == Jagged || transfers->at(0).dimensions() > 2)
    return std::nullopt;
  const layout::Transfer& only = transfers->front();
  return CopyCall{.is2d = only.dimensions() == 2,
                  .destinationPitch = only.destination.pitch,
                  .sourcePitch = only.source.pitch,
                  .width = only.source.width,
                  .height = only.source.height};
}

CopyCall reversed(CopyCall call) {
  std::swap(call.destination, call.source);
  std::swap(call.destinationPitch, call.sourcePitch);
  call.direction = call.downloads() ? Direction::DeviceToHost : Direction::HostToDevice;
  return call;
}

std::span<const Mistake> mistakes() { return kMistakes; }

RoundTrip settingFor(const Mistake& mistake, RoundTrip trip) {
  // Bytes and elements are the same thing for uint8, so half of the mistakes would be none.
  if (trip.element == layout::Element::UInt8) trip.element = layout::Element::Float;
  return {trip.element, trip.rows, trip.columns, 1, false, Flat, trip.memory, mistake.device};
}

RoundTrip commit(const Mistake& mistake, RoundTrip setting, const Reply& reply) {
  setting.call = rightUpload(setting, reply);
  mistake.spoil(setting.call.value(), infoOf(setting.element).size);
  setting.host = mistake.host;
  return setting;
}

}  // namespace memlane::lab
