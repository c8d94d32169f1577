#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// False only for a variable that gets its value from nowhere but its own declaration.
bool mayBeHandedOn(const Inquiry& inquiry, const Block* home) {
  if (home == nullptr || home->frame != 0 || home->variable->isParameter) return true;
  return inquiry.type(home->type).kind != TypeKind::Pointer ||
         inquiry.code().mayAssign(home->name, inquiry.location().line);
}

}  // namespace

Claim::Claim(const Inquiry& inquiry, std::string message, std::string help)
    : finding{.step = inquiry.index(),
              .location = inquiry.location(),
              .message = std::move(message),
              .help = std::move(help)} {}

Claim::Claim(const Inquiry& launch, const KernelAccess& access, std::string message, std::string help)
    : Claim(launch, std::move(message), std::move(help)) {
  finding.location = access.location;
  finding.count = access.fault.count;
  finding.wrong = {{access.fault.range.address, access.fault.range.size}};
  if (access.inferred) {
    finding.notes.push_back(
        {access.location, "the GPU then reports an illegal address; this is the pointer that explains it"});
  } else {
    finding.notes.push_back(access.launchNote(launch));
  }
  concerns(launch, access.target);
  if (access.stored != nullptr) {
    finding.subjects.push_back(access.stored->location);
    follows.push_back({Harm::Kind::Contents, {access.stored->location, sizeof(Address)}});
  }
}

void Claim::addNotes(const std::vector<Note>& notes) { std::ranges::copy(notes, std::back_inserter(finding.notes)); }

void Claim::concerns(const Inquiry& inquiry, const Target& target) {
  if (target.block != nullptr) finding.subjects.push_back(target.block->range.address);
  const Block* home = target.holder != nullptr ? inquiry.moment().blockAt(target.holder->location) : nullptr;
  if (home != nullptr) {
    finding.subjects.push_back(target.holder->location);
    follows.push_back({Harm::Kind::Contents, {target.holder->location, sizeof(Address)}});
  }
  if (target.block != nullptr || target.freed != nullptr) return;
  follows.push_back({Harm::Kind::Host});
  // Null pointers all look alike, so one that was handed on is taken for the one that is already blamed.
  if (target.isNull() && mayBeHandedOn(inquiry, home)) follows.push_back({Harm::Kind::Contents, kNullPage});
}

void Claim::showsVariablesIn(const Inquiry& inquiry, Snippet text) {
  for (const std::string_view name : identifiersIn(text.text)) {
    if (const Block* variable = inquiry.variable(name)) finding.subjects.push_back(variable->range.address);
  }
}

void Claim::blames(Range block) {
  causes.push_back({Harm::Kind::Block, block});
  follows.push_back({Harm::Kind::Block, block});
}

}  // namespace memlane::rules
