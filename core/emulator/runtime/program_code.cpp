// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/program_code.h"

#include <boost/core/demangle.hpp>
#include <sstream>

#include "core/emulator/runtime/device_model.h"
#include "core/emulator/runtime/handles.h"
#include "core/emulator/runtime/stopping.h"

namespace memlane::emulator {
namespace {

/// These limits are ptxas's to enforce, and a build for the emulated device does not run it.
void enforceLimit(std::string_view user, std::uint64_t bytes, std::string_view memory, std::uint64_t limit) {
  if (bytes <= limit) return;
  record::stopUnsupported(std::string(user) + " uses " + std::to_string(bytes) + " bytes of " + std::string(memory) +
                          " memory, and a GPU allows " + std::to_string(limit) + ": it would not build for one.");
}

/// From the comment that nvcc starts its PTX with.
std::optional<int> releaseOf(std::string_view ptx) {
  const std::string_view heading = ptx.substr(0, ptx.find(".version"));
  std::istringstream text{std::string(heading.substr(std::min(heading.find("release "), heading.size())))};
  std::string word;
  int major = 0;
  char point = 0;
  int minor = 0;
  if (!(text >> word >> major >> point >> minor)) return std::nullopt;
  return (major * 1000) + (minor * 10);
}

}  // namespace

std::uint64_t Function::mostThreads() const {
  return std::min<std::uint64_t>(kernel->maxThreads.value_or(model::kThreadsPerBlock), model::kThreadsPerBlock);
}

std::uint64_t Function::mostDynamicSharedBytes() const {
  return dynamicSharedLimit.value_or(model::kSharedBytesPerBlock - kernel->staticSharedBytes);
}

CodeUnit& ProgramCode::addUnit(std::string_view ptx, bool relocatable) {
  cudaVersion_ = releaseOf(ptx).value_or(cudaVersion_);
  Module* module = relocatable ? relocatable_ : nullptr;
  if (module == nullptr) module = &modules_.emplace_back(memory_);
  if (relocatable) relocatable_ = module;
  return units_.emplace_back(CodeUnit{module, orStop([&] { return module->add(ptx); })});
}

void ProgramCode::addFunction(const CodeUnit& unit, Address stub, std::string name) {
  functions_.try_emplace(stub, Function{&unit, std::move(name)});
}

void ProgramCode::loadVariables() {
  for (const VariableRegistration& variable : std::exchange(unloaded_, {})) load(variable);
}

void ProgramCode::load(const VariableRegistration& variable) {
  CodeUnit& unit = *variable.unit;
  const Block* block = orStop([&] { return unit.module->variable(variable.name, unit.index); });
  if (block == nullptr) return;
  Address hostAddress = variable.hostAddress;
  if (variable.managedPointer != nullptr) {
    hostAddress = block->range.address;
    *variable.managedPointer = pointerTo(hostAddress);
    hasManagedVariables_ = true;
  }
  if (!variables_.emplace(hostAddress, block).second) return;
  record::declareSymbol({variable.name, block->kind, hostAddress, block->range.address, block->range.size});
  if (block->kind != trace::MemoryKind::Constant) return;
  unit.constantBytes += block->range.size;
  enforceLimit("The file that defines " + boost::core::demangle(variable.name.c_str()), unit.constantBytes,
               "__constant__", model::kConstantBytes);
}

void ProgramCode::reset() {
  for (Module& module : modules_) orStop([&] { module.resetVariables(); });
  for (auto& [stub, function] : functions_) function.dynamicSharedLimit.reset();
}

Function* ProgramCode::function(Address stub) {
  const auto found = functions_.find(stub);
  if (found == functions_.end()) return nullptr;
  Function& function = found->second;
  if (function.kernel != nullptr) return &function;
  function.kernel = orStop([&] { return function.unit->module->kernel(function.name, function.unit->index); });
  if (function.kernel == nullptr) return nullptr;
  enforceLimit("The kernel " + boost::core::demangle(function.name.c_str()), function.kernel->staticSharedBytes,
               "static __shared__", model::kSharedBytesPerBlock);
  return &function;
}

const Block* ProgramCode::variable(Address hostAddress) const {
  const auto found = variables_.find(hostAddress);
  return found == variables_.end() ? nullptr : found->second;
}

}  // namespace memlane::emulator
