// SPDX-License-Identifier: MIT
#include "core/ptx/module.h"

#include "core/ptx/body_parser.h"

namespace memlane::ptx {
namespace {

using Linkage = Declaration::Linkage;

Linkage takeLinkage(Lexer& lexer) {
  if (lexer.accept(".visible")) return Linkage::Visible;
  if (lexer.accept(".weak") || lexer.accept(".common")) return Linkage::Weak;
  return lexer.accept(".extern") ? Linkage::External : Linkage::Internal;
}

bool isDefinition(const Declaration& declaration) {
  return declaration.isCode() ? declaration.body.has_value() : declaration.linkage != Linkage::External;
}

/// Assembles ".b8 1, 2" and ".b32 label+4" lines.
class SectionAssembler {
 public:
  void add(std::string_view text) {
    unsigned size = 1;
    for (Lexer lexer(text); !lexer.atEnd();) {
      if (lexer.accept(",")) continue;
      if (lexer.atNumber()) {
        append(lexer.takeInteger(), size);
        continue;
      }
      const std::string_view word = lexer.take();
      if (const auto type = word.starts_with(".b") ? parseType(word.substr(1)) : std::nullopt) {
        size = std::min(type->bytes(), 8U);
      } else if (lexer.accept(":")) {
        labels_[word] = bytes_.size();
      } else {
        references_.push_back({bytes_.size(), size, 0, word, lexer.takeOffset()});
        append(0, size);
      }
    }
  }

  std::vector<std::uint8_t> finish(const Module::Resolver& resolve) {
    for (const Relocation& reference : references_) {
      std::uint64_t value = reference.addend;
      if (const auto label = labels_.find(reference.symbol); label != labels_.end()) {
        value += label->second;
      } else if (!reference.symbol.starts_with('.')) {
        value += resolve(reference.symbol);
      }
      for (unsigned byte = 0; byte < reference.size; ++byte, value >>= 8U) bytes_[reference.offset + byte] = value;
    }
    return std::move(bytes_);
  }

 private:
  void append(std::uint64_t value, unsigned size) {
    for (unsigned byte = 0; byte < size; ++byte, value >>= 8U) bytes_.push_back(value);
  }

  std::vector<std::uint8_t> bytes_;
  std::vector<Relocation> references_;
  std::unordered_map<std::string_view, std::uint64_t> labels_;
};

}  // namespace

Module::Module(std::string_view text) {
  for (Lexer lexer(text); !lexer.atEnd();) parseDirective(lexer);
}

void Module::parseDirective(Lexer& lexer) {
  const Linkage linkage = takeLinkage(lexer);
  if (!lexer.atDirective()) lexer.fail("a directive");
  const std::string_view directive = lexer.take();
  if (const std::optional<Declaration::Kind> kind = variableKind(directive)) {
    Declaration variable = parseVariable(lexer, *kind);
    variable.linkage = linkage;
    if (lexer.accept("=")) {
      variable.initializer = lexer.takeStatement();
    } else {
      lexer.expect(";");
    }
    declare(std::move(variable));
  } else if (directive == ".func" || directive == ".entry") {
    Declaration function =
        parseFunction(lexer, directive == ".func" ? Declaration::Kind::Function : Declaration::Kind::Kernel);
    function.linkage = linkage;
    declare(std::move(function));
  } else if (directive == ".file") {
    const std::uint64_t number = lexer.takeInteger();
    files_[number] = lexer.takeString();
    while (lexer.accept(",")) lexer.take();
  } else if (directive == ".section") {
    const std::string_view name = lexer.take();
    sections_.emplace(name, lexer.takeBraces());
  } else if (directive == ".version" || directive == ".target" || directive == ".address_size") {
    do lexer.take();
    while (lexer.accept(","));
  } else if (directive == ".alias") {
    const std::string_view alias = lexer.takeName();
    lexer.expect(",");
    byName_[alias] = find(lexer.takeName());
    lexer.expect(";");
  } else {
    lexer.takeStatement();
  }
}

void Module::declare(Declaration declaration) {
  const Declaration*& known = byName_[declaration.name];
  if (known == nullptr || !isDefinition(*known)) known = &adopt(std::move(declaration));
}

const Declaration& Module::adopt(Declaration variable) {
  variable.module = this;
  return declarations_.emplace_back(std::move(variable));
}

const Declaration* Module::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

std::string_view Module::file(std::uint64_t number) const {
  const auto found = files_.find(number);
  return found == files_.end() ? std::string_view() : found->second;
}

const Function& Module::body(const Declaration& function) {
  auto found = bodies_.find(&function);
  if (found == bodies_.end()) found = bodies_.emplace(&function, parseBody(function)).first;
  return found->second;
}

std::vector<std::uint8_t> Module::section(std::string_view name, const Resolver& resolve) const {
  SectionAssembler assembler;
  for (auto [part, end] = sections_.equal_range(name); part != end; ++part) assembler.add(part->second);
  return assembler.finish(resolve);
}

}  // namespace memlane::ptx
