// SPDX-License-Identifier: MIT
#include "core/ptx/frame_promotion.h"

#include <map>
#include <string>

namespace memlane::ptx {
namespace {

using Place = std::pair<std::uint32_t, std::uint64_t>;  ///< a frame variable, and an offset in it

/// Overlapping accesses. As all are aligned to their size, the widest holds the others.
struct Piece {
  std::uint32_t size = 0;
  std::uint32_t narrowestStore = ~std::uint32_t{0};
  RegisterId home = 0;
};

std::span<const Operand> dataOf(const Instruction& access) { return access.at(access.is("ld") ? 0 : 1); }

class Promotion {
 public:
  explicit Promotion(Function& function) : function_(function) {
    for (const FrameVariable& variable : function.frame) pinned_.push_back(variable.kind != FrameVariable::Kind::Local);
    forEachInstruction(function, [this](const Instruction& instruction) { survey(instruction); });
    choosePieces();
  }

  bool run() {
    if (pieces_.empty()) return false;
    bool changed = false;
    rewriteInstructions(function_, [&](Instruction&& instruction, std::vector<Instruction>& code) {
      const Operand* address = instruction.find(Operand::Role::Address);
      if (address != nullptr && address->kind == Operand::Kind::Frame && covering(placeOf(*address)) != nullptr) {
        replace(instruction, placeOf(*address), code);
        changed = true;
      } else {
        code.push_back(std::move(instruction));
      }
    });
    return changed;
  }

 private:
  static Place placeOf(const Operand& address) { return {address.index, address.value}; }

  void survey(const Instruction& instruction) {
    for (const Operand& operand : instruction.operands) {
      if (operand.kind != Operand::Kind::Frame) continue;
      if (!isDirectFrameAccess(function_, instruction, operand)) {
        pinned_[operand.index] = true;
        continue;
      }
      const std::uint32_t size = instruction.mnemonic->type().bytes();
      const std::size_t count = dataOf(instruction).size();
      if (count > 1) vectors_.push_back(operand.index);
      for (std::size_t element = 0; element < count; ++element) {
        Piece& piece = pieces_[{operand.index, operand.value + element * size}];
        piece.size = std::max(piece.size, size);
        if (instruction.is("st")) piece.narrowestStore = std::min(piece.narrowestStore, size);
      }
    }
  }

  void choosePieces() {
    std::vector<bool> mixed(pinned_.size());
    for (auto piece = pieces_.begin(); piece != pieces_.end(); ++piece) {
      const Place end{piece->first.first, piece->first.second + piece->second.size};
      for (auto inner = std::next(piece); inner != pieces_.end() && inner->first < end; inner = pieces_.erase(inner)) {
        piece->second.narrowestStore = std::min(piece->second.narrowestStore, inner->second.narrowestStore);
      }
      if (piece->second.narrowestStore < piece->second.size) mixed[piece->first.first] = true;
    }
    // A vector access cannot be split between registers and memory.
    for (const std::uint32_t variable : vectors_) pinned_[variable] = pinned_[variable] || mixed[variable];
    std::erase_if(pieces_, [this](const auto& entry) {
      return pinned_[entry.first.first] || entry.second.narrowestStore < entry.second.size;
    });
    for (auto& [place, piece] : pieces_) piece.home = function_.addRegister(piece.size * 8);
  }

  [[nodiscard]] const std::pair<const Place, Piece>* covering(Place place) const {
    auto found = pieces_.upper_bound(place);
    if (found == pieces_.begin()) return nullptr;
    --found;
    return found->first.first == place.first && place.second < found->first.second + found->second.size ? &*found
                                                                                                        : nullptr;
  }

  void replace(const Instruction& access, Place place, std::vector<Instruction>& code) {
    const Type type = access.mnemonic->type();
    for (const Operand& data : dataOf(access)) {
      const auto& [start, piece] = *covering(place);
      if (access.is("st")) {
        code.push_back(transfer(piece.home, data, type, access.location));
      } else if (data.isRegister()) {
        Operand source = Operand::ofRegister(piece.home);
        if (place != start) {
          const RegisterId shifted = function_.addRegister(piece.size * 8);
          const Operand amount = Operand::immediate((place.second - start.second) * 8);
          code.push_back(
              Instruction::make("shr.u" + std::to_string(piece.size * 8), shifted, {source, amount}, access.location));
          source = Operand::ofRegister(shifted);
        }
        code.push_back(transfer(data.index, source, type, access.location));
      }
      place.second += type.bytes();
    }
  }

  /// Copies a value of `type` between registers that may each be wider than it.
  [[nodiscard]] Instruction transfer(RegisterId result, const Operand& source, Type type, LocationId location) const {
    const unsigned bits = function_.registerBits[result];
    if (bits == type.bits && (!source.isRegister() || function_.registerBits[source.index] == bits)) {
      return Instruction::make(bits == 64 ? "mov.b64" : "mov.b32", result, {source}, location);
    }
    const std::string sign = type.isSigned() ? ".s" : ".u";
    return Instruction::make("cvt" + sign + std::to_string(bits) + sign + std::to_string(type.bits), result, {source},
                             location);
  }

  Function& function_;
  std::vector<bool> pinned_;
  std::vector<std::uint32_t> vectors_;
  std::map<Place, Piece> pieces_;
};

}  // namespace

std::uint64_t accessSize(const Instruction& instruction) {
  return instruction.mnemonic->type().bytes() * dataOf(instruction).size();
}

bool isDirectFrameAccess(const Function& function, const Instruction& instruction, const Operand& address) {
  if (address.kind != Operand::Kind::Frame || address.role != Operand::Role::Address) return false;
  if (!instruction.is("ld") && !instruction.is("st")) return false;
  const FrameVariable& variable = function.frame[address.index];
  const std::uint64_t element = instruction.mnemonic->type().bytes();
  const std::uint64_t size = accessSize(instruction);
  return size > 0 && element <= 8 && address.value % element == 0 && size <= variable.size &&
         address.value <= variable.size - size;
}

bool promoteFrameVariables(Function& function) { return Promotion(function).run(); }

}  // namespace memlane::ptx
