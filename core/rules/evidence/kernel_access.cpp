#include "core/rules/evidence/kernel_access.h"

#include <array>
#include <cstring>

#include "core/rules/evidence/scanning.h"
#include "core/rules/evidence/wording.h"

namespace memlane::rules {
namespace {

constexpr std::int32_t kIllegalAddress = 700;
/// The codes of cudaError_t that the runtime's manual says leave the process unusable.
constexpr std::array kStickyErrors = {kIllegalAddress, 702, 710, 714, 715, 716, 717, 718, 719};

/// A pointer among a launch's arguments.
struct Argument {
  Address value = 0;
  std::string name;
  trace::TypeId type = 0;
  Snippet text;
};

/// Where no types are known, as for a library's kernel, only a word that is the very start of a block passes for one.
std::vector<Argument> untypedPointerArguments(const Inquiry& inquiry) {
  std::vector<Argument> found;
  for (const Address word : replay::wordsOf(*inquiry.as<trace::Launch>())) {
    const Target target = inquiry.target(word);
    const bool isBuffer =
        target.block != nullptr && target.block->range.address == word &&
        (target.block->variable == nullptr || inquiry.type(target.block->type).kind == TypeKind::Array);
    if (isBuffer || (target.freed != nullptr && target.freed->range.address == word)) found.push_back({word});
  }
  return found;
}

std::vector<Argument> pointerArguments(const Inquiry& inquiry) {
  const trace::Launch& launch = *inquiry.as<trace::Launch>();
  const auto& parameters = inquiry.history().kernel(launch.kernel).parameters;
  if (parameters.empty()) return untypedPointerArguments(inquiry);
  std::vector<Argument> found;
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const trace::Bytes& bytes = launch.arguments[index];
    const trace::Parameter parameter = index < parameters.size() ? parameters[index] : trace::Parameter();
    for (const replay::Field& field : replay::pointerFields(inquiry.history(), parameter.type)) {
      if (field.offset > bytes.size() || bytes.size() - field.offset < sizeof(Address)) continue;
      Argument& argument = found.emplace_back();
      std::memcpy(&argument.value, &bytes[field.offset], sizeof(Address));
      argument.type = field.type;
      if (!parameter.name.empty()) argument.name = parameter.name + field.path;
      if (field.path.empty()) argument.text = inquiry.text().argument(index);
    }
  }
  return found;
}

bool leadsTo(const Inquiry& inquiry, Address pointer, const trace::KernelFault& fault) {
  if (fault.kind != FaultKind::NoBlock) return fault.block.contains(pointer);
  const Block* block = inquiry.moment().blockAt(pointer);
  return pointer == fault.pointer || (block != nullptr && block->range.contains(fault.pointer)) ||
         (pointer == 0 && kNullPage.contains(fault.pointer));
}

bool lineMentions(const Inquiry& inquiry, trace::Location location, std::string_view expression) {
  const auto identifiers = identifiersIn(expression.substr(expression.find_last_of(".>") + 1));
  return !identifiers.empty() && inquiry.program().code(location.source).mentions(location.line, identifiers.front());
}

bool isIndexedTwice(const Inquiry& inquiry, trace::Location location, std::string_view name) {
  const std::string_view line = inquiry.program().code(location.source).line(location.line);
  return std::ranges::any_of(occurrencesOf(line, name), [&](std::size_t place) {
    const std::string_view rest = line.substr(place + name.size());
    const std::size_t close = rest.starts_with('[') ? closingBracket(rest, 0) : kNowhere;
    return close != kNowhere && rest.substr(close + 1).starts_with('[');
  });
}

/// The pointers that a kernel could load.
bool isInDeviceReach(const Inquiry& inquiry, const Pointer& pointer) {
  const Block* home = inquiry.moment().blockAt(pointer.location);
  return home != nullptr && !isPageable(home->kind) && pointer.state != PointerState::NotRecorded;
}

/// The element's type in the nearest declaration of a shared array, which no debug information gives; or 0.
trace::TypeId declaredElement(const Inquiry& inquiry, const trace::KernelFault& fault) {
  const Code& code = inquiry.program().code(fault.location.source);
  const auto lines = static_cast<std::uint32_t>(std::ranges::count(code.text(), '\n') + 1);
  for (std::uint32_t line = std::min(fault.location.line, lines); line > 0; --line) {
    if (!code.mentions(line, "__shared__")) continue;
    const auto words = identifiersIn(code.line(line));
    const auto name = std::ranges::find(words, fault.variable);
    if (name == words.end() || name == words.begin()) continue;
    return code.line(line).find('*') < static_cast<std::size_t>(name->data() - code.line(line).data())
               ? 0
               : inquiry.history().typeNamed(name[-1]);
  }
  return 0;
}

/// `type` is that of the kernel's pointer, or 0.
void measureElements(const Inquiry& inquiry, trace::TypeId type, KernelAccess& access) {
  const trace::KernelFault& fault = access.fault;
  trace::TypeId element = type != 0 ? inquiry.type(type).target : access.target.element;
  if (fault.memory == MemoryKind::Shared) element = declaredElement(inquiry, fault);
  const std::uint64_t size = inquiry.type(replay::innermostElement(inquiry.history(), element)).size;
  access.elementSize = std::max({size, fault.range.size, std::uint64_t{1}});
  access.hasRows = inquiry.type(element).kind == TypeKind::Array ||
                   (!fault.variable.empty() && isIndexedTwice(inquiry, fault.location, fault.variable));
}

KernelAccess tie(const Inquiry& inquiry, const trace::KernelFault& fault, const std::vector<Argument>& arguments) {
  KernelAccess access{.fault = fault, .kernel = inquiry.history().label(inquiry.index())};
  access.location = fault.location.line != 0 ? fault.location : inquiry.location();
  const auto likelihood = [&](Address pointer, std::string_view name) {
    if (!leadsTo(inquiry, pointer, fault)) return 0;
    return 1 + (pointer == fault.pointer ? 1 : 0) + (lineMentions(inquiry, fault.location, name) ? 2 : 0);
  };
  int best = 0;
  trace::TypeId type = 0;
  for (const Argument& argument : arguments) {
    if (likelihood(argument.value, argument.name) <= best) continue;
    best = likelihood(argument.value, argument.name);
    access.target = inquiry.target(argument.value, argument.text);
    access.isArgument = true;
    access.name = argument.name;
    type = argument.type;
  }
  for (const Pointer& pointer : inquiry.moment().pointers()) {
    if (likelihood(pointer.value, pointer.name) <= best) continue;
    const bool isSymbol = inquiry.moment().blockAt(pointer.location)->kind == MemoryKind::Symbol;
    if (!isInDeviceReach(inquiry, pointer) && (!isSymbol || !lineMentions(inquiry, fault.location, pointer.name))) {
      continue;
    }
    best = likelihood(pointer.value, pointer.name);
    access.target = inquiry.target(pointer.value);
    access.isArgument = false;
    access.stored = &pointer;
    access.name = pointer.name;
    type = pointer.type;
  }
  if (best == 0) access.target = inquiry.target(fault.kind == FaultKind::NoBlock ? fault.pointer : fault.block.address);
  if (!fault.variable.empty() && fault.kind != FaultKind::Assertion) access.name = access.target.name = fault.variable;
  if (access.name.empty()) access.name = access.target.name;

  measureElements(inquiry, type, access);
  return access;
}

/// How surely a pointer would make a kernel fault: a null one may well be meant as "none".
std::pair<int, FaultKind> suspicion(const Inquiry& inquiry, Address pointer) {
  const Target target = inquiry.target(pointer);
  if (target.block != nullptr) return {isPageable(target.block->kind) ? 4 : 0, FaultKind::NoBlock};
  if (target.freed != nullptr) return {3, FaultKind::Freed};
  return {target.isNull() ? 1 : 2, FaultKind::NoBlock};
}

std::optional<trace::KernelFault> inferFault(const Inquiry& inquiry, const std::vector<Argument>& arguments) {
  const StepIndex error = stickyErrorAfter(inquiry.history(), inquiry.index());
  if (error == kNoStep || inquiry.history().step(error).result->status != kIllegalAddress) return std::nullopt;
  std::vector<Address> pointers;
  pointers.reserve(arguments.size());
  for (const Argument& argument : arguments) pointers.push_back(argument.value);
  for (const Pointer& pointer : inquiry.moment().pointers()) {
    const Block* home = inquiry.moment().blockAt(pointer.location);
    const auto isPassed = [&](const Argument& argument) { return home->range.contains(argument.value); };
    if (!isInDeviceReach(inquiry, pointer)) continue;
    // A variable that is null may well be another kernel's.
    if ((home->allocation->symbol && pointer.value != 0) || std::ranges::any_of(arguments, isPassed))
      pointers.push_back(pointer.value);
  }
  const auto worst =
      std::ranges::max_element(pointers, {}, [&](Address each) { return suspicion(inquiry, each).first; });
  if (worst == pointers.end() || suspicion(inquiry, *worst).first == 0) return std::nullopt;
  const Allocation* freed = inquiry.target(*worst).freed;
  return trace::KernelFault{.kind = suspicion(inquiry, *worst).second,
                            .range = {*worst, 0},
                            .pointer = *worst,
                            .block = freed != nullptr ? freed->range : Range()};
}

}  // namespace

