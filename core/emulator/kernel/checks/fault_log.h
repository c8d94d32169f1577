// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <span>

#include "core/emulator/kernel/checks/region.h"
#include "core/emulator/kernel/code/routine.h"
#include "core/trace/raw_records.h"

namespace memlane::emulator::kernel {

/// One thread doing something wrong, or something that may turn out to be.
struct Incident {
  /// What would excuse it. That is known only when the launch is over.
  enum class Excuse : std::uint8_t {
    None,
    PointerServesOnlyOthers,  ///< no access through the same pointer was within `region`
    WholeBlockAccessed,       ///< the kernel treats the pitched block as so many bytes
  };

  trace::KernelFault::Kind kind{};
  unsigned thread = 0;
  trace::Access access = trace::Access::Read;
  layout::Range range;
  Address pointer = 0;
  Region region;
  Excuse excuse = Excuse::None;
  std::uint64_t root = 0;  ///< tells the pointer from others with the same value
  trace::Access otherAccess = trace::Access::Read;
  unsigned otherThread = 0;
  const Place* otherPlace = nullptr;
};

/// Folds incidents by kind, line and region.
class FaultLog {
 public:
  struct Fault {
    Incident first;  ///< without the region's name, which may not outlive the instruction
    std::string name;
    std::uint64_t block = 0;
    std::vector<const Place*> callStack;
    std::uint64_t line = 0;
    std::uint64_t count = 0;
  };

  /// All incidents in a log that is added to are of the same thread block.
  void add(std::uint64_t block, const Incident& incident, std::span<const Place* const> callStack,
           std::uint64_t count = 1);
  /// `later` is about later blocks.
  void append(FaultLog&& later);

  [[nodiscard]] bool empty() const { return faults_.empty(); }
  /// In the order in which they first happened.
  [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }

 private:
  using Key =
      std::tuple<std::uint64_t, Address, trace::KernelFault::Kind, trace::Access, Incident::Excuse, std::uint64_t>;

  Fault& entryFor(const Incident& incident, std::uint64_t line);

  std::vector<Fault> faults_;
  std::map<Key, std::size_t> indices_;
};

std::vector<trace::RawLocation> locationsOf(std::span<const Place* const> callStack);

}  // namespace memlane::emulator::kernel
