#pragma once

#include <filesystem>
#include <limits>
#include <memory>
#include <span>

#include "core/trace/records.h"

namespace memlane::replay {

using layout::Range;
using layout::Region;
using trace::MemoryKind;
using trace::Phase;

/// Counts from 0. Users see steps counted from 1.
using StepIndex = std::uint32_t;
inline constexpr StepIndex kNoStep = std::numeric_limits<StepIndex>::max();

struct When {
  StepIndex step = 0;
  Phase phase = Phase::Before;
  auto operator<=>(const When&) const = default;
};
constexpr When before(StepIndex step) { return {step, Phase::Before}; }
constexpr When after(StepIndex step) { return {step, Phase::After}; }

/// A call, a doubtful host access or a crash, with all that came of it. The call ids in its records are cleared.
struct Step {
  /// As recorded, except that a symbol's side of a Copy holds the symbol's device address where there is such a symbol.
  trace::Call call;
  std::optional<trace::Result> result;  ///< none if the call never returned
  std::optional<trace::KernelEffects> effects;
  std::vector<trace::KernelFault> faults;
  bool captured = false;  ///< the host's variables were recorded here; not so for most passes of a long loop

  template <class Action>
  [[nodiscard]] const Action* as() const {
    return std::get_if<Action>(&call.action);
  }
  [[nodiscard]] bool succeeded() const { return result && result->status == 0; }
  [[nodiscard]] bool failed() const { return result && result->status != 0; }
};

/// The aligned 8-byte words of a launch's arguments: every value in them that could be a pointer.
std::vector<Address> wordsOf(const trace::Launch& launch);

/// A block from an allocating call, or a __device__ variable.
struct Allocation {
  MemoryKind kind = MemoryKind::Device;
  Range range;
  std::optional<Region> rows;     ///< of a pitched block
  StepIndex allocated = kNoStep;  ///< kNoStep for a symbol, and for a heap block whose allocation is not a step
  StepIndex freed = kNoStep;
  When from;                    ///< it exists from here...
  When until = after(kNoStep);  ///< ...to just before here
  std::optional<trace::Symbol> symbol;
  std::optional<trace::Annotation> annotation;

  [[nodiscard]] bool liveAt(When when) const { return from <= when && when < until; }
};

enum class ByteState : std::uint8_t { NotRecorded, NeverWritten, Known };

struct Contents {
  trace::Bytes bytes;  ///< zero where not Known
  std::vector<ByteState> states;
  [[nodiscard]] bool known() const;
};

/// A step that wrote to memory. The host's own stores are not among them.
struct Write {
  StepIndex step = 0;
  Region region;
  bool certain = true;  ///< false for a kernel that memlane could not see into, and for a call that never returned
};

/// A whole run, indexed so that memory can be read at any step without replaying up to it. Safe to share between
/// threads. Ids that a damaged trace leaves dangling give empty records.
class History {
 public:
  /// Throws an exception whose message names the file and the cause.
  static History open(const std::filesystem::path& path);
  History(History&&) noexcept;
  History& operator=(History&&) noexcept;
  ~History();

  /// The trace itself, which may have lost its name since it was opened.
  [[nodiscard]] std::span<const std::uint8_t> file() const;
  [[nodiscard]] const trace::Run& run() const;
  [[nodiscard]] const trace::DeviceInfo& device() const;
  /// None if the trace was cut short.
  [[nodiscard]] const std::optional<trace::Ending>& ending() const;
  [[nodiscard]] const std::vector<std::string>& remarks() const;
  [[nodiscard]] const std::string& output() const;

  [[nodiscard]] const std::vector<trace::Source>& sources() const;
  [[nodiscard]] const trace::Source& source(trace::SourceId id) const;
  [[nodiscard]] const trace::Type& type(trace::TypeId id) const;
  /// The type that an Annotation or an Operand names, or 0.
  [[nodiscard]] trace::TypeId typeNamed(std::string_view name) const;
  [[nodiscard]] const trace::Kernel& kernel(trace::KernelId id) const;
  [[nodiscard]] const std::vector<trace::Variable>& globals() const;

  [[nodiscard]] StepIndex stepCount() const;
  [[nodiscard]] const Step& step(StepIndex index) const;
  [[nodiscard]] StepIndex stepOf(trace::CallId call) const;
  [[nodiscard]] const trace::Stack& stack(StepIndex index) const;
  /// The innermost line of the user's own.
  [[nodiscard]] trace::Location location(StepIndex index) const;
  /// The call's name, a launch's kernel, "crash", "host read" or "host write".
  [[nodiscard]] std::string label(StepIndex index) const;

  [[nodiscard]] const std::vector<Allocation>& allocations() const;
  /// The live block that holds `address`, or null.
  [[nodiscard]] const Allocation* allocationAt(Address address, When when) const;
  /// The block that held `address` last, if none does now.
  [[nodiscard]] const Allocation* freedAllocationAt(Address address, When when) const;
  /// The symbol whose host stand-in holds `address`.
  [[nodiscard]] const Allocation* symbolStandingAt(Address address) const;

  /// Ask only for what is shown: the cost grows with the size.
  [[nodiscard]] Contents read(Range range, When when) const;
  /// The sorted parts of `range` that are worth reading: outside them, only a memset's bytes can be Known.
  [[nodiscard]] std::vector<Range> recorded(Range range, When when) const;
  /// The 8 bytes at `address`, if they were recorded.
  [[nodiscard]] std::optional<std::uint64_t> word(Address address, When when) const;
  /// The parts of a device block's `range` that certainly nothing has written yet.
  [[nodiscard]] std::vector<Range> neverWritten(Range range, When when) const;
  /// What the step wrote, or may have.
  [[nodiscard]] std::vector<Write> writesOf(StepIndex index) const;
  /// The writes to any byte of `range` up to `when` and since its block was allocated, latest first.
  [[nodiscard]] std::vector<Write> writesTo(Range range, When when, std::size_t limit = 16) const;

 private:
  struct Index;
  class Reading;
  explicit History(std::unique_ptr<Index> index);
  std::unique_ptr<Index> index_;
};

}  // namespace memlane::replay
