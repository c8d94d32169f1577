#include "core/rules/evidence/wording.h"

#include <array>

namespace memlane::rules {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string sized(std::uint64_t bytes) {
  // Exact counts can be checked against the source, so they are kept while they are short enough to read.
  if (bytes < 100'000'000) return counted(bytes, "byte");
  constexpr std::array kUnits = {"MiB", "GiB", "TiB", "PiB", "EiB"};
  double amount = static_cast<double>(bytes) / (1 << 20);
  std::size_t unit = 0;
  while (amount >= 1000) {
    amount /= 1024;
    ++unit;
  }
  return fmt::format("{:.3g} {}", amount, kUnits.at(unit));
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return text;
}

std::string withArticle(std::string_view noun) {
  const bool vowelSound = noun.find_first_of("aeioAEIO") == 0 || noun.starts_with("un");
  return fmt::format("{} {}", vowelSound ? "an" : "a", noun);
}

std::string_view verb(trace::Access access) {
  if (access == trace::Access::ReadWrite) return "updates";
  return access == trace::Access::Read ? "reads" : "writes";
}

std::string_view whereabouts(trace::MemoryKind kind) {
  using enum trace::MemoryKind;
  switch (kind) {
    case Stack: return "on the host's stack";
    case Global: return "among the host's globals";
    case Heap: return "on the host's heap";
    case Pinned:
    case Registered: return "in pinned host memory";
    case Managed: return "in managed memory";
    case Constant: return "in constant memory";
    case Shared: return "in shared memory";
    case Local: return "in a thread's local memory";
    default: return "in device memory";
  }
}

std::string spelled(trace::Dim3 index) {
  if (index.z != 0) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  return index.y != 0 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

}  // namespace memlane::rules
