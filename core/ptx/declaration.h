// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
#include <vector>

#include "core/ptx/lexer.h"
#include "core/ptx/mnemonic.h"

namespace memlane::ptx {

class Module;

/// Something with a name: a variable, a function or a kernel.
struct Declaration {
  enum class Kind : std::uint8_t { Global, Constant, Shared, Local, Parameter, Function, Kernel };
  enum class Linkage : std::uint8_t { Internal, Visible, Weak, External };

  std::string_view name;
  Kind kind = Kind::Global;
  Linkage linkage = Linkage::Internal;
  Module* module = nullptr;

  Type element;
  std::uint64_t size = 0;  ///< 0 for an array of unstated size
  std::uint32_t alignment = 1;
  bool managed = false;
  std::string_view initializer;
  std::string_view text;  ///< of a parameter, as written

  std::vector<Declaration> returned;
  std::vector<Declaration> parameters;
  std::optional<std::uint32_t> maxThreads;
  std::optional<std::string_view> body;

  [[nodiscard]] bool isCode() const { return kind >= Kind::Function; }
};

/// The kind of variable that a directive such as ".shared" declares.
std::optional<Declaration::Kind> variableKind(std::string_view directive);

/// Reads what follows the state space, up to an initializer: ".align 4 .b8 tile[1024]".
Declaration parseVariable(Lexer& lexer, Declaration::Kind kind);

/// Reads what follows .func or .entry, with the body or the ';'.
Declaration parseFunction(Lexer& lexer, Declaration::Kind kind);

/// Bytes of an initial value that hold an address, or one byte of it.
struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t shift = 0;  ///< the address is shifted right by this many bits first
  std::string_view symbol;
  std::uint64_t addend = 0;
};

struct InitialValue {
  std::vector<std::uint8_t> bytes;  ///< the rest of the variable is zeros
  std::vector<Relocation> relocations;
};

InitialValue initialValue(const Declaration& variable);

}  // namespace memlane::ptx
