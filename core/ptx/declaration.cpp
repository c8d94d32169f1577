// SPDX-License-Identifier: MIT
#include "core/ptx/declaration.h"

#include <bit>

namespace memlane::ptx {
namespace {

using Kind = Declaration::Kind;

constexpr std::uint64_t kLargestVariable = std::uint64_t{1} << 40U;

std::uint32_t takeAlignment(Lexer& lexer) {
  const std::uint64_t alignment = lexer.takeInteger();
  if (!std::has_single_bit(alignment) || alignment > (1U << 20U)) lexer.fail("a power of two before this");
  return alignment;
}

std::vector<Declaration> parseParameters(Lexer& lexer) {
  std::vector<Declaration> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    const std::string_view first = lexer.peek();
    lexer.expect(".param");
    parameters.push_back(parseVariable(lexer, Kind::Parameter));
    parameters.back().text = lexer.since(first);
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

/// "name", "generic(name)" and either with an offset.
Relocation parseAddress(Lexer& lexer) {
  Relocation relocation{.symbol = lexer.takeName()};
  if (relocation.symbol == "generic" && lexer.accept("(")) {
    relocation.symbol = lexer.takeName();
    lexer.expect(")");
  }
  relocation.addend = lexer.takeOffset();
  return relocation;
}

void parseElement(Lexer& lexer, Type type, InitialValue& value) {
  std::uint64_t bits = 0;
  std::optional<Relocation> relocation;
  if (lexer.atName()) {
    relocation = parseAddress(lexer);
  } else {
    bits = lexer.takeNumber().bitsAs(type.bits);
  }
  // In a packed struct an address comes a byte at a time: "0xFF00(name)".
  if (!relocation && bits != 0 && lexer.accept("(")) {
    relocation = parseAddress(lexer);
    relocation->shift = std::countr_zero(bits);
    lexer.expect(")");
  }
  if (relocation) {
    relocation->offset = value.bytes.size();
    relocation->size = std::min(type.bytes(), 8U);
    value.relocations.push_back(*relocation);
  }
  for (unsigned byte = 0; byte < type.bytes(); ++byte, bits >>= 8U) value.bytes.push_back(bits);
}

}  // namespace

std::optional<Kind> variableKind(std::string_view directive) {
  if (directive == ".global") return Kind::Global;
  if (directive == ".const") return Kind::Constant;
  if (directive == ".shared") return Kind::Shared;
  if (directive == ".local") return Kind::Local;
  if (directive == ".param") return Kind::Parameter;
  return std::nullopt;
}

Declaration parseVariable(Lexer& lexer, Kind kind) {
  Declaration variable{.kind = kind, .size = 1};
  bool describesTarget = false;  // what follows .ptr is about the memory pointed to
  while (lexer.atDirective()) {
    const std::string_view directive = lexer.take();
    if (directive == ".align") {
      const std::uint32_t alignment = takeAlignment(lexer);
      if (!describesTarget) variable.alignment = alignment;
    } else if (directive == ".attribute") {
      while (!lexer.accept(")")) variable.managed |= lexer.take() == ".managed";
    } else if (directive == ".v2" || directive == ".v4") {
      variable.size = directive.back() - '0';
    } else if (const std::optional<Type> type = parseType(directive.substr(1))) {
      variable.element = *type;
    }
    describesTarget |= directive == ".ptr";
  }
  variable.size *= variable.element.bytes();
  variable.alignment = std::max<std::uint32_t>(variable.alignment, variable.size);
  variable.name = lexer.takeName();
  while (lexer.accept("[")) {
    const std::uint64_t count = lexer.peek() == "]" ? 0 : lexer.takeInteger();
    if (count != 0 && variable.size > kLargestVariable / count) lexer.fail("a smaller array");
    variable.size *= count;
    lexer.expect("]");
  }
  return variable;
}

Declaration parseFunction(Lexer& lexer, Kind kind) {
  Declaration function{.kind = kind};
  function.returned = parseParameters(lexer);
  function.name = lexer.takeName();
  function.parameters = parseParameters(lexer);
  while (lexer.peek() != "{") {
    const std::string_view token = lexer.take();
    if (token == ";") return function;
    if (token == ".pragma") lexer.takeStatement();
    if (token != ".maxntid" && token != ".reqntid") continue;
    function.maxThreads = lexer.takeInteger();
    while (lexer.accept(",")) *function.maxThreads *= lexer.takeInteger();
  }
  function.body = lexer.takeBraces();
  return function;
}

InitialValue initialValue(const Declaration& variable) {
  InitialValue value;
  for (Lexer lexer(variable.initializer); !lexer.atEnd();) {
    if (lexer.accept("{") || lexer.accept("}") || lexer.accept(",")) continue;
    if (value.bytes.size() >= variable.size) lexer.fail("no more elements");
    parseElement(lexer, variable.element, value);
  }
  return value;
}

}  // namespace memlane::ptx
