#pragma once

#include "core/symbols/die.h"
#include "core/trace/raw_records.h"

namespace memlane::symbols {

/// Works out DWARF expressions in one frame of a recorded stack. Gives nothing where the value lives in a register, or
/// depends on one that was not recorded, or on bytes that were not.
class FrameState {
 public:
  /// `function` is the one that the frame belongs to, and `pc` is as its file counts.
  FrameState(const trace::RawStack& stack, const trace::RawFrame& frame, const Die& function, Address pc);

  /// Where a local variable or a parameter lies.
  [[nodiscard]] std::optional<Address> addressOf(const Die& variable) const;
  /// An attribute that is only known at run time, such as the bound of a variable-length array.
  [[nodiscard]] std::optional<std::uint64_t> valueOf(const Die& entry, unsigned attribute) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> evaluate(const Die& entry, unsigned attribute) const;
  [[nodiscard]] std::optional<std::uint64_t> operand(const Dwarf_Op& operation) const;
  [[nodiscard]] std::optional<std::uint64_t> load(Address address, std::uint64_t size = sizeof(Address)) const;

  const trace::RawStack* stack_;
  const trace::RawFrame* frame_;
  Address pc_;
  std::optional<Address> frameBase_;
};

}  // namespace memlane::symbols
