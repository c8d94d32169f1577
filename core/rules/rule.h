// What a rule is. A rule looks at the run and makes claims; it never changes anything, and knows no other rule.
#pragma once

#include "core/rules/evidence/kernel_access.h"
#include "core/rules/evidence/origins.h"
#include "core/rules/evidence/wording.h"

namespace memlane::rules {

/// Something that a mistake leaves wrong, and that later trouble can be traced back to.
struct Harm {
  enum class Kind : std::uint8_t {
    Contents,  ///< these bytes don't hold what the program thinks
    Block,     ///< this block is too small, or freed
    Host,      ///< unknown parts of the host's memory were overwritten
  };
  Kind kind = Kind::Host;
  Range range{0, 1};
};

struct Claim {
  /// At the inquiry's step and line.
  Claim(const Inquiry& inquiry, std::string message, std::string help);
  /// At the kernel's line, with a note of the launch.
  Claim(const Inquiry& launch, const KernelAccess& access, std::string message, std::string help);

  void addNotes(const std::vector<Note>& notes);
  /// Makes the target a subject of the picture. If an earlier mistake changed its pointer, this is a symptom of that.
  void concerns(const Inquiry& inquiry, const Target& target);
  /// Makes each variable that `text` names a subject of the picture.
  void showsVariablesIn(const Inquiry& inquiry, Snippet text);
  /// This is one mistake with any other about the size or life of `block`.
  void blames(Range block);

  Finding finding;
  std::vector<Harm> causes;
  std::vector<Harm> follows;   ///< if an earlier finding caused one of these, this becomes a note of it
  StepIndex call = kNoStep;    ///< the one that the finding speaks of, if the finding is shown at a later step
  bool counts = true;          ///< not so for a later sign of a call, or a host access, which is recorded once a site
  bool onlyIfHarmful = false;  ///< the program seems to handle it; reported only if a symptom follows
};

using Verdict = std::optional<Claim>;

/// What must be recorded for a rule to find all that it can.
enum class Needs : std::uint8_t { Calls, Names, HostAccesses, KernelAccesses };

struct Rule {
  std::string_view name;
  Needs needs = Needs::Calls;
  Verdict (*onStep)(const Inquiry& inquiry) = nullptr;
  Verdict (*onKernelFault)(const Inquiry& launch, const KernelAccess& access) = nullptr;
  std::vector<Claim> (*atEnd)(const Program& program) = nullptr;
};

/// A step or a fault goes to the first of these that claims it.
const std::vector<const Rule*>& rulesInOrder();

}  // namespace memlane::rules
