// The PTX that is added to a function.
#pragma once

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/gpu_checks/instrument/hooks.h"

namespace memlane::gpu_checks {

/// A register or a number that is passed to a hook, or gets its result.
struct Value {
  std::string text;
  unsigned bits = 32;
};

inline Value number(std::uint32_t value) { return {std::to_string(value)}; }

// The registers of each checked function. A function that the kernel calls is handed them.
inline const Value kThread{"%ml_thread", 64};
inline const Value kBlocks{"%ml_blocks", 64};
inline const Value kFootprints{"%ml_footprints", 64};
inline const Value kHeader{"%ml_header"};
inline const Value kStamp{"%ml_stamp"};
inline const Value kDynamicBytes{"%ml_dynamic"};
inline const Value kCellCount{"%ml_cells"};
inline const std::array kContext{kThread, kBlocks, kFootprints, kHeader, kStamp, kDynamicBytes, kCellCount};

/// Their declarations, and those of the registers that any added code may use for a moment: %ml_w0... of 64 bits,
/// %ml_n0... of 32, and the predicates %ml_p0....
std::string commonRegisters();

/// Lines of PTX.
class Code {
 public:
  Code(Hooks& hooks, bool pastesHooks) : hooks_(&hooks), pastesHooks_(pastesHooks) {}

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> line, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), line, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  /// Calls a function of device/hooks.cu.
  void call(std::string_view hook, const std::vector<Value>& arguments, const Value& result = {});
  /// Loads a field of the kernel's Launch, and returns `target`.
  Value load(const Value& target, std::size_t offset);
  /// Sets `target`, of 64 bits, to a register or number that has `bits`, or to a variable's address.
  void widen(std::string_view target, const ptx::Operand& operand, unsigned bits);

  /// Returns a label that no other of this object has.
  std::string newLabel() { return fmt::format("$ml_label{}", labels_++); }

  /// Returns what was added since the last time.
  std::string take() { return std::exchange(text_, {}); }

 private:
  Hooks* hooks_;
  bool pastesHooks_;
  std::string text_;
  unsigned labels_ = 0;
};

/// A register of the function's own, or one that addOrigins has made.
std::string nameOf(const ptx::Operand& operand);

}  // namespace memlane::gpu_checks
