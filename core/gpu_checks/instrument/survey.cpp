#include "core/gpu_checks/instrument/survey.h"

#include <bit>
#include <functional>

namespace memlane::gpu_checks {
namespace {

using ptx::Declaration;

/// ptxas takes some twenty seconds for this many, and four times that for twice as many.
constexpr std::size_t kMostChecked = 1024;
static_assert(kMostChecked <= Access::kMostSites);

bool isDynamic(const Declaration* variable) { return variable->size == 0; }

/// The innermost line of the user's own in a chain of inlined calls, or else the outermost; and whether it passes a
/// library.
std::pair<const ptx::Location*, bool> nearestOwn(const ptx::Function& function, ptx::LocationId id) {
  bool inLibrary = false;
  const ptx::Location* location = &function.locations[id];
  for (; !location->isUsersOwn(); location = &function.locations[location->inlinedAt]) {
    inLibrary |= location->isInLibrary();
    if (location->inlinedAt == 0) break;
  }
  return {location, inLibrary};
}

}  // namespace

Survey::Survey(const Declaration& kernel, Definitions& definitions) : definitions_(&definitions) {
  visit(kernel);
  if (sites_ > kMostChecked) description_.refusal = "it is too long";
  // All arrays of unstated size are the same one.
  const auto dynamic = std::ranges::stable_partition(shared_, std::not_fn(isDynamic));
  if (!dynamic.empty()) shared_.erase(dynamic.begin() + 1, dynamic.end());
  for (const Declaration* variable : shared_) {
    description_.sharedVariables.push_back({std::string(variable->name), static_cast<std::uint32_t>(variable->size)});
  }
}

void Survey::visit(const Declaration& function) {
  functions_.push_back(&function);
  callers_.push_back(&function);
  ptx::forEachInstruction(function.module->body(function),
                          [&](const ptx::Instruction& instruction) { inspect(instruction, function); });
  callers_.pop_back();
}

void Survey::inspect(const ptx::Instruction& instruction, const Declaration& function) {
  for (const ptx::Operand& operand : instruction.operands) inspectOperand(operand, function);
  if (const auto access = asMemoryInstruction(instruction)) {
    ++sites_;
    const bool mayPoll = instruction.is("atom") || (access->synchronizes && access->use == Use::Read);
    description_.mayWaitForOtherBlocks |= mayPoll && access->space != Space::Shared;
  } else if (instruction.is("call")) {
    inspectCall(instruction);
  } else if (touchesMemoryUnseen(instruction)) {
    description_.unseen = "it uses the instruction " + std::string(instruction.mnemonic->opcode);
  }
  if (givesUp(instruction)) ++sites_;
  if (instruction.is("alloca")) description_.refusal = "it allocates on its stack";
  if (instruction.is("mapa") || instruction.mnemonic->text.find("shared::cluster") != std::string_view::npos) {
    description_.refusal = "it uses clusters";
  }
  followsRaces_ &= &function == &kernel() || barrierOf(instruction) != Barrier::Whole;
}

// The checks need stack of their own, which the driver provides only where it can tell how deep calls go.
void Survey::inspectCall(const ptx::Instruction& call) {
  const Declaration* callee = calleeOf(call);
  const Declaration* definition = definitionFor(call);
  if (callee == nullptr) {
    description_.refusal = "it calls a virtual function, or one through a pointer";
  } else if (std::ranges::count(callers_, definition) > 0) {
    description_.refusal = "it is recursive";
  } else if (definition != nullptr) {
    if (std::ranges::count(functions_, definition) == 0) visit(*definition);
  } else if (isSystemCall(*callee)) {
    description_.usesHeap |= callee->name == "malloc" || callee->name == "free";
  } else {
    description_.unseen = "it calls a function in another file that memlane cannot add checks to";
    description_.mayWaitForOtherBlocks = true;
  }
}

const Declaration* Survey::definitionFor(const ptx::Instruction& call) const {
  return calleeOf(call) != nullptr ? definitions_->of(*calleeOf(call)) : nullptr;
}

void Survey::inspectOperand(const ptx::Operand& operand, const Declaration& function) {
  if (operand.name.ends_with("_smem_size")) description_.refusal = "it asks for the size of its shared memory";
  const Declaration* variable = operand.symbol;
  if (variable == nullptr || variable->isCode()) return;
  const bool isShared = variable->kind == Declaration::Kind::Shared;
  // The twin would get a variable of its own, or could not name it.
  if (function.module->find(variable->name) != variable && (!isShared || &function != &kernel())) {
    description_.refusal = "a function that it calls has a variable of its own";
  }
  if (isShared && std::ranges::count(shared_, variable) == 0) shared_.push_back(variable);
}

std::uint32_t Survey::indexOf(const Declaration* variable) const {
  if (variable == nullptr || variable->kind != Declaration::Kind::Shared) return kUnknownVariable;
  return isDynamic(variable) ? shared_.size() - 1 : std::ranges::find(shared_, variable) - shared_.begin();
}

std::uint32_t Survey::placeOf(const ptx::Function& function, ptx::LocationId location) {
  const auto [entry, isNew] = places_.try_emplace({&function, location}, description_.places.size());
  if (!isNew) return entry->second;
  const ptx::Location& own = *nearestOwn(function, location).first;
  Place place{.line = lines_.try_emplace({own.file, own.line}, lines_.size()).first->second};
  for (ptx::LocationId id = location; id != 0; id = function.locations[id].inlinedAt) {
    const ptx::Location& link = function.locations[id];
    place.chain.push_back({std::string(link.file), link.line, link.column});
  }
  description_.places.push_back(std::move(place));
  return entry->second;
}

std::optional<std::uint32_t> Survey::addPointer(const std::vector<Argument>& arguments) {
  auto& pointers = description_.pointers;
  const std::size_t index = std::ranges::find(pointers, arguments) - pointers.begin();
  if (arguments.empty() || index == Launch::kMostPointers) return std::nullopt;
  if (index == pointers.size()) pointers.push_back(arguments);
  return index;
}

std::uint32_t Survey::addSite(const ptx::Function& function, ptx::LocationId location, std::string condition) {
  description_.sites.push_back({.place = placeOf(function, location), .condition = std::move(condition)});
  return description_.sites.size() - 1;
}

Access Survey::addSite(const ptx::Function& function, ptx::LocationId location, const MemoryInstruction& access,
                       std::uint32_t root, const Declaration* constant) {
  Site& site = description_.sites.emplace_back(
      Site{access.use, access.size(), access.elementSize, placeOf(function, location), root});
  if (constant != nullptr) site.constant = {std::string(constant->name), static_cast<std::uint32_t>(constant->size)};
  Access bits{};
  bits.site = description_.sites.size() - 1;
  bits.line = std::min(description_.places[site.place].line, Access::kOtherLines);
  if (access.use == Use::Read) {
    bits.taintBit =
        loads_.try_emplace({description_.places[site.place].line, root}, loads_.size()).first->second % kTaintBits;
  }
  bits.sizeLog = std::countr_zero(site.size);
  bits.elementLog = std::countr_zero(site.elementSize);
  bits.kind = static_cast<std::uint32_t>(access.use);
  const bool inLibrary = nearestOwn(function, location).second;
  bits.trusted = access.synchronizes || !followsRaces_ || inLibrary ? 1 : 0;
  bits.inLibrary = inLibrary ? 1 : 0;
  return bits;
}

}  // namespace memlane::gpu_checks
