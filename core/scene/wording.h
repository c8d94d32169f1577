// Numbers, addresses and values as the picture writes them.
#pragma once

#include "core/rules/evidence/wording.h"
#include "core/scene/recording.h"

namespace memlane::scene {

/// "2,000,000"
std::string numberText(std::uint64_t number);
/// "180 B", "7.6 MiB"
std::string sizeText(std::uint64_t bytes);
/// "1 byte", "180 bytes", "7.6 MiB"
std::string bytesText(std::uint64_t bytes);
/// "4", "16 × 16"
std::string extentText(trace::Dim3 extent);
/// "host to device"; empty if it is not known.
std::string_view directionText(trace::Direction direction);
/// "host heap", "device memory"
std::string_view memoryText(MemoryKind kind);

/// A value short enough for a cell. Small structs give all their fields; bytes of no type are hexadecimal.
std::string cellText(const replay::History& history, trace::TypeId type, const trace::Bytes& bytes);

/// Shortens addresses. Stable ones are the same in every run of a deterministic program, and keep offsets in a block.
class AddressBook {
 public:
  AddressBook(const replay::History& history, StepIndex step, bool stable);
  [[nodiscard]] std::string text(Address address, const replay::Allocation* allocation, MemoryKind kind) const;

 private:
  const replay::History* history_;
  bool stable_;
  std::vector<Address> bases_;  ///< of each allocation
  Address stackTop_ = 0;
  Address firstGlobal_ = 0;
};

}  // namespace memlane::scene
