// SPDX-License-Identifier: MIT
// The instructions that the emulator knows, a table for each family.
#pragma once

#include "core/emulator/kernel/code/decoder.h"

namespace memlane::emulator::kernel {

struct Opcode {
  std::string_view name;
  void (*decode)(Decoder& decoder);
  std::string_view modifiers = {};  ///< all that it understands, separated by spaces; any other makes it unsupported
};

using Family = std::span<const Opcode>;

Family atomicFamily();
Family bitFamily();
Family comparisonFamily();
Family controlFamily();
Family conversionFamily();
Family floatFamily();  ///< takes precedence for instructions of a floating-point type
Family integerFamily();
Family memoryFamily();
Family synchronizationFamily();
Family textureFamily();
Family warpFamily();

/// Throws Unsupported if no family knows the decoder's instruction.
void decodeWithFamily(Decoder& decoder);

// Code that no instruction of its own stands for.
void emitReturn(Decoder& decoder);
void emitRefusal(Decoder& decoder, std::string what);
Slot emitFrameAddress(Decoder& decoder, std::uint64_t offset);
Slot emitSpecialRegister(Decoder& decoder, std::string_view name);

/// The entry of a table of pairs whose first member the instruction has as a modifier.
template <class Table>
auto chosenBy(const Decoder& decoder, const Table& table) {
  for (const auto& [modifier, choice] : table) {
    if (decoder.has(modifier)) return choice;
  }
  throw Unsupported{};
}

/// `make(T{})`, for the unsigned T whose slot holds a value of `type`.
template <class Make>
auto byWidth(ptx::Type type, Make make) {
  return type.bits > 32 ? make(U64{}) : make(U32{});
}

/// As byWidth(), but with the type's sign.
template <class Make>
auto bySignAndWidth(ptx::Type type, Make make) {
  if (!type.isSigned()) return byWidth(type, make);
  return type.bits > 32 ? make(S64{}) : make(S32{});
}

/// For a generic lambda whose operands all have the instruction's type.
template <class Function>
LaneOp unsignedBinary(ptx::Type type, Function function) {
  return byWidth(type, [=]<class T>(T) { return vectorOp<T, T>(function); });
}

template <class Function>
LaneOp signedBinary(ptx::Type type, Function function) {
  return bySignAndWidth(type, [=]<class T>(T) { return vectorOp<T, T>(function); });
}

}  // namespace memlane::emulator::kernel
