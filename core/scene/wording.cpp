#include "core/scene/wording.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstring>

#include "core/replay/moment.h"

namespace memlane::scene {
namespace {

constexpr std::uint64_t kLargestExactSize = 9999;

std::string realText(double value) {
  if (std::abs(value) < 1e6 && value == std::round(value)) return fmt::format("{}", value);
  if (std::abs(value) >= 1e6 || std::abs(value) < 1e-3) return fmt::format("{:.2g}", value);
  if (std::abs(value) >= 1000) return fmt::format("{:.1f}", value);
  return fmt::format("{:.{}g}", value, std::abs(value) < 1 ? 3 : 4);
}

template <class Real>
std::string realText(const trace::Bytes& bytes) {
  Real value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return realText(value);
}

std::string fieldsText(const replay::History& history, trace::TypeId type, const trace::Bytes& bytes) {
  constexpr std::size_t kMostFields = 4;
  std::vector<std::string> fields;
  for (std::uint64_t offset = 0; offset < bytes.size();) {
    const std::optional<replay::Field> field = replay::fieldAt(history, type, offset);
    const std::uint64_t size = field ? history.type(field->type).size : 0;
    if (!field || size == 0 || offset + size > bytes.size()) {
      ++offset;
      continue;
    }
    if (fields.size() == kMostFields || history.type(field->type).kind == trace::TypeKind::Pointer) return "{…}";
    const auto first = bytes.begin() + static_cast<std::ptrdiff_t>(offset);
    const trace::Bytes part(first, first + static_cast<std::ptrdiff_t>(size));
    fields.push_back(cellText(history, field->type == type ? 0 : field->type, part));
    offset += size;
  }
  return fmt::format("{}", fmt::join(fields, ", "));
}

}  // namespace

std::string numberText(std::uint64_t number) {
  return number <= kLargestExactSize ? fmt::format("{}", number) : fmt::format("{}", fmt::group_digits(number));
}

std::string sizeText(std::uint64_t bytes) {
  if (bytes <= kLargestExactSize) return fmt::format("{} B", bytes);
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double amount = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; amount >= 1000; ++unit) amount /= 1024;
  return fmt::format("{:.3g} {}", amount, kUnits.at(unit));
}

std::string bytesText(std::uint64_t bytes) {
  return bytes <= kLargestExactSize ? rules::counted(bytes, "byte") : sizeText(bytes);
}

std::string extentText(trace::Dim3 extent) {
  if (extent.z != 1) return fmt::format("{} × {} × {}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{} × {}", extent.x, extent.y) : numberText(extent.x);
}

std::string_view directionText(trace::Direction direction) {
  constexpr std::array kNames{"host to host", "host to device", "device to host", "device to device", ""};
  return kNames.at(std::min(static_cast<std::size_t>(direction), kNames.size() - 1));
}

std::string_view memoryText(MemoryKind kind) {
  constexpr std::array kNames{"host stack",         "host globals",    "host heap",     "pinned host memory",
                              "pinned host memory", "managed memory",  "device memory", "CUDA array",
                              "device variable",    "constant memory", "shared memory", "local memory"};
  const auto index = static_cast<std::size_t>(kind);
  return index < kNames.size() ? kNames.at(index) : "memory";
}

std::string cellText(const replay::History& history, trace::TypeId type, const trace::Bytes& bytes) {
  constexpr std::size_t kMostRawBytes = 8;
  const trace::Type& described = history.type(type);
  using enum trace::TypeKind;
  if (described.kind == Opaque || described.size != bytes.size()) {
    return bytes.size() > kMostRawBytes ? "{…}" : fmt::format("{:02x}", fmt::join(bytes, ""));
  }
  if (described.kind == Struct || described.kind == Union || described.kind == Array) {
    return fieldsText(history, type, bytes);
  }
  if (described.kind == Float && bytes.size() == sizeof(float)) return realText<float>(bytes);
  if (described.kind == Float && bytes.size() == sizeof(double)) return realText<double>(bytes);
  return replay::formatValue(described, bytes);
}

AddressBook::AddressBook(const replay::History& history, StepIndex step, bool stable)
    : history_(&history), stable_(stable) {
  if (!stable) return;
  constexpr std::uint64_t kDeviceAlignment = 512;
  constexpr std::uint64_t kHostAlignment = 16;
  Address nextOnHost = 0xa000;
  Address nextOnDevice = 0xd000;
  for (const replay::Allocation& allocation : history.allocations()) {
    const bool onHost = trace::isPageable(allocation.kind);
    const std::uint64_t alignment = onHost ? kHostAlignment : kDeviceAlignment;
    Address& next = onHost ? nextOnHost : nextOnDevice;
    bases_.push_back(next);
    next += ((allocation.range.size / alignment) + 1) * alignment;
  }
  for (const trace::Frame& frame : history.stack(step).frames) stackTop_ = std::max(stackTop_, frame.extent.end());
  if (!history.globals().empty()) {
    firstGlobal_ = std::ranges::min_element(history.globals(), {}, &trace::Variable::address)->address;
  }
}

std::string AddressBook::text(Address address, const replay::Allocation* allocation, MemoryKind kind) const {
  constexpr Address kLastSixDigits = 0xffffff;
  if (!stable_) return fmt::format("{:.2}…{:04x}", fmt::format("{:x}", address), address & 0xffffU);
  Address shown = 0x4000 + (address - firstGlobal_);
  if (allocation != nullptr) {
    shown = bases_.at(allocation - history_->allocations().data()) + (address - allocation->range.address);
  } else if (kind == MemoryKind::Stack) {
    shown = (0x800000 - (stackTop_ - address)) & kLastSixDigits;
  }
  return fmt::format("0x{:x}", shown);
}

}  // namespace memlane::scene
