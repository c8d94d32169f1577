#pragma once

#include "core/rules/rule.h"

namespace memlane::rules {

/// Keeps one finding for each cause. A repeat adds to its count, and a symptom becomes one of its notes.
class Ledger {
 public:
  using Entry = std::size_t;

  /// Returns the entry that the claim became, or became part of. `sibling` is one from the same launch.
  Entry enter(Claim claim, std::optional<Entry> sibling = std::nullopt);
  void repeat(Entry entry, std::uint64_t times) { claims_[entry].finding.count += times; }
  void addSymptom(Entry entry, Note note, Severity severity);

  void addHarm(Entry entry, Harm harm);

  void forget(Range range);
  [[nodiscard]] std::optional<Entry> causeOf(Harm harm) const;
  [[nodiscard]] bool empty() const { return claims_.empty(); }

  std::vector<Finding> findings() &&;

 private:
  [[nodiscard]] std::optional<Entry> entryFor(const Claim& claim, std::optional<Entry> sibling) const;

  std::vector<Claim> claims_;
  std::vector<std::pair<Harm, Entry>> harms_;
  std::map<Entry, std::size_t> symptoms_;
};

}  // namespace memlane::rules
