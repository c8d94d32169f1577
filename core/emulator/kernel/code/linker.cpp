// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/code/linker.h"

#include <set>
#include <shared_mutex>

#include "core/emulator/kernel/code/decoder.h"
#include "core/emulator/kernel/code/windows.h"

namespace memlane::emulator {
namespace {

using Kind = ptx::Declaration::Kind;
using Linkage = ptx::Declaration::Linkage;

/// What all modules share, since a pointer to a function may pass from one to another.
struct Directory {
  std::shared_mutex mutex;
  std::unordered_map<Address, const Symbol*> functions;
  Address nextShared = kernel::kReservedShared.address + 2 * kernel::kSharedGap;
};

Directory& directory() {
  static auto& instance = *new Directory;  // outlives the program's static destructors
  return instance;
}

Address placeFunction(const Symbol& function) {
  const auto address = reinterpret_cast<Address>(&function);
  const std::scoped_lock lock(directory().mutex);
  directory().functions[address] = &function;
  return address;
}

Address placeShared(const ptx::Declaration& variable) {
  if (variable.size == 0) return kernel::kDynamicShared;
  const std::scoped_lock lock(directory().mutex);
  const Address address = directory().nextShared;
  const Address next = kernel::alignUp(address + variable.size + kernel::kSharedGap, kernel::kSharedGap);
  if (next > kernel::kDynamicShared) throw std::runtime_error("The program's shared variables are too large.");
  directory().nextShared = next;
  return address;
}

trace::MemoryKind memoryKind(const ptx::Declaration& variable) {
  if (variable.managed) return trace::MemoryKind::Managed;
  return variable.kind == Kind::Constant ? trace::MemoryKind::Constant : trace::MemoryKind::Symbol;
}

}  // namespace

Linker::Linker(AddressSpace& memory) : memory_(memory), optimizer_(*this) {}

Linker::~Linker() {
  const std::scoped_lock lock(directory().mutex);
  std::erase_if(directory().functions, [this](const auto& entry) { return entry.second->linker == this; });
}

ptx::Module& Linker::Unit::module() {
  if (!parsed) parsed = std::make_unique<ptx::Module>(text);
  return *parsed;
}

std::size_t Linker::add(std::string_view ptx) {
  units_.push_back({ptx});
  return units_.size() - 1;
}

const ptx::Declaration* Linker::exported(std::string_view name) {
  const ptx::Declaration* weak = nullptr;
  for (Unit& unit : units_) {
    const ptx::Declaration* found = unit.module().find(name);
    if (found == nullptr || (found->isCode() && !found->body)) continue;
    if (found->linkage == Linkage::Visible) return found;
    if (found->linkage == Linkage::Weak && weak == nullptr) weak = found;
  }
  return weak;
}

const ptx::Declaration& Linker::definition(const ptx::Declaration& declaration) {
  const ptx::Declaration* found = declaration.linkage == Linkage::Internal ? nullptr : exported(declaration.name);
  return *(found != nullptr ? found : &declaration);
}

const ptx::Declaration* Linker::lookUp(std::string_view name, std::size_t unit) {
  const ptx::Declaration* own = units_.at(unit).module().find(name);
  return own != nullptr ? own : exported(name);
}

const Symbol& Linker::symbol(const ptx::Declaration& declaration) { return symbols_.at(&definition(declaration)); }

Symbol& Linker::place(const ptx::Declaration& declaration) {
  const ptx::Declaration& defined = definition(declaration);
  if (const auto known = symbols_.find(&defined); known != symbols_.end()) return known->second;
  const Block* block = nullptr;
  if ((defined.kind == Kind::Global || defined.kind == Kind::Constant) && defined.linkage != Linkage::External) {
    block =
        memory_.allocate(memoryKind(defined), std::max<std::uint64_t>(defined.size, 1), {}, std::string(defined.name));
    if (block == nullptr) {
      throw std::runtime_error("The device variable " + std::string(defined.name) + " is too large.");
    }
  }
  Symbol& symbol = symbols_[&defined];
  symbol.declaration = &defined;
  symbol.linker = this;
  symbol.block = block;
  if (block != nullptr) symbol.address = block->range.address;
  if (defined.kind == Kind::Shared) symbol.address = placeShared(defined);
  if (defined.isCode()) symbol.address = placeFunction(symbol);
  unexplored_.push_back(&symbol);
  return symbol;
}

const Symbol& Linker::link(const ptx::Declaration& declaration) {
  const Symbol& root = place(declaration);
  while (!unexplored_.empty()) {
    Symbol& symbol = *unexplored_.back();
    unexplored_.pop_back();
    findReferences(symbol);
    if (symbol.block != nullptr && !symbol.declaration->initializer.empty()) initialize(symbol);
  }
  return root;
}

void Linker::findReferences(Symbol& symbol) {
  const ptx::Declaration& declaration = *symbol.declaration;
  const auto refer = [&](const ptx::Declaration& target, bool called) {
    symbol.references.push_back(&place(target));
    if (target.kind == Kind::Function && !called) pointedTo_.push_back(symbol.references.back());
  };
  for (const ptx::Relocation& relocation : ptx::initialValue(declaration).relocations) {
    if (const ptx::Declaration* target = declaration.module->find(relocation.symbol)) refer(*target, false);
  }
  if (!declaration.body) return;
  ptx::forEachInstruction(declaration.module->body(declaration), [&](const ptx::Instruction& instruction) {
    const bool call = instruction.is("call");
    for (const ptx::Operand& operand : instruction.operands) {
      if (operand.symbol != nullptr) refer(*operand.symbol, call);
      symbol.callsIndirectly |= call && operand.isRegister();
    }
  });
}

void Linker::initialize(const Symbol& variable) {
  const ptx::Declaration& declaration = *variable.declaration;
  ptx::InitialValue value = ptx::initialValue(declaration);
  for (const ptx::Relocation& relocation : value.relocations) {
    const ptx::Declaration* target = declaration.module->find(relocation.symbol);
    const Address address = target == nullptr ? 0 : (symbol(*target).address + relocation.addend) >> relocation.shift;
    std::memcpy(&value.bytes[relocation.offset], &address, relocation.size);
  }
  memory_.write(variable.address, value.bytes);
}

void Linker::resetVariables() {
  for (const auto& [declaration, symbol] : symbols_) {
    if (symbol.block == nullptr) continue;
    memory_.fill(symbol.block->range, 0);
    initialize(symbol);
  }
}

const Block* Linker::findVariable(std::string_view name, std::size_t unit) {
  const ptx::Declaration* variable = lookUp(name, unit);
  return variable == nullptr ? nullptr : link(*variable).block;
}

const Kernel* Linker::findKernel(std::string_view name, std::size_t unit) {
  const ptx::Declaration* declaration = lookUp(name, unit);
  if (declaration == nullptr || declaration->kind != Kind::Kernel) return nullptr;
  const Symbol& entry = link(*declaration);
  if (!entry.declaration->body) return nullptr;
  if (!kernels_.contains(&entry)) kernels_.emplace(&entry, describe(entry));
  return &kernels_.at(&entry);
}

Kernel Linker::describe(const Symbol& entry) const {
  const ptx::Declaration& declaration = *entry.declaration;
  Kernel described{.name = std::string(declaration.name), .maxThreads = declaration.maxThreads, .entry = &entry};
  for (const ptx::Declaration& parameter : declaration.parameters) {
    const auto offset = static_cast<std::uint32_t>(kernel::alignUp(described.argumentBytes, parameter.alignment));
    described.parameters.push_back({offset, static_cast<std::uint32_t>(parameter.size)});
    described.argumentBytes = offset + parameter.size;
  }
  for (const ptx::FrameVariable& variable : declaration.module->body(declaration).frame) {
    if (variable.kind == ptx::FrameVariable::Kind::Local && variable.depth == 0) described.localBytes += variable.size;
  }
  std::set<const Symbol*> seen;
  for (std::vector<const Symbol*> pending{&entry}; !pending.empty();) {
    const Symbol& symbol = *pending.back();
    pending.pop_back();
    if (!seen.insert(&symbol).second) continue;
    pending.insert(pending.end(), symbol.references.begin(), symbol.references.end());
    if (symbol.callsIndirectly) pending.insert(pending.end(), pointedTo_.begin(), pointedTo_.end());
    described.usesHeap |= symbol.declaration->name == "malloc";
    if (symbol.declaration->kind != Kind::Shared) continue;
    described.sharedVariables.push_back(&symbol);
    described.staticSharedBytes += symbol.declaration->size;
  }
  return described;
}

const kernel::Routine& Linker::routine(const Symbol& function) {
  if (const kernel::Routine* known = function.routine.load(std::memory_order_acquire)) return *known;
  Linker& linker = *function.linker;
  const std::scoped_lock lock(linker.decoding_);
  if (function.routine.load() == nullptr) {
    const ptx::Declaration& declaration = *function.declaration;
    linker.routines_.push_back(kernel::decode(linker.optimizer_.prepare(declaration), declaration, linker));
    function.routine.store(&linker.routines_.back(), std::memory_order_release);
  }
  return *function.routine.load();
}

const Symbol* Linker::functionAt(Address address) {
  const std::shared_lock lock(directory().mutex);
  const auto found = directory().functions.find(address);
  return found == directory().functions.end() ? nullptr : found->second;
}

}  // namespace memlane::emulator
