// Shows each step to the rules, and traces what goes wrong later back to the first mistake.
#include "core/rules/diagnose.h"

#include <unordered_map>
#include <utility>

#include "core/rules/consequences.h"

namespace memlane::rules {
namespace {

using replay::History;

/// The recorder captures every step that it can tell is doubtful, but it does not know where variables end.
bool leavesVariable(const History& history, StepIndex step) {
  const auto* copy = history.step(step).as<trace::Copy>();
  if (copy == nullptr) return false;
  const auto isLeft = [&](const trace::Variable& variable) {
    const Range range{variable.address, history.type(variable.type).size};
    const auto leaves = [&](const Region& side) {
      return range.contains(side.address) && !range.contains(side.span());
    };
    return leaves(copy->source) || leaves(copy->destination);
  };
  return std::ranges::any_of(history.globals(), isLeft) ||
         std::ranges::any_of(history.stack(step).frames,
                             [&](const trace::Frame& frame) { return std::ranges::any_of(frame.variables, isLeft); });
}

bool wrecksHost(const Inquiry& inquiry) {
  if (const auto* access = inquiry.as<trace::HostAccess>()) {
    return access->kind <= trace::HostAccess::Kind::BadIndex &&
           (access->access != Access::Read || access->kind == trace::HostAccess::Kind::BadIndex);
  }
  if (inquiry.step().failed() || inquiry.uses().empty()) return false;
  const Use& destination = inquiry.uses().front();
  const auto isOverwritten = [&](const Pointer& pointer) {
    return destination.region.span().contains(pointer.location);
  };
  return destination.access == Access::Write && !destination.onDevice() &&
         (destination.block == nullptr || destination.overruns() ||
          std::ranges::any_of(inquiry.moment().pointers(), isOverwritten));
}

class Examiner {
 public:
  explicit Examiner(const Program& program) : history_(program.history()), program_(program) {}

  std::vector<Finding> run() && {
    for (StepIndex step = 0; step < history_.stepCount(); ++step) examine(step);
    for (const Rule* rule : rulesInOrder()) {
      if (rule->atEnd == nullptr) continue;
      for (Claim& claim : rule->atEnd(program_)) {
        const Inquiry inquiry(program_, claim.finding.step);
        enter(*rule, std::move(claim), inquiry);
      }
    }
    return std::move(ledger_).findings();
  }

 private:
  void examine(StepIndex index) {
    const replay::Step& step = history_.step(index);
    // What would have cleared the last step of a cut trace, such as its result, may be lost.
    const bool isAtCut = !history_.ending() && index + 1 == history_.stepCount();
    if (isAtCut && step.faults.empty() && step.as<trace::Crash>() == nullptr) return;
    if (step.as<trace::Allocate>() != nullptr && step.succeeded())
      startAfresh(*step.as<trace::Allocate>(), step.result->address);
    const Inquiry inquiry(program_, index);
    std::optional<Ledger::Entry> entry = isStickyError(step) && stickyCause_ ? stickyCause_ : judge(inquiry);
    if (isStickyError(step)) noteStickyError(inquiry, entry);
    if (!entry && step.as<trace::Crash>() != nullptr) noteCrash(inquiry);
    if (entry && !step.result && step.as<trace::HostAccess>() == nullptr) unfinished_ = entry;
    if (!entry && !ledger_.empty()) entry = spoiledInput(history_, index, ledger_);
    if (!entry) return;
    for (const Harm& harm : harmDoneBy(history_, index)) ledger_.addHarm(*entry, harm);
  }

  /// A new block, and the pointer that now leads to it, are free of what went wrong there before.
  void startAfresh(const trace::Allocate& request, Address address) {
    ledger_.forget({address, request.width});
    const Range holder{request.holder, request.holder != 0 ? sizeof(Address) : 0};
    const auto cause = ledger_.causeOf({Harm::Kind::Contents, holder});
    if (!cause) return;
    if (cause == ledger_.causeOf({Harm::Kind::Contents, kNullPage})) ledger_.forget(kNullPage);
    ledger_.forget(holder);
  }

  /// Most passes of a long loop are not captured. They share the verdict on their site, or are judged if they show
  /// trouble.
  std::optional<Ledger::Entry> judge(const Inquiry& inquiry) {
    const replay::Step& step = inquiry.step();
    const bool showsTrouble = step.failed() || !step.faults.empty() || leavesVariable(history_, inquiry.index());
    if (!step.captured) {
      if (const auto earlier = entryBySite_.find(step.call.stack); earlier != entryBySite_.end()) {
        if (earlier->second.showedTrouble && !showsTrouble) return std::nullopt;
        ledger_.repeat(earlier->second.entry, step.faults.empty() ? 1 : step.faults.front().count);
        return earlier->second.entry;
      }
      if (!showsTrouble && step.result && step.as<trace::Launch>() == nullptr) return std::nullopt;
    }
    std::optional<Ledger::Entry> entry = judgeCall(inquiry);
    if (entry) addOverrunHarm(inquiry, *entry);
    judgeKernel(inquiry, entry);
    if (entry) entryBySite_[step.call.stack] = {*entry, showsTrouble};
    return entry;
  }

