// The few words beneath a block that say what the step does to it.
#include <fmt/format.h>

#include "core/scene/caption.h"
#include "core/scene/cast.h"
#include "core/scene/refusal.h"

namespace memlane::scene {
namespace {

std::string faultText(const trace::KernelFault& fault) {
  const std::string who = fmt::format("{} {}", threadText(fault.thread), rules::verb(fault.access));
  const std::string more = fault.count > 1 ? fmt::format(" ({} such accesses)", numberText(fault.count)) : "";
  using enum trace::KernelFault::Kind;
  switch (fault.kind) {
    case OutOfBounds: return fmt::format("{} outside it{}", who, more);
    case Padding: return fmt::format("{} the padding{}", who, more);
    case Misaligned:
      return fmt::format("{} {} at offset {}, which is no multiple of {}", who, sizeText(fault.range.size),
                         fault.range.address - fault.block.address, fault.range.size);
    case Unwritten: return fmt::format("{} bytes that nothing wrote{}", who, more);
    case SharedRace:
      return fmt::format("{} what {} {}, with no barrier between", who, threadText(fault.otherThread),
                         rules::verb(fault.otherAccess));
    default: return fmt::format("{} here{}", who, more);
  }
}

class Remarker {
 public:
  Remarker(const Stage& stage, const Item& item) : stage_(stage), item_(item), block_(item.block.range) {}

  std::vector<Remark> remarks() {
    if (item_.kind == Item::Kind::Kernel) return onKernel();
    if (item_.kind == Item::Kind::Gauge || item_.rank == Rank::Rest) return {};
    if (item_.kind != Item::Kind::Nowhere) onOverrun();
    onCopy();
    onFaults();
    if (stage_.showsMistake()) onMistake();
    if (item_.isSubject && stage_.step().failed()) onRefusal();
    onLife();
    if (item_.form.columnMajor) add(Tone::Muted, "column-major");
    return remarks_;
  }

 private:
  void add(Tone tone, std::string text) { remarks_.push_back({std::move(text), tone}); }

  [[nodiscard]] std::vector<Remark> onKernel() const {
    const replay::Step& step = stage_.step();
    if (step.result && step.failed() && step.faults.empty()) {
      const std::optional<BadExtent> bad = badExtentOf(step);
      return {{"never ran: " + (bad ? bad->text : step.result->statusName), Tone::Wrong}};
    }
    std::vector<Remark> remarks;
    for (const trace::KernelFault& fault : step.faults) {
      if (fault.range.size > 0) continue;
      remarks.push_back(
          {fmt::format("{} stops at {}", threadText(fault.thread), stage_.lineText(fault.location)), Tone::Wrong});
    }
    return remarks;
  }

  void onOverrun() {
    const bool refused = stage_.step().failed();
    const bool byKernel = stage_.step().as<trace::Launch>() != nullptr;
    const auto report = [&](Range outside, std::string_view where) {
      if (outside.size == 0) return;
      std::string text = fmt::format("{}{} {}", refused ? "would reach " : "", sizeText(outside.size), where);
      std::string names = neighboursIn(outside);
      if (names.empty() && item_.block.kind == MemoryKind::Stack) names = "its neighbours on the stack";
      if (!names.empty() && !refused) text += ", over " + names;
      add(Tone::Wrong, std::move(text));
    };
    if (const auto* access = stage_.step().as<trace::HostAccess>(); access != nullptr && access->range.size == 0) {
      if (item_.extent != block_) add(Tone::Wrong, fmt::format("index {} is outside it", access->index));
      return;
    }
    if (byKernel) return;  // the fault names one access of many, so its distance would understate
    report({item_.extent.address, block_.address - item_.extent.address}, "before the start");
    report({block_.end(), item_.extent.end() - block_.end()}, "past the end");
  }

  [[nodiscard]] std::string neighboursIn(Range outside) const {
    std::vector<std::string> names;
    for (const replay::Block& block : stage_.moment(Phase::Before).blocks()) {
      const auto hits = [&](const Mark& mark) { return touches(mark.region, block.range.intersection(outside)); };
      if (block.name.empty() || !block.range.overlaps(outside) || std::ranges::none_of(item_.marks, hits)) continue;
      if (names.size() == 2) return fmt::format("{} and more", fmt::join(names, ", "));
      names.push_back(block.name);
    }
    return rules::listed(names);
  }

  void onCopy() {
    const auto* copy = stage_.step().as<trace::Copy>();
    if (copy == nullptr) return;
    if (item_.extent.contains(copy->source.address)) onSide(copy->source, "read");
    if (!item_.extent.contains(copy->destination.address)) return;
    onSide(copy->destination, "written");
    if (stage_.step().failed()) add(Tone::Wrong, "refused: nothing was copied");
    if (!stage_.step().result) add(Tone::Wrong, stage_.crashesInside() ? "cut short by the crash" : "never finished");
    const trace::Direction went = trueDirection(stage_.history(), stage_.index(), *copy);
    if (stage_.showsMistake() && copy->direction < trace::Direction::Inferred && copy->direction != went) {
      add(Tone::Wrong,
          fmt::format("goes {}, but the call says {}", directionText(went), directionText(copy->direction)));
    }
  }

