#include "core/gpu_checks/instrument/twin.h"

#include <boost/algorithm/string/replace.hpp>

#include "core/gpu_checks/instrument/access_checks.h"
#include "core/gpu_checks/instrument/edits.h"
#include "core/gpu_checks/instrument/roots.h"
#include "core/ptx/origins.h"

namespace memlane::gpu_checks {
namespace {

using ptx::Declaration;
using ptx::Instruction;
using ptx::Operand;

/// The time that ptxas takes grows faster than a function does: with this many sites pasted in, it is a few seconds.
constexpr std::size_t kMostPasted = 96;

std::string twinName(const Survey& survey, const Declaration& function) {
  const Declaration& kernel = survey.kernel();
  if (&function == &kernel) return fmt::format("{}{}", kernel.name, kTwinSuffix);
  return fmt::format("{}{}{}", kernel.name, kTwinSuffix,
                     std::ranges::find(survey.functions(), &function) - survey.functions().begin());
}

std::vector<std::string> textsOf(const std::vector<Declaration>& parameters) {
  std::vector<std::string> texts;
  texts.reserve(parameters.size());
  for (const Declaration& parameter : parameters) texts.emplace_back(parameter.text);
  return texts;
}

std::vector<std::string> namesOf(std::span<const Operand> operands) {
  std::vector<std::string> names;
  for (const Operand& operand : operands) names.push_back(nameOf(operand));
  return names;
}

/// A twin needs more registers than its kernel, and must still fit a block of the same size. Functions that are
/// compiled apart cannot be held to that, and the linker would refuse them.
std::string limitsOf(const Declaration& kernel, bool relocatable) {
  return relocatable ? "" : fmt::format(".maxntid {}", kernel.maxThreads.value_or(1024));
}

std::string headerOf(const Survey& survey, const Declaration& function, bool relocatable) {
  std::vector<std::string> parameters = textsOf(function.parameters);
  if (&function == &survey.kernel()) {
    parameters.push_back(
        fmt::format(".param .align {} .b8 ml_launch[{}]", alignof(Launch),
                    offsetof(Launch, pointers) + survey.description().pointers.size() * sizeof(Pointer)));
    return fmt::format(".weak .entry {}({}) {}", twinName(survey, function), fmt::join(parameters, ", "),
                       limitsOf(function, relocatable));
  }
  for (const Value& value : kContext)
    parameters.push_back(fmt::format(".param .b{} {}_given", value.bits, value.text.substr(1)));
  const std::string returned =
      function.returned.empty() ? "" : fmt::format("({})", fmt::join(textsOf(function.returned), ", "));
  return fmt::format(".func {} {}({})", returned, twinName(survey, function), fmt::join(parameters, ", "));
}

/// The description has them, and those of another file would mean nothing here.
std::string withoutLocations(std::string body) {
  boost::replace_all(body, "\t.loc\t", "\t//loc ");
  return body;
}

ptx::Function withOrigins(ptx::Function function) {
  ptx::addOrigins(function);
  return function;
}

class BodyWriter {
 public:
  BodyWriter(Survey& survey, Hooks& hooks, const Declaration& declaration)
      : survey_(survey),
        declaration_(declaration),
        original_(declaration.module->body(declaration)),
        function_(withOrigins(original_)),
        roots_(function_, original_.registerBits.size()),
        taints_(original_),
        firstRoot_(survey.description().sites.size()),
        code_(hooks, survey.siteCount() <= kMostPasted) {}

  /// The added start comes last, since it names variables that the body declares.
  std::string write() {
    for (const ptx::BasicBlock& block : function_.blocks) rewrite(block);
    declareRegisters();
    code_.add("bra $ml_start;\n$ml_body:\n{}\nret;\n$ml_start:",
              withoutLocations(edited(*declaration_.body, std::move(edits_))));
    writeStart();
    code_.add("bra $ml_body;");
    return code_.take();
  }

 private:
  [[nodiscard]] bool hasShared() const { return !survey_.sharedVariables().empty(); }

