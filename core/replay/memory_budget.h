// Keeps a small file from expanding into all of the machine's memory.
#pragma once

#include "core/trace/codec.h"
#include "core/trace/limits.h"

namespace memlane::replay {

class MemoryBudget {
 public:
  explicit MemoryBudget(std::uint64_t fileSize)
      : most_(trace::kMemoryForAnyTrace + (trace::kMemoryPerByte * fileSize)) {}

  /// Throws FormatError once the budget is spent.
  void take(std::uint64_t bytes) {
    taken_ += bytes;
    if (taken_ > most_) {
      throw trace::FormatError("its records take more than the limit of " + std::to_string(most_ >> 20) +
                               " MiB of memory for a file of its size");
    }
  }
  void giveBack(std::uint64_t bytes) { taken_ -= std::min(bytes, taken_); }

  /// The bytes in a value's strings and lists.
  template <class T>
  static std::uint64_t heldBy(const T& value) {
    std::uint64_t bytes = 0;
    if constexpr (trace::ByteString<T>) {
      bytes = value.size();
    } else if constexpr (trace::Struct<T>) {
      boost::pfr::for_each_field(value, [&](const auto& field) { bytes += heldBy(field); });
    } else if constexpr (requires { value.begin(); }) {
      for (const auto& element : value) bytes += sizeof element + heldBy(element);
    } else if constexpr (requires { value.has_value(); }) {
      if (value) bytes = heldBy(*value);
    } else if constexpr (requires { value.index(); }) {
      bytes = std::visit([](const auto& held) { return heldBy(held); }, value);
    }
    return bytes;
  }

 private:
  std::uint64_t most_;
  std::uint64_t taken_ = 0;
};

}  // namespace memlane::replay
