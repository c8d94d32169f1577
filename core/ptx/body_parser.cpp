// SPDX-License-Identifier: MIT
#include "core/ptx/body_parser.h"

#include "core/ptx/control_flow.h"
#include "core/ptx/module.h"

namespace memlane::ptx {
namespace {

using Role = Operand::Role;

constexpr std::uint64_t kMostRegisters = 1U << 24U;
constexpr std::size_t kDeepestScope = 256;

/// A jump whose label has not been looked up yet.
struct PendingJump {
  std::string_view label;
  BlockId from = 0;  ///< the label is this block's first successor
};

/// What is declared between a pair of braces.
struct Scope {
  std::uint32_t id = 0;
  std::unordered_map<std::string_view, Operand> names;
  std::map<std::string_view, std::pair<RegisterId, std::uint64_t>> numberedRegisters;  ///< "%r<9>": first and count
  std::unordered_map<std::string_view, BlockId> labels;
  std::vector<PendingJump> jumps;

  [[nodiscard]] std::optional<Operand> find(std::string_view name) const {
    const std::size_t stem = name.find_last_not_of("0123456789") + 1;
    if (const auto found = numberedRegisters.find(name.substr(0, stem)); found != numberedRegisters.end()) {
      std::uint64_t number = 0;
      for (const char digit : name.substr(stem, 9)) number = number * 10 + (digit - '0');
      if (stem < name.size() && number < found->second.second) return Operand::ofRegister(found->second.first + number);
    }
    const auto found = names.find(name);
    return found == names.end() ? std::nullopt : std::optional(found->second);
  }
};

class BodyParser {
 public:
  explicit BodyParser(const Declaration& function) : module_(*function.module), lexer_(*function.body), scopes_(1) {
    for (const Declaration& variable : function.returned) addToFrame(variable, FrameVariable::Kind::Returned);
    for (const Declaration& variable : function.parameters) addToFrame(variable, FrameVariable::Kind::Parameter);
    current_ = function_.addBlock();
    startBlock();
  }

  Function parse() {
    while (!lexer_.atEnd()) parseStatement();
    while (!scopes_.empty()) closeScope();
    tidyBlocks(function_);
    return std::move(function_);
  }

 private:
  void parseStatement() {
    if (lexer_.accept("{")) {
      if (scopes_.size() > kDeepestScope) lexer_.fail("braces that nest at most 256 deep");
      scopes_.push_back({.id = ++scopeCount_});
    } else if (scopes_.size() > 1 && lexer_.accept("}")) {
      closeScope();
    } else if (lexer_.atDirective()) {
      parseDirective(lexer_.take());
    } else if (lexer_.peek() == "@") {
      parseGuarded();
    } else if (!lexer_.accept(";")) {
      const std::string_view name = lexer_.takeName();
      if (lexer_.accept(":")) {
        parseLabel(name);
      } else {
        parseInstruction(name);
      }
    }
  }

  void closeScope() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const PendingJump& jump : scope.jumps) {
      if (const auto label = scope.labels.find(jump.label); label != scope.labels.end()) {
        function_.blocks[jump.from].successors[0] = label->second;
      } else if (scopes_.empty()) {
        lexer_.fail("the label " + std::string(jump.label));
      } else {
        scopes_.back().jumps.push_back(jump);
      }
    }
  }

  void parseDirective(std::string_view directive) {
    if (directive == ".loc") {
      parseLocation();
    } else if (directive == ".reg") {
      parseRegisters();
    } else if (const std::optional<Declaration::Kind> kind = variableKind(directive)) {
      Declaration variable = parseVariable(lexer_, *kind);
      if (lexer_.accept("=")) variable.initializer = lexer_.takeStatement();
      if (*kind == Declaration::Kind::Local || *kind == Declaration::Kind::Parameter) {
        addToFrame(variable, FrameVariable::Kind::Local);
      } else {
        const Declaration& kept = module_.adopt(std::move(variable));
        scopes_.back().names[kept.name] = {.kind = Operand::Kind::Symbol, .symbol = &kept};
      }
    } else {
      lexer_.takeStatement();
    }
  }

  void addToFrame(const Declaration& variable, FrameVariable::Kind kind) {
    const auto index = static_cast<std::uint32_t>(function_.frame.size());
    const auto depth = static_cast<std::uint32_t>(scopes_.size() - 1);
    function_.frame.push_back({variable.name, kind, variable.size, variable.alignment, scopes_.back().id, depth});
    scopes_.back().names[variable.name] = {.kind = Operand::Kind::Frame, .index = index};
  }