  void declareRegisters() {
    code_.add("{}", commonRegisters());
    for (std::size_t id = original_.registerBits.size(); id < function_.registerBits.size(); ++id) {
      code_.add(".reg .b64 {};", nameOf(Operand::ofRegister(id)));
    }
    code_.add(".reg .b32 %ml_row<{}>;", kRememberedRows);
    for (std::uint32_t row = 0; row < kRememberedRows; ++row) code_.add("mov.b32 %ml_row{}, 0;", row);
    taints_.declare(code_);
  }

  void writeStart() {
    if (&declaration_ != &survey_.kernel()) {
      for (const Value& value : kContext)
        code_.add("ld.param.b{} {}, [{}_given];", value.bits, value.text, value.text.substr(1));
      return;
    }
    code_.add(".local .align {} .b8 ml_thread[{}];", alignof(Thread), sizeof(Thread));
    code_.add("mov.u64 {0}, ml_thread; cvta.local.u64 {0}, {0};", kThread.text);
    code_.add("mov.u64 %ml_w0, ml_launch; cvta.param.u64 %ml_w0, %ml_w0;");
    code_.call("memlaneStart", {kThread, {"%ml_w0", 64}, code_.load({"%ml_n0"}, offsetof(Launch, announces))});
    code_.load(kBlocks, offsetof(Launch, blocks));
    code_.load(kFootprints, offsetof(Launch, footprints));
    code_.load(kDynamicBytes, offsetof(Launch, dynamicSharedBytes));
    code_.load(kCellCount, offsetof(Launch, cellCount));
    code_.add("mov.b32 {}, 0; mov.b32 {}, 0;", kHeader.text, kStamp.text);
    if (hasShared()) prepareShared();
  }

  void prepareShared() {
    const std::uint32_t count = survey_.sharedVariables().size();
    code_.add("mov.u32 %ml_n0, memlaneDynamicShared;");
    code_.call("memlaneSharedStart", {kThread, {"%ml_n0"}, kDynamicBytes, number(count), kCellCount}, kHeader);
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::vector<Value> variable = sharedVariable(survey_, index, code_);
      code_.call("memlaneSharedDeclare", {kHeader, number(index), variable[0], variable[1], variable[2]});
    }
    code_.call("memlaneSharedReady", {}, kStamp);
  }

  /// What addOrigins has put after an instruction has no text.
  void rewrite(const ptx::BasicBlock& block) {
    const auto isWritten = [](const Instruction& instruction) { return instruction.text.data() != nullptr; };
    std::vector<Instruction> written;
    std::ranges::copy_if(block.code, std::back_inserter(written), isWritten);
    auto upkeep = block.code.begin();
    for (std::size_t index = 0; index < written.size(); ++index) {
      const Instruction& instruction = written[index];
      const std::string skip = code_.newLabel();
      if (!instruction.guard.empty()) code_.add("{} bra {};", opposite(instruction.guard), skip);
      if (index == 0) noteGivingUp(written);
      rewrite(written, index);
      for (upkeep = std::find_if(upkeep, block.code.end(), isWritten) + 1;
           upkeep != block.code.end() && !isWritten(*upkeep); ++upkeep) {
        if (!upkeep->is("setp") && !upkeep->is("bra")) roots_.print(*upkeep, code_);  // those stand for a brx
      }
      if (!instruction.guard.empty()) code_.add("{}:", skip);
      const char* first = instruction.guard.empty() ? instruction.text.data() : instruction.guard.data();
      edits_.push_back({{first, instruction.text.end()}, code_.take()});
    }
  }

  /// At the start of its block, since nothing may come between a call and the stores of its arguments.
  void noteGivingUp(std::span<const Instruction> block) {
    const auto end = std::ranges::find_if(block, givesUp);
    if (end == block.end()) return;
    const bool traps = end->is("trap");
    const std::uint32_t site =
        survey_.addSite(original_, end->location, traps ? "" : conditionOf({block.begin(), end + 1}));
    code_.call("memlaneGiveUp", {kThread, number(site),
                                 number(static_cast<std::uint32_t>(traps ? FaultKind::Trap : FaultKind::Assertion))});
  }

