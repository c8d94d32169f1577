#pragma once

#include <map>

#include "core/replay/moment.h"
#include "core/rules/evidence/source_text.h"
#include "core/rules/evidence/stream_races.h"

namespace memlane::rules {

using layout::Range;
using layout::Region;
using replay::after;
using replay::Allocation;
using replay::before;
using replay::Block;
using replay::kNoStep;
using replay::Pointer;
using replay::PointerState;
using replay::StepIndex;
using trace::Access;
using trace::MemoryKind;
using trace::TypeKind;

/// No program has memory below this, so such an address is a null pointer with an offset.
inline constexpr Range kNullPage{0, 1 << 16};

/// A run, with its sources scanned as they are needed.
class Program {
 public:
  explicit Program(const replay::History& history) : history_(&history) {}
  [[nodiscard]] const replay::History& history() const { return *history_; }
  [[nodiscard]] const Code& code(trace::SourceId source) const;
  [[nodiscard]] bool endedWell() const;
  [[nodiscard]] const std::map<StepIndex, StreamRace>& streamRaces() const;

 private:
  const replay::History* history_;
  mutable std::map<trace::SourceId, Code> code_;
  mutable std::optional<std::map<StepIndex, StreamRace>> streamRaces_;
};

/// What a pointer that the program used refers to.
struct Target {
  Address address = 0;
  Snippet text;                       ///< the argument as written
  std::string name;                   ///< never empty
  const Pointer* holder = nullptr;    ///< the pointer that the address was taken from
  const Block* block = nullptr;       ///< the live block that it came from, even if the address has left it
  const Allocation* freed = nullptr;  ///< or the freed one
  trace::TypeId element = 0;          ///< what it is taken to point to, without array dimensions

  [[nodiscard]] bool isNull() const { return kNullPage.contains(address); }
  [[nodiscard]] bool onHost() const { return block != nullptr && isHost(block->kind); }
  [[nodiscard]] bool onDevice() const { return block != nullptr && isDevice(block->kind); }
  [[nodiscard]] bool atStart() const { return block != nullptr && address == block->range.address; }
  [[nodiscard]] const Allocation* allocation() const { return block != nullptr ? block->allocation : freed; }
  /// The rows of a pitched block, or null.
  [[nodiscard]] const Region* rows() const;
};

enum class Side : std::uint8_t { Host, Device, Either };

/// Memory that a call was told to read or write: a side of a copy, a memset's range, a library's operand.
struct Use : Target {
  Region region;
  Access access = Access::Read;
  Side expected = Side::Either;
  std::string role;  ///< "destination", "source", "argument A"
  Snippet pitchText;

  [[nodiscard]] bool overruns() const { return block != nullptr && !block->range.contains(region.span()); }
  /// From the block's end to the region's; or the whole region, if it starts outside.
  [[nodiscard]] Region excess() const;
};

/// The arguments of a call that say how much, and which way.
struct SizeText {
  Snippet bytes;  ///< the width, for a pitched call
  Snippet height;
  Snippet direction;
};

/// One step as the rules see it. What is costly is worked out when first asked for.
class Inquiry {
 public:
  Inquiry(const Program& program, StepIndex index) : program_(&program), index_(index) {}
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  ~Inquiry() = default;

  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] const replay::History& history() const { return program_->history(); }
  [[nodiscard]] const trace::Type& type(trace::TypeId id) const { return history().type(id); }
  [[nodiscard]] StepIndex index() const { return index_; }
  [[nodiscard]] const replay::Step& step() const { return history().step(index_); }
  [[nodiscard]] const std::string& callName() const { return step().call.name; }
  [[nodiscard]] trace::Location location() const { return history().location(index_); }
  [[nodiscard]] const Code& code() const { return program_->code(location().source); }
  template <class Action>
  [[nodiscard]] const Action* as() const {
    return step().as<Action>();
  }

  /// Memory just before the step.
  [[nodiscard]] const replay::Moment& moment() const;
  [[nodiscard]] const CallText& text() const;
  [[nodiscard]] SizeText sizeText() const;
  /// A copy's destination and then its source; a memset's range; a library's operands. None for zero bytes.
  [[nodiscard]] const std::vector<Use>& uses() const;
  /// The other side of a copy, or null.
  [[nodiscard]] const Use* opposite(const Use& use) const;
  [[nodiscard]] Target target(Address address, Snippet text = {}) const;
  /// As target(), for an access that no call spells out: prefers the pointers that the step's line mentions.
  [[nodiscard]] Target targetOnLine(Address address) const;
  /// The freed block that `pointer` was allocated with, if it was never set again; another block may be there now.
  [[nodiscard]] const Allocation* outlivedBlock(const Pointer& pointer) const;
  /// The variable that `name` means at this step, or null.
  [[nodiscard]] const Block* variable(std::string_view name) const;
  /// Whether the program looks at the call's status, at once or through cudaGetLastError.
  [[nodiscard]] bool statusIsChecked() const;
  /// Whether the program sees the call's failure and carries on, rather than giving up.
  [[nodiscard]] bool failureIsHandled() const;

 private:
  [[nodiscard]] Target describe(Address address, Snippet text, const Pointer* holder, const Block* block) const;

  const Program* program_;
  StepIndex index_;
  mutable std::optional<replay::Moment> moment_;
  mutable std::optional<CallText> text_;
  mutable std::optional<std::vector<Use>> uses_;
};

}  // namespace memlane::rules
