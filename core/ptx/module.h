// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include "core/ptx/declaration.h"
#include "core/ptx/function.h"

namespace memlane::ptx {

/// One PTX file. Bodies, initial values and sections are read only when they are asked for.
/// Whatever reads text throws ParseError if it is not PTX.
class Module {
 public:
  /// `text` must outlive the module.
  explicit Module(std::string_view text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// The definition of a name at file scope, or failing that its declaration; null if there is neither.
  [[nodiscard]] const Declaration* find(std::string_view name) const;
  [[nodiscard]] const std::deque<Declaration>& declarations() const { return declarations_; }
  /// The path that a .file directive gives; empty if there is none.
  [[nodiscard]] std::string_view file(std::uint64_t number) const;

  /// `function` is one of this module's, and has a body.
  const Function& body(const Declaration& function);

  /// Says what number stands for a label or variable. Names of sections and labels within the section need none.
  using Resolver = std::function<std::uint64_t(std::string_view name)>;
  /// The bytes of a section such as ".debug_info"; empty if there is none.
  [[nodiscard]] std::vector<std::uint8_t> section(std::string_view name, const Resolver& resolve) const;

  /// Keeps a variable that is declared in a function but outlives its calls.
  const Declaration& adopt(Declaration variable);

 private:
  void parseDirective(Lexer& lexer);
  void declare(Declaration declaration);

  std::deque<Declaration> declarations_;
  std::unordered_map<std::string_view, const Declaration*> byName_;
  std::map<std::uint64_t, std::string> files_;
  std::multimap<std::string_view, std::string_view> sections_;
  std::unordered_map<const Declaration*, Function> bodies_;
};

}  // namespace memlane::ptx