std::string KernelAccess::who() const {
  if (inferred) return "kernel " + kernel;
  const bool firstBlock = fault.thread.block == trace::Dim3();
  return fmt::format("thread {}{} of kernel {}", spelled(fault.thread.thread),
                     firstBlock ? "" : " in block " + spelled(fault.thread.block), kernel);
}

std::string KernelAccess::element() const {
  const Address base =
      fault.variable.empty() && (isArgument || stored != nullptr) ? target.address : fault.block.address;
  const auto offset = static_cast<std::int64_t>(fault.range.address - base);
  const auto size = static_cast<std::int64_t>(elementSize);
  const std::int64_t index = offset < 0 ? ((offset + 1) / size) - 1 : offset / size;
  return hasRows ? fmt::format("element {} of {}", index, name) : fmt::format("{}[{}]", name, index);
}

Note KernelAccess::launchNote(const Inquiry& launch) const {
  const trace::Launch& action = *launch.as<trace::Launch>();
  std::string message = fmt::format("{} is launched here with {} of {}", kernel, counted(volume(action.grid), "block"),
                                    counted(volume(action.block), "thread"));
  if (isArgument && name != target.name) message += fmt::format(", and {} as {}", target.name, name);
  return {launch.location(), message, launch.index()};
}

std::vector<KernelAccess> kernelAccesses(const Inquiry& launch) {
  const replay::Step& step = launch.step();
  if (launch.as<trace::Launch>() == nullptr || step.failed() || (step.effects && step.faults.empty())) return {};
  // On the emulated device, a launch with neither never ran, as after an earlier kernel's failure.
  const trace::Run& run = launch.history().run();
  const bool seenInto =
      run.checksKernels && (run.device == trace::DeviceKind::Emulated || step.effects || !step.faults.empty());
  if (!seenInto && stickyErrorAfter(launch.history(), launch.index()) == kNoStep) return {};

  const std::vector<Argument> arguments = pointerArguments(launch);
  std::vector<KernelAccess> accesses;
  accesses.reserve(step.faults.size());
  for (const trace::KernelFault& fault : step.faults) accesses.push_back(tie(launch, fault, arguments));
  if (const auto fault = seenInto ? std::nullopt : inferFault(launch, arguments)) {
    accesses.emplace_back(tie(launch, *fault, arguments)).inferred = true;
  }
  // A wrong address is the likelier cause of a read of never-written bytes than the other way round.
  std::ranges::stable_partition(accesses,
                                [](const KernelAccess& each) { return each.fault.kind != FaultKind::Unwritten; });
  return accesses;
}