  void addOverrunHarm(const Inquiry& inquiry, Ledger::Entry entry) {
    if (wrecksHost(inquiry)) ledger_.addHarm(entry, {Harm::Kind::Host});
    for (const Use& use : inquiry.uses()) {
      // An offset can take a call clean out of the block that it was meant to fill.
      if (use.access != Access::Read && use.overruns()) {
        ledger_.addHarm(entry, {Harm::Kind::Contents, use.block->range});
      }
    }
  }

  std::optional<Ledger::Entry> judgeCall(const Inquiry& inquiry) {
    if (inquiry.as<trace::Crash>() != nullptr && unfinished_) return std::nullopt;
    for (const Rule* rule : rulesInOrder()) {
      if (Verdict claim = rule->onStep != nullptr ? rule->onStep(inquiry) : std::nullopt) {
        return enter(*rule, std::move(*claim), inquiry);
      }
    }
    return std::nullopt;
  }

  void judgeKernel(const Inquiry& launch, std::optional<Ledger::Entry>& entry) {
    for (const KernelAccess& access : kernelAccesses(launch)) {
      for (const Rule* rule : rulesInOrder()) {
        Verdict claim = rule->onKernelFault != nullptr ? rule->onKernelFault(launch, access) : std::nullopt;
        if (!claim) continue;
        stickyCause_ = entry = enter(*rule, std::move(*claim), launch, entry);
        for (const Harm& harm : harmDoneBy(history_, launch.index())) ledger_.addHarm(*entry, harm);
        break;
      }
    }
    if (entry && !stickyCause_ && stickyErrorAfter(history_, launch.index()) != kNoStep) stickyCause_ = entry;
  }

  /// A claim may blame an earlier step than the one `examined`.
  Ledger::Entry enter(const Rule& rule, Claim claim, const Inquiry& examined,
                      std::optional<Ledger::Entry> sibling = std::nullopt) {
    claim.finding.rule = rule.name;
    claim.counts = claim.counts && history_.step(claim.finding.step).as<trace::HostAccess>() == nullptr;
    const Inquiry blamed(program_, std::min(claim.call, claim.finding.step));
    claim.addNotes(circumstances(blamed.index() == examined.index() ? examined : blamed, claim.finding));
    return ledger_.enter(std::move(claim), sibling);
  }

  void noteStickyError(const Inquiry& inquiry, std::optional<Ledger::Entry> entry) {
    if (std::exchange(stickyErrorSeen_, true)) return;
    if (stickyCause_) {
      const std::string message =
          fmt::format("the kernel's failure surfaces here as {}, and every later call fails too",
                      inquiry.step().result->statusName);
      ledger_.addSymptom(*stickyCause_, {inquiry.location(), message, inquiry.index()}, Severity::Error);
    }
    stickyCause_ = entry;
  }

  void noteCrash(const Inquiry& crash) {
    if (unfinished_) {
      ledger_.addSymptom(*unfinished_, {crash.location(), "the program crashes inside this call", crash.index()},
                         Severity::Error);
    } else if (const auto cause = ledger_.causeOf({Harm::Kind::Host})) {
      ledger_.addSymptom(*cause, crashNote(crash), Severity::Error);
    }
  }

  struct Site {
    Ledger::Entry entry = 0;
    bool showedTrouble = false;  ///< the mistake showed without the bytes, so a pass that is free of it shows too
  };

  const History& history_;
  const Program& program_;
  Ledger ledger_;
  std::unordered_map<trace::StackId, Site> entryBySite_;
  std::optional<Ledger::Entry> stickyCause_;
  bool stickyErrorSeen_ = false;
  std::optional<Ledger::Entry> unfinished_;  ///< a claimed call that never returned
};

void addLimits(const trace::Run& run, Diagnosis& diagnosis) {
  const auto lacks = [&](Needs needs) {
    return (needs == Needs::Names && !run.hasDebugInfo) || (needs == Needs::HostAccesses && !run.checksHostAccesses) ||
           (needs == Needs::KernelAccesses && !run.checksKernels);
  };
  for (const Rule* rule : rulesInOrder()) {
    if (lacks(rule->needs)) diagnosis.unchecked.emplace_back(rule->name);
  }
  std::ranges::sort(diagnosis.unchecked);
  if (!run.hasDebugInfo) {
    diagnosis.remarks.emplace_back(
        "The program has no debug information. For lines and variable names, build it with -g, or give memlane its "
        "sources.");
  }
  if (!run.checksKernels) {
    diagnosis.remarks.emplace_back(
        "Accesses inside kernels were not checked; --device emulated checks each one, given the sources.");
  }
}

}  // namespace

Diagnosis diagnose(const History& history, const Options& options) {
  const Program program(history);
  Diagnosis diagnosis{.findings = Examiner(program).run(), .remarks = history.remarks()};
  std::erase_if(diagnosis.findings, [&](const Finding& finding) {
    return std::ranges::count(options.ignoredRules, finding.rule) > 0 ||
           (options.inlineIgnores &&
            program.code(finding.location.source).ignores(finding.location.line, finding.rule));
  });
  if (!history.ending() || history.ending()->outcome != trace::Outcome::BuildFailed) {
    addLimits(history.run(), diagnosis);
  }
  return diagnosis;
}

}  // namespace memlane::rules
