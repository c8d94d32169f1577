#include "core/rules/ledger.h"

namespace memlane::rules {
namespace {

constexpr std::size_t kMostSymptoms = 3;
constexpr std::size_t kMostHarms = 1024;

bool onSameLine(trace::Location a, trace::Location b) { return a.source == b.source && a.line == b.line; }

/// Without debug information all lines are alike, and the words must tell findings apart.
bool isRepeat(const Finding& a, const Finding& b) {
  return a.rule == b.rule && onSameLine(a.location, b.location) && (a.location.line != 0 || a.message == b.message);
}

}  // namespace

std::optional<Ledger::Entry> Ledger::entryFor(const Claim& claim, std::optional<Entry> sibling) const {
  for (const Harm& harm : claim.follows) {
    if (const auto cause = causeOf(harm)) return cause;
  }
  // One missing guard or barrier shows on every line that it should have covered.
  if (sibling && claims_[*sibling].finding.rule == claim.finding.rule) return sibling;
  const auto same =
      std::ranges::find_if(claims_, [&](const Claim& each) { return isRepeat(each.finding, claim.finding); });
  return same == claims_.end() ? std::nullopt : std::optional<Entry>(same - claims_.begin());
}

Ledger::Entry Ledger::enter(Claim claim, std::optional<Entry> sibling) {
  const std::optional<Entry> known = entryFor(claim, sibling);
  const Entry entry = known.value_or(claims_.size());
  for (const Harm& harm : claim.causes) addHarm(entry, harm);
  if (!known) {
    claims_.push_back(std::move(claim));
    return entry;
  }
  const Finding& later = claim.finding;
  Finding& first = claims_[entry].finding;
  if (isRepeat(first, later) && (later.step != first.step || later.message == first.message)) {
    if (later.step != first.step && claim.counts) first.count += later.count;
    first.severity = std::max(first.severity, later.severity);
    claims_[entry].onlyIfHarmful &= claim.onlyIfHarmful;
  } else if (!claim.onlyIfHarmful && later.severity != Severity::Note) {
    addSymptom(entry, {later.location, (later.step == first.step ? "also, " : "later, ") + later.message, later.step},
               later.severity);
  }
  return entry;
}

void Ledger::addSymptom(Entry entry, Note note, Severity severity) {
  Finding& finding = claims_[entry].finding;
  claims_[entry].onlyIfHarmful = false;
  finding.severity = std::max(finding.severity, severity);
  const bool told = std::ranges::any_of(finding.notes, [&](const Note& each) {
    const bool sameTrouble = each.step != note.step && each.message.starts_with("later, ");
    return onSameLine(each.location, note.location) && (each.message == note.message || sameTrouble);
  });
  if (!told && symptoms_[entry]++ < kMostSymptoms) finding.notes.push_back(std::move(note));
}

void Ledger::addHarm(Entry entry, Harm harm) {
  const bool known = std::ranges::any_of(
      harms_, [&](const auto& each) { return each.first.kind == harm.kind && each.first.range.contains(harm.range); });
  if (!known && harm.range.size > 0 && harms_.size() < kMostHarms) harms_.emplace_back(harm, entry);
}

void Ledger::forget(Range range) {
  std::erase_if(harms_, [&](const auto& each) {
    return each.first.kind != Harm::Kind::Host && each.first.range.overlaps(range);
  });
}

std::optional<Ledger::Entry> Ledger::causeOf(Harm harm) const {
  const auto found = std::ranges::find_if(
      harms_, [&](const auto& each) { return each.first.kind == harm.kind && each.first.range.overlaps(harm.range); });
  return found == harms_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Finding> Ledger::findings() && {
  std::vector<Finding> findings;
  for (Claim& claim : claims_) {
    if (!claim.onlyIfHarmful) findings.push_back(std::move(claim.finding));
  }
  return findings;
}

}  // namespace memlane::rules