  void parseRegisters() {
    const std::optional<Type> type = parseType(lexer_.take().substr(1));
    if (!type) {
      lexer_.takeStatement();  // vector registers, which compilers do not emit
      return;
    }
    do {
      const std::string_view name = lexer_.takeName();
      if (!lexer_.accept("<")) {
        scopes_.back().names[name] = Operand::ofRegister(function_.addRegister(type->bits));
        continue;
      }
      const std::uint64_t count = lexer_.takeInteger();
      const std::size_t first = function_.registerBits.size();
      if (count > kMostRegisters || first + count > kMostRegisters) lexer_.fail("fewer registers");
      function_.registerBits.resize(first + count, type->bits);
      scopes_.back().numberedRegisters[name] = {first, count};
      lexer_.expect(">");
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  using Coordinates = std::array<std::uint32_t, 3>;  ///< file, line and column

  Coordinates takeCoordinates() {
    Coordinates coordinates{};
    for (std::uint32_t& coordinate : coordinates) coordinate = lexer_.takeInteger();
    return coordinates;
  }

  LocationId addLocation(const Coordinates& place, LocationId inlinedAt) {
    LocationId& latest = latestAt_[place];
    if (latest == 0 || function_.locations[latest].inlinedAt != inlinedAt) {
      latest = function_.locations.size();
      function_.locations.push_back({module_.file(place[0]), place[1], place[2], inlinedAt});
    }
    return latest;
  }

  void parseLocation() {
    const Coordinates place = takeCoordinates();
    LocationId inlinedAt = 0;
    while (lexer_.accept(",")) {
      if (lexer_.take() == "inlined_at") {
        const Coordinates caller = takeCoordinates();
        inlinedAt = latestAt_.contains(caller) ? latestAt_[caller] : addLocation(caller, 0);
      } else {
        lexer_.take();
        lexer_.takeOffset();
      }
    }
    // Line 0 marks code that the optimiser moved, for which the line before is the best guess.
    if (place[1] != 0) location_ = addLocation(place, inlinedAt);
  }

  void parseLabel(std::string_view name) {
    if (lexer_.accept(".branchtargets")) {
      do jumpTables_[name].push_back(lexer_.takeName());
      while (lexer_.accept(","));
    } else {
      startBlock();
      scopes_.back().labels[name] = current_;
    }
  }

  BasicBlock& block() { return function_.blocks[current_]; }

  /// Goes on in a new block, which the current one falls into.
  void startBlock() {
    const BlockId next = function_.addBlock();
    block().successors.push_back(next);
    current_ = next;
  }

  /// Ends the block with a branch that is taken to a first successor which is filled in later.
  BlockId branch(Operand condition, std::string_view text = {}) {
    const BlockId from = current_;
    block().code.push_back({&mnemonic("bra"), {condition}, location_, text});
    block().end = location_;
    block().successors = {0};
    startBlock();
    return from;
  }

  void parseGuarded() {
    const std::string_view at = lexer_.take();
    Operand skip = parseValue(Type{});
    const std::string_view guard = lexer_.since(at);
    skip.negated = !skip.negated;
    const BlockId from = branch(skip, at.substr(0, 0));
    parseInstruction(lexer_.takeName(), guard);
    startBlock();
    function_.blocks[from].successors[0] = current_;
  }

  void parseInstruction(std::string_view name, std::string_view guard = {}) {
    std::string spaced;
    while (lexer_.atDirective()) spaced += lexer_.take();
    Instruction instruction{spaced.empty() ? &mnemonic(name) : &mnemonic(std::string(name) + spaced), {}, location_};
    if (instruction.is("brx")) {
      parseJumpTable();
    } else if (instruction.is("bra") || instruction.is("ret")) {
      if (instruction.is("bra")) {
        scopes_.back().jumps.push_back({lexer_.takeName(), current_});
        block().successors = {0};
      }
      block().end = location_;
      current_ = function_.addBlock();
    } else {
      parseOperands(instruction);
      instruction.text = lexer_.since(name);
      instruction.guard = guard;
      block().code.push_back(std::move(instruction));
    }
  }

  void parseJumpTable() {
    const Operand index = parseValue(Type{});
    lexer_.expect(",");
    std::uint64_t number = 0;
    for (const std::string_view label : jumpTables_[lexer_.takeName()]) {
      const RegisterId chosen = function_.addRegister(1);
      block().code.push_back(
          Instruction::make("setp.eq.u32", chosen, {index, Operand::immediate(number++)}, location_));
      const BlockId from = branch(Operand::ofRegister(chosen));
      scopes_.back().jumps.push_back({label, from});
    }
  }

  void parseOperands(Instruction& instruction) {
    try {
      if (instruction.is("call")) {
        parseCall(instruction);
        return;
      }
      for (std::uint8_t position = 0; !lexer_.accept(";"); ++position) {
        if (position > 0) lexer_.expect(",");
        parseOperand(instruction, position);
      }
    } catch (const ParseError&) {
      instruction.operands.clear();
      lexer_.takeStatement();
    }
  }

  void parseCall(Instruction& call) {
    if (lexer_.accept("(")) {
      parseList(call, 0, Role::Source, ")");
      lexer_.expect(",");
    }
    append(call, 1, Role::Source);
    if (lexer_.accept(",") && lexer_.accept("(")) parseList(call, 2, Role::Source, ")");
    lexer_.takeStatement();  // the prototype of an indirect call
  }

  void parseOperand(Instruction& instruction, std::uint8_t position) {
    if (lexer_.accept("[")) {
      // Textures and surfaces have more within the brackets: [object, {x, y}].
      append(instruction, position, Role::Address);
      while (lexer_.accept(",") && lexer_.accept("{")) parseList(instruction, position, Role::Source, "}");
      lexer_.expect("]");
      return;
    }
    const Role role = position == 0 && instruction.mnemonic->hasResult ? Role::Result : Role::Source;
    do {
      if (lexer_.accept("{")) {
        parseList(instruction, position, role, "}");
      } else {
        append(instruction, position, role);
      }
    } while (lexer_.accept("|"));
  }

  void parseList(Instruction& instruction, std::uint8_t position, Role role, std::string_view closing) {
    if (lexer_.accept(closing)) return;
    do append(instruction, position, role);
    while (lexer_.accept(","));
    lexer_.expect(closing);
  }

  void append(Instruction& instruction, std::uint8_t position, Role role) {
    const std::vector<Type>& types = instruction.mnemonic->types;
    Operand operand = parseValue(types.empty() ? Type{} : types.back());
    if (role == Role::Address || operand.isVariable()) operand.value += lexer_.takeOffset();
    if (role == Role::Result && !operand.isRegister() && operand.kind != Operand::Kind::Sink) {
      if (!instruction.is("cp")) lexer_.fail("a register before this");
      role = Role::Source;  // cp.async.wait_group
    }
    operand.role = role;
    operand.position = position;
    instruction.operands.push_back(operand);
  }

  Operand parseValue(Type type) {
    if (lexer_.atNumber()) return Operand::immediate(lexer_.takeNumber().bitsAs(type.isFloat() ? type.bits : 0));
    const bool negated = lexer_.accept("!");
    const std::string_view name = lexer_.takeName();
    Operand operand = lookUp(name);
    operand.name = name;
    operand.negated = negated;
    return operand;
  }

  Operand lookUp(std::string_view name) {
    for (std::size_t depth = scopes_.size(); depth-- > 0;) {
      if (const std::optional<Operand> operand = scopes_[depth].find(name)) return *operand;
    }
    if (const Declaration* symbol = module_.find(name)) return {.kind = Operand::Kind::Symbol, .symbol = symbol};
    if (name == "_") return {.kind = Operand::Kind::Sink};
    if (name == "WARP_SZ") return Operand::immediate(32);
    return {.kind = Operand::Kind::Special, .special = &mnemonic(name)};
  }

  Module& module_;
  Lexer lexer_;
  Function function_;
  std::vector<Scope> scopes_;
  std::uint32_t scopeCount_ = 0;
  std::map<std::string_view, std::vector<std::string_view>> jumpTables_;
  std::map<Coordinates, LocationId> latestAt_;
  BlockId current_ = 0;
  LocationId location_ = 0;
};

}  // namespace

Function parseBody(const Declaration& function) { return BodyParser(function).parse(); }

}  // namespace memlane::ptx