bool isStickyError(const replay::Step& step) {
  return step.failed() && step.result->statusName.starts_with("cuda") &&
         std::ranges::count(kStickyErrors, step.result->status) > 0;
}

std::optional<Address> asPointer(const trace::Bytes& argument) {
  Address pointer = 0;
  if (argument.size() != sizeof pointer) return std::nullopt;
  std::memcpy(&pointer, argument.data(), sizeof pointer);
  return pointer;
}

bool passesNumber(const trace::Launch& launch, std::uint64_t value) {
  return std::ranges::any_of(launch.arguments, [&](const trace::Bytes& argument) {
    std::uint64_t number = 0;
    if (argument.size() < sizeof(int) || argument.size() > sizeof number) return false;
    std::memcpy(&number, argument.data(), argument.size());
    return number == value;
  });
}

StepIndex stickyErrorAfter(const replay::History& history, StepIndex launch) {
  constexpr StepIndex kFurthest = 256;
  for (StepIndex later = launch + 1; later < history.stepCount() && later - launch < kFurthest; ++later) {
    const replay::Step& step = history.step(later);
    if (isStickyError(step)) return later;
    const auto* order = step.as<trace::Order>();
    const auto* copy = step.as<trace::Copy>();
    const bool waited = (order != nullptr && order->kind == trace::Order::Kind::WaitForDevice) ||
                        (copy != nullptr && !copy->async && copy->direction == trace::Direction::DeviceToHost);
    if (waited && step.succeeded()) break;
  }
  return kNoStep;
}

}  // namespace memlane::rules
