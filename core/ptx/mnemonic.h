// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace memlane::ptx {

struct Type {
  enum class Kind : std::uint8_t { Bits, Unsigned, Signed, Float, BrainFloat, TensorFloat, Predicate, Other };
  Kind kind = Kind::Other;
  std::uint8_t bits = 0;  ///< of the whole, for a pair
  bool pair = false;      ///< f16x2 and its like

  [[nodiscard]] constexpr bool isInteger() const { return kind <= Kind::Signed; }
  [[nodiscard]] constexpr bool isSigned() const { return kind == Kind::Signed; }
  [[nodiscard]] constexpr bool isFloat() const { return kind == Kind::Float || kind == Kind::BrainFloat; }
  /// f16 or bf16, alone or in a pair.
  [[nodiscard]] constexpr bool isHalf() const { return isFloat() && (bits == 16 || pair); }
  [[nodiscard]] constexpr unsigned bytes() const { return (bits + 7U) / 8U; }
  bool operator==(const Type&) const = default;
};

/// `name` has no dot: "u32".
std::optional<Type> parseType(std::string_view name);

/// An instruction's name taken apart: "ld.global.v2.f32" has the opcode "ld", two modifiers and one type.
struct Mnemonic {
  std::string_view text;
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Type> types;
  bool hasResult = false;  ///< its first operand is written, unless that is an address
  bool pure = false;       ///< its results depend on its operands alone, and it does nothing else

  /// "shared" also matches "shared::cta".
  [[nodiscard]] bool has(std::string_view modifier) const;
  [[nodiscard]] Type type(std::size_t index = 0) const { return index < types.size() ? types[index] : Type{}; }
};

/// The same object for the same text, alive until the process ends. May be called from any thread.
const Mnemonic& mnemonic(std::string_view text);

}  // namespace memlane::ptx
