// SPDX-License-Identifier: MIT
#include "core/ptx/pair_copies.h"

#include "core/ptx/declaration.h"

namespace memlane::ptx {
namespace {

using Window = std::span<Instruction* const>;

bool isWordAccess(const Instruction& access, std::string_view opcode) {
  return access.is(opcode) && access.operands.size() == 2 && access.mnemonic->type().bits == 32 &&
         access.mnemonic->modifiers.empty();
}

/// The compiler stores the words of an aggregate last first, which nothing written member by member does.
bool storesInReverse(Window stores, const Operand& first, const Operand& second) {
  const auto storesValue = [](const Instruction& store, const Operand& value) {
    return isWordAccess(store, "st") && store.operands[1].isRegister() && store.operands[1].index == value.index;
  };
  return storesValue(*stores[0], second) && storesValue(*stores[1], first) &&
         stores[0]->location == stores[1]->location;
}

void joinStores(Window stores) {
  stores[1]->mnemonic = &mnemonic("st.v2.b32");
  stores[1]->operands.push_back(stores[0]->operands[1]);
  stores[0]->mnemonic = nullptr;
}

bool joinCopy(const Function& function, Window code) {
  const auto startsPair = [&](const Operand& address) {
    return address.kind == Operand::Kind::Frame && address.value == 0 && function.frame[address.index].alignedPair;
  };
  if (!isWordAccess(*code[0], "ld") || !isWordAccess(*code[1], "ld") || code[0]->location != code[3]->location) {
    return false;
  }
  if (!storesInReverse(code.last(2), code[0]->operands[0], code[1]->operands[0])) return false;
  if (!startsPair(code[0]->operands[1]) && !startsPair(code[3]->operands[0])) return false;
  code[0]->mnemonic = &mnemonic("ld.v2.b32");
  code[0]->operands.insert(code[0]->operands.begin() + 1, code[1]->operands[0]);
  code[1]->mnemonic = nullptr;
  joinStores(code.last(2));
  return true;
}

bool joinMadePair(Window code) {
  if (!code[0]->is("call") || code[0]->at(1).empty() || code[0]->at(1)[0].symbol == nullptr) return false;
  const std::string_view callee = code[0]->at(1)[0].symbol->name;
  if (!callee.ends_with("11make_float2Eff") && !callee.ends_with("9make_int2Eii") &&
      !callee.ends_with("10make_uint2Ejj"))
    return false;
  const std::span<const Operand> words = code[1]->at(0);
  if (!code[1]->is("ld") || words.size() != 2 || !storesInReverse(code.last(2), words[0], words[1])) return false;
  joinStores(code.last(2));
  return true;
}

}  // namespace

void joinPairCopies(Function& function) {
  constexpr std::size_t kWindow = 4;
  for (BasicBlock& block : function.blocks) {
    std::vector<Instruction*> recent;
    for (Instruction& instruction : block.code) {
      if (!instruction.is("add")) recent.push_back(&instruction);
      if (recent.size() < kWindow) continue;
      const Window code = Window(recent).last(kWindow);
      if (joinCopy(function, code) || joinMadePair(code)) recent.clear();
    }
    std::erase_if(block.code, [](const Instruction& instruction) { return instruction.mnemonic == nullptr; });
  }
}

}  // namespace memlane::ptx
