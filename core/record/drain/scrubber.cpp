#include "core/record/drain/scrubber.h"

#include <utility>

namespace memlane::record {
namespace {

constexpr unsigned kHashBits = 18;

std::size_t hashOf(std::uint64_t run) { return (run * 0x9e3779b97f4a7c15) >> (64 - kHashBits); }

/// Calls `visit` with each run of kShortestSecret bytes, as a number, and with the offset of its end.
template <class Text, class Visit>
void forEachRun(const Text& text, const Visit& visit) {
  constexpr std::uint64_t kMask = (std::uint64_t{1} << (8 * Scrubber::kShortestSecret)) - 1;
  std::uint64_t run = 0;
  for (std::size_t end = 1; end <= text.size(); ++end) {
    run = ((run << 8U) | static_cast<std::uint8_t>(text[end - 1])) & kMask;
    if (end >= Scrubber::kShortestSecret) visit(run, end);
  }
}

}  // namespace

Scrubber::Scrubber(const Environment& environment) : hashes_(std::size_t{1} << kHashBits) {
  for (const auto& [name, value] : environment) {
    forEachRun(value, [this](std::uint64_t run, std::size_t /*end*/) {
      runs_.insert(run);
      hashes_[hashOf(run)] = true;
    });
  }
}

void Scrubber::pass(trace::RawRecord&& record, const std::function<void(trace::RawRecord&&)>& onRecord) const {
  if (auto* seen = std::get_if<trace::RawBytes>(&record)) {
    for (auto& [address, bytes] : cut(seen->address, std::move(seen->bytes))) {
      onRecord(trace::RawBytes{seen->call, seen->phase, address, std::move(bytes)});
    }
    return;
  }
  if (auto* stack = std::get_if<trace::RawStack>(&record)) {
    for (auto& [address, bytes] : std::exchange(stack->memory, {})) {
      std::ranges::move(cut(address, std::move(bytes)), std::back_inserter(stack->memory));
    }
  } else if (auto* call = std::get_if<trace::Call>(&record)) {
    blank(call->action);
  }
  onRecord(std::move(record));
}

std::vector<layout::Range> Scrubber::findSecrets(std::span<const std::uint8_t> bytes) const {
  std::vector<layout::Range> secrets;
  forEachRun(bytes, [&](std::uint64_t run, std::size_t end) {
    if (!hashes_[hashOf(run)] || !runs_.contains(run)) return;
    if (secrets.empty() || secrets.back().end() < end - kShortestSecret) secrets.push_back({end - kShortestSecret, 0});
    secrets.back().size = end - secrets.back().address;
  });
  return secrets;
}

std::vector<std::pair<Address, trace::Bytes>> Scrubber::cut(Address address, trace::Bytes bytes) const {
  std::vector<std::pair<Address, trace::Bytes>> pieces;
  std::vector<layout::Range> secrets = findSecrets(bytes);
  if (secrets.empty()) {
    pieces.emplace_back(address, std::move(bytes));
    return pieces;
  }
  secrets.push_back({bytes.size(), 0});
  std::size_t first = 0;
  for (const layout::Range& secret : secrets) {
    const auto kept = std::span(bytes).subspan(first, secret.address - first);
    if (!kept.empty()) pieces.emplace_back(address + first, trace::Bytes(kept.begin(), kept.end()));
    first = secret.end();
  }
  return pieces;
}

void Scrubber::blank(std::span<std::uint8_t> bytes) const {
  for (const layout::Range& secret : findSecrets(bytes))
    std::ranges::fill(bytes.subspan(secret.address, secret.size), 0);
}

void Scrubber::blank(trace::Action& action) const {
  if (auto* launch = std::get_if<trace::Launch>(&action)) {
    for (trace::Bytes& argument : launch->arguments) blank(argument);
  } else if (auto* crash = std::get_if<trace::Crash>(&action)) {
    for (std::uint64_t& value : crash->registers) blank({reinterpret_cast<std::uint8_t*>(&value), sizeof value});
  }
}

}  // namespace memlane::record
