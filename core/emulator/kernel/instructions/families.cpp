// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/families.h"

namespace memlane::emulator::kernel {
namespace {

const Opcode* findIn(Family family, std::string_view name) {
  const auto found = std::ranges::find(family, name, &Opcode::name);
  return found == family.end() ? nullptr : &*found;
}

bool understands(const Opcode& opcode, std::string_view modifier) {
  modifier = modifier.substr(0, modifier.find(':'));
  for (std::string_view rest = opcode.modifiers; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    if (word == modifier) return true;
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  }
  return false;
}

const Opcode* findOpcode(const ptx::Mnemonic& mnemonic) {
  if (const Opcode* opcode = mnemonic.type().isFloat() ? findIn(floatFamily(), mnemonic.opcode) : nullptr) {
    return opcode;
  }
  for (const auto family : {integerFamily, memoryFamily, conversionFamily, bitFamily, comparisonFamily, controlFamily,
                            synchronizationFamily, warpFamily, atomicFamily, textureFamily}) {
    if (const Opcode* opcode = findIn(family(), mnemonic.opcode)) return opcode;
  }
  return nullptr;
}

}  // namespace

void decodeWithFamily(Decoder& decoder) {
  const ptx::Mnemonic& mnemonic = decoder.mnemonic();
  const Opcode* opcode = findOpcode(mnemonic);
  if (opcode == nullptr || std::ranges::count(mnemonic.types, ptx::Type::Kind::Other, &ptx::Type::kind) > 0) {
    throw Unsupported{};
  }
  for (const std::string_view modifier : mnemonic.modifiers) {
    if (!understands(*opcode, modifier)) throw Unsupported{};
  }
  opcode->decode(decoder);
}

}  // namespace memlane::emulator::kernel