  static std::string opposite(std::string_view guard) {
    const std::size_t negation = guard.find('!');
    return negation == std::string_view::npos ? fmt::format("@!{}", guard.substr(1))
                                              : fmt::format("@{}", guard.substr(negation + 1));
  }

  void rewrite(std::span<const Instruction> block, std::size_t index) {
    const Instruction& instruction = block[index];
    if (instruction.is("bra")) return taints_.use(instruction.operands[0], code_);
    if (auto memory = asMemoryInstruction(instruction)) {
      if (memory->isStore() && ptx::addsToItself(instruction, block.first(index))) memory->use = Use::Update;
      return check(instruction, *memory);
    }
    if (const Declaration* callee = survey_.definitionFor(instruction)) return callTwin(instruction, *callee);
    if (isPrinted(block, index)) {
      for (const Operand& value : instruction.at(1)) taints_.use(value, code_);
    }
    const Barrier barrier = hasShared() ? barrierOf(instruction) : Barrier::None;
    if (barrier == Barrier::Partial) code_.call("memlaneBeLenient", {kHeader, kStamp});
    taints_.follow(instruction, code_);
    code_.add("{}", instruction.text);
    if (barrier == Barrier::Whole) code_.call("memlaneNextEpoch", {kStamp}, kStamp);
  }

  /// The arguments of printf are stored in local memory just before the call.
  [[nodiscard]] bool isPrinted(std::span<const Instruction> block, std::size_t index) const {
    if (!block[index].is("st") || !block[index].mnemonic->has("local")) return false;
    const auto call = std::ranges::find_if(block.subspan(index), calleeOf);
    return call != block.end() && calleeOf(*call)->name == "vprintf" &&
           original_.locations[call->location].line == original_.locations[block[index].location].line;
  }

  void check(const Instruction& instruction, const MemoryInstruction& memory) {
    const Declaration* variable = roots_.variableOf(instruction);
    const std::uint32_t root = firstRoot_ + roots_.numberOf(instruction);
    const Access bits = survey_.addSite(original_, instruction.location, memory, root,
                                        memory.space == Space::Constant ? variable : nullptr);
    const bool mayBeGlobal = memory.space == Space::Global || memory.space == Space::Generic;
    const auto pointer = mayBeGlobal && &declaration_ == &survey_.kernel()
                             ? survey_.addPointer(roots_.argumentsOf(instruction))
                             : std::nullopt;
    CheckedAccess{survey_, function_, taints_, instruction, memory, bits, root, variable, pointer}.write(code_);
  }

  void callTwin(const Instruction& call, const Declaration& callee) {
    std::vector<std::string> arguments = namesOf(call.at(2));
    code_.add("{{");
    for (const Value& value : kContext) {
      arguments.push_back(fmt::format("{}_passed", value.text.substr(1)));
      code_.add(".param .b{0} {1}; st.param.b{0} [{1}], {2};", value.bits, arguments.back(), value.text);
    }
    const std::string returned = call.at(0).empty() ? "" : fmt::format("({}),", fmt::join(namesOf(call.at(0)), ", "));
    code_.add("{} {} {}, ({});\n}}", call.mnemonic->text, returned, twinName(survey_, callee),
              fmt::join(arguments, ", "));
  }

  Survey& survey_;
  const Declaration& declaration_;
  const ptx::Function& original_;
  ptx::Function function_;
  Roots roots_;
  Taints taints_;
  std::uint32_t firstRoot_;  ///< above those of the functions before
  Code code_;
  std::vector<Edit> edits_;
};

}  // namespace

std::string writeTwin(Survey& survey, Hooks& hooks, bool relocatable) {
  std::string prototypes;
  std::string definitions;
  for (const Declaration* function : survey.functions()) {
    const std::string body = BodyWriter(survey, hooks, *function).write();
    const std::string header = headerOf(survey, *function, relocatable);
    if (function != &survey.kernel()) prototypes += header + ";\n";
    definitions += fmt::format("{}\n{{\n{}}}\n", header, body);
  }
  return prototypes + definitions;
}

}  // namespace memlane::gpu_checks
