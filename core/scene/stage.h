#pragma once

#include <map>

#include "core/replay/moment.h"
#include "core/scene/threads.h"
#include "core/scene/wording.h"

namespace memlane::scene {

using trace::Phase;

/// Bytes that the step does something to.
struct Mark {
  enum class Kind : std::uint8_t {
    Read,
    Written,
    Wrong,
    Current,  ///< the access of the thread or warp in focus
    Sector,   ///< what the memory system moves for it
  };
  Kind kind = Kind::Read;
  Region region;
  bool ghost = false;  ///< asked for, by a call that was refused or never returned
  /// A byte of the block that was meant, which `region` may leave or miss.
  Address owner = 0;
};

/// The part of one of a region's rows that lies in some range.
struct RowPart {
  std::uint64_t row = 0;
  Range bytes;
};
std::vector<RowPart> partsOf(const Region& region, Range within, std::size_t limit = 64);
bool touches(const Region& region, Range range);

/// All that is known of one step, before anything is laid out. For one thread at a time.
class Stage {
 public:
  Stage(const Recording& recording, StepIndex index, bool stableAddresses = false);

  /// Keeps who takes part in the step and forgets what it does to them, for a picture that asks what will happen.
  void hideOutcome();
  /// Marks what one thread or warp does in place of the whole launch.
  void focusOn(const ThreadFocus& focus);

  [[nodiscard]] const Recording& recording() const { return *recording_; }
  [[nodiscard]] const replay::History& history() const { return recording_->history; }
  [[nodiscard]] StepIndex index() const { return index_; }
  [[nodiscard]] const replay::Step& step() const { return standIn_ ? *standIn_ : history().step(index_); }
  [[nodiscard]] const rules::Finding* finding() const { return finding_; }
  /// Whether the step shows an error or a warning.
  [[nodiscard]] bool showsMistake() const { return finding_ != nullptr && finding_->severity != rules::Severity::Note; }
  /// Whether the call never returns because the next step is a crash.
  [[nodiscard]] bool crashesInside() const;
  /// The step's own copy, or the one that a doubtful host access goes back to; else null.
  [[nodiscard]] const trace::Copy* copy() const;
  [[nodiscard]] const std::vector<Mark>& marks() const { return marks_; }
  /// With the outcome hidden or a thread in focus, a byte of each block that takes part; else empty.
  [[nodiscard]] const std::vector<Address>& participants() const { return participants_; }
  [[nodiscard]] const ThreadFocus& focus() const { return focus_; }
  [[nodiscard]] const AddressBook& addresses() const { return addresses_; }

  [[nodiscard]] const replay::Moment& moment(Phase phase) const { return momentAt({index_, phase}); }
  /// Any other moment, kept once it has been asked for.
  [[nodiscard]] const replay::Moment& momentAt(replay::When when) const;
  /// The block that holds `address` after the step, or else before it.
  [[nodiscard]] const replay::Block* blockAt(Address address) const;
  /// A freed block as it was last known.
  [[nodiscard]] const replay::Block* lastSeen(const replay::Allocation& freed) const;
  /// What a pointer with this value would be, wherever it is kept.
  [[nodiscard]] replay::PointerState stateOf(Address value, Phase phase) const;
  /// The type of the values that a copy last put in `range`, or 0.
  [[nodiscard]] trace::TypeId copiedType(Range range, Phase phase) const;
  /// Whether the pointer at `location` is about to take the block that the step's malloc or new returns. The program
  /// stores that after the call, so it is read at the next step.
  [[nodiscard]] bool takesResult(Address location) const;
  /// "line 32", with the file if it is not this step's.
  [[nodiscard]] std::string lineText(trace::Location location) const;
  /// The block's name; failing that, "block of step 7".
  [[nodiscard]] std::string titleOf(const replay::Block& block) const;
  /// `address` as the program would write it: "votes", "&values", "row + 16 bytes", "a null pointer".
  [[nodiscard]] std::string nameOf(Address address) const;

 private:
  [[nodiscard]] std::string nameOfStray(Address address) const;
  void markAction();
  void markHostAccess(const trace::HostAccess& access);
  void markKernel();
  void markSubjects();

  const Recording* recording_;
  StepIndex index_;
  const rules::Finding* finding_;
  AddressBook addresses_;
  std::vector<Mark> marks_;
  std::optional<replay::Step> standIn_;
  std::vector<Address> participants_;
  ThreadFocus focus_;
  mutable std::map<replay::When, std::shared_ptr<const replay::Moment>> moments_;
};

}  // namespace memlane::scene
