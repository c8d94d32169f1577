// SPDX-License-Identifier: MIT
#include "core/ptx/mnemonic.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <string>

namespace memlane::ptx {
namespace {

using Kind = Type::Kind;

constexpr auto kTypes = std::to_array<std::pair<std::string_view, Type>>({
    {"b8", {Kind::Bits, 8}},
    {"b16", {Kind::Bits, 16}},
    {"b32", {Kind::Bits, 32}},
    {"b64", {Kind::Bits, 64}},
    {"b128", {Kind::Other, 128}},
    {"u8", {Kind::Unsigned, 8}},
    {"u16", {Kind::Unsigned, 16}},
    {"u32", {Kind::Unsigned, 32}},
    {"u64", {Kind::Unsigned, 64}},
    {"s8", {Kind::Signed, 8}},
    {"s16", {Kind::Signed, 16}},
    {"s32", {Kind::Signed, 32}},
    {"s64", {Kind::Signed, 64}},
    {"f16", {Kind::Float, 16}},
    {"f16x2", {Kind::Float, 32, true}},
    {"f32", {Kind::Float, 32}},
    {"f64", {Kind::Float, 64}},
    {"bf16", {Kind::BrainFloat, 16}},
    {"bf16x2", {Kind::BrainFloat, 32, true}},
    {"tf32", {Kind::TensorFloat, 32}},
    {"pred", {Kind::Predicate, 1}},
    {"u16x2", {Kind::Other, 32, true}},
    {"s16x2", {Kind::Other, 32, true}},
    {"e4m3x2", {Kind::Other, 16, true}},
    {"e5m2x2", {Kind::Other, 16, true}},
});

constexpr auto kPure = std::to_array<std::string_view>({
    "abs", "add",  "and", "bfe",  "bfi",  "bfind", "bmsk", "brev",  "clz",  "cnot", "copysign", "cos",
    "cvt", "cvta", "div", "ex2",  "fma",  "lg2",   "lop3", "mad",   "max",  "min",  "mov",      "mul",
    "neg", "not",  "or",  "popc", "prmt", "rcp",   "rem",  "rsqrt", "selp", "set",  "setp",     "shf",
    "shl", "shr",  "sin", "slct", "sqrt", "sub",   "tanh", "testp", "xor",
});

constexpr auto kWithoutResult = std::to_array<std::string_view>(
    {"bar", "barrier", "bra", "brx", "call", "nanosleep", "pmevent", "setmaxnreg", "stackrestore"});

void takeApart(std::string_view text, Mnemonic& parts) {
  parts.text = text;
  parts.opcode = text.substr(0, text.find('.'));
  for (std::string_view rest = text.substr(parts.opcode.size()); !rest.empty();) {
    const std::string_view part = rest.substr(1, rest.find('.', 1) - 1);
    rest.remove_prefix(part.size() + 1);
    if (const std::optional<Type> type = parseType(part)) {
      parts.types.push_back(*type);
    } else {
      parts.modifiers.push_back(part);
    }
  }
  parts.hasResult = std::ranges::count(kWithoutResult, parts.opcode) == 0 || parts.has("red");
  parts.pure = std::ranges::count(kPure, parts.opcode) > 0 && !parts.has("cc");
}

}  // namespace

std::optional<Type> parseType(std::string_view name) {
  const auto* found = std::ranges::find(kTypes, name, &decltype(kTypes)::value_type::first);
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

bool Mnemonic::has(std::string_view modifier) const {
  return std::ranges::any_of(modifiers, [&](std::string_view own) { return own.substr(0, own.find(':')) == modifier; });
}

const Mnemonic& mnemonic(std::string_view text) {
  static std::mutex mutex;
  // Never destroyed: a program may launch kernels from its own static destructors.
  static auto& known = *new std::map<std::string, Mnemonic, std::less<>>;
  const std::scoped_lock lock(mutex);
  auto found = known.find(text);
  if (found == known.end()) {
    found = known.try_emplace(std::string(text)).first;
    takeApart(found->first, found->second);
  }
  return found->second;
}

}  // namespace memlane::ptx