  void onSide(const Region& side, std::string_view verb) {
    const Form& form = item_.form;
    if (side.rowCount() > 1 && form.hasRows() && side.pitch != form.pitch) {
      add(Tone::Wrong, fmt::format("rows {} {} apart, not {}", verb, sizeText(side.pitch), sizeText(form.pitch)));
    } else if (side.rowCount() == 1 && form.padded() && side.width > form.width && side.width != block_.size) {
      add(Tone::Wrong, fmt::format("{} in one piece, but the rows lie {} apart", verb, sizeText(form.pitch)));
    } else if (stage_.showsMistake() && side.address == block_.address && side.span().size < block_.size &&
               item_.kind == Item::Kind::Live && stage_.step().succeeded()) {
      const bool rows = side.rowCount() > 1 && form.hasRows();
      const std::uint64_t whole = rows ? form.width : block_.size;
      if (side.width < whole) {
        add(Tone::Wrong,
            fmt::format("{} of {} {}{}", sizeText(side.width), sizeText(whole), verb, rows ? " in each row" : ""));
      }
    }
  }

  void onFaults() {
    const auto fault = std::ranges::find_if(stage_.step().faults, [&](const trace::KernelFault& one) {
      return one.range.size > 0 && block_.contains(one.block.size > 0 ? one.block.address : one.range.address);
    });
    if (fault != stage_.step().faults.end()) add(Tone::Wrong, faultText(*fault));
  }

  [[nodiscard]] std::string stepText(StepIndex step) const {
    const trace::Location place = stage_.history().location(step);
    return fmt::format("{}, {}", stage_.history().label(step),
                       place.line != 0 ? stage_.lineText(place) : fmt::format("step {}", step + 1));
  }

  void onHostAccess(const trace::HostAccess& access) {
    using enum trace::HostAccess::Kind;
    const StepIndex cause = stage_.history().stepOf(access.cause);
    if (cause >= stage_.history().stepCount()) return;
    if (!block_.contains(access.range.address)) {
      if (access.kind == Unwritten && !item_.marks.empty()) add(Tone::Wrong, "nothing ever wrote it here");
      return;
    }
    add(Tone::Wrong, access.kind == Pending ? fmt::format("the host {} this while {}, may still be at work",
                                                          rules::verb(access.access), stepText(cause))
                                            : "fetched by " + stepText(cause));
  }

  void onMistake() {
    const replay::Step& step = stage_.step();
    const replay::Allocation* allocation = item_.block.allocation;
    const bool marked = std::ranges::count(item_.marks, Mark::Kind::Wrong, &Mark::kind) > 0;
    const auto* crash = step.as<trace::Crash>();
    if (const auto* access = step.as<trace::HostAccess>()) onHostAccess(*access);
    if (crash != nullptr && marked && trace::isDevice(item_.block.kind)) {
      add(Tone::Wrong, fmt::format("the host {} here, but only the device can", rules::verb(crash->access)));
    }
    if (const auto* fill = step.as<trace::Fill>();
        fill != nullptr && marked && item_.form.elementSize > 1 && item_.form.elementSize <= sizeof(Address)) {
      const trace::Bytes element(item_.form.elementSize, static_cast<std::uint8_t>(fill->value));
      add(Tone::Wrong, fmt::format("each element's bytes become {:02x}", fmt::join(element, " ")));
    }
    if (allocation == nullptr || allocation->allocated == replay::kNoStep || item_.kind != Item::Kind::Live) return;
    if (const auto* free = step.as<trace::Free>(); free != nullptr && marked && block_.contains(free->address)) {
      add(Tone::Wrong, fmt::format("given to {}; it came from {}", step.call.name, stepText(allocation->allocated)));
    } else if (item_.isSubject && !item_.block.reachable && !item_.vanishes && marked &&
               stage_.finding()->wrong.empty()) {
      add(Tone::Wrong, "no pointer leads here any more; from " + stepText(allocation->allocated));
    }
  }

  void onRefusal() {
    if (const auto remark = remarkOnHandle(stage_, block_)) remarks_.push_back(*remark);
    const auto* call = stage_.step().as<trace::OtherCall>();
    const bool isScalar = item_.block.variable != nullptr && block_.size <= sizeof(Address);
    if (call != nullptr && isScalar && std::ranges::count(call->arguments, block_.address) > 0) {
      add(Tone::Muted, "meant for the result, but the call fails");
    }
  }

  [[nodiscard]] bool standInIsWritten() const {
    const replay::Allocation* allocation = item_.block.allocation;
    return allocation != nullptr && allocation->symbol && std::ranges::any_of(stage_.marks(), [&](const Mark& mark) {
             return mark.kind == Mark::Kind::Written && !mark.ghost && item_.marks.empty() &&
                    stage_.history().symbolStandingAt(mark.region.address) == allocation;
           });
  }

  void onLife() {
    const replay::History& history = stage_.history();
    if (item_.kind == Item::Kind::Freed && item_.block.allocation->freed != replay::kNoStep) {
      add(Tone::Wrong, "freed on " + stage_.lineText(history.location(item_.block.allocation->freed)));
    }
    if (item_.block.kind == MemoryKind::Global && history.symbolStandingAt(block_.address) != nullptr) {
      add(Tone::Muted, "only the host's stand-in for the device variable");
    }
    if (stage_.showsMistake() && standInIsWritten()) add(Tone::Wrong, "what kernels see");
    if (item_.kind != Item::Kind::Live || item_.rank != Rank::Touched || trace::isHost(item_.block.kind)) return;
    const std::vector<replay::Write> writes = history.writesTo(block_, replay::after(stage_.index()), 1);
    if (!writes.empty() && writes.front().certain && writes.front().step != stage_.index() &&
        history.step(writes.front().step).as<trace::Copy>() == nullptr) {
      add(Tone::Muted, "written by " + stepText(writes.front().step));
    }
  }

  const Stage& stage_;
  const Item& item_;
  Range block_;
  std::vector<Remark> remarks_;
};

}  // namespace

std::vector<Remark> remarksOn(const Stage& stage, const Item& item) { return Remarker(stage, item).remarks(); }

}  // namespace memlane::scene
