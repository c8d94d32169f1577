// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <map>

#include "core/emulator/kernel/module.h"

namespace memlane::emulator {

/// One source file's device code.
struct CodeUnit {
  Module* module = nullptr;
  std::size_t index = 0;
  std::uint64_t constantBytes = 0;
};

/// A kernel as the host knows it, by the address of its launch stub.
struct Function {
  const CodeUnit* unit = nullptr;
  std::string name;
  const Kernel* kernel = nullptr;
  trace::KernelId id = 0;  ///< 0 until its first launch
  std::optional<std::uint64_t> dynamicSharedLimit;
  std::uint64_t launches = 0;

  [[nodiscard]] std::uint64_t mostThreads() const;
  [[nodiscard]] std::uint64_t mostDynamicSharedBytes() const;
};

struct VariableRegistration {
  CodeUnit* unit = nullptr;
  std::string name;
  Address hostAddress = 0;
  void** managedPointer = nullptr;  ///< for a __managed__ variable: where the host's code looks for its address
};

/// The kernels and variables that the program registers before main. Code that no GPU's compiler would have accepted,
/// or that cannot be read, stops the run.
class ProgramCode {
 public:
  explicit ProgramCode(AddressSpace& memory) : memory_(memory) {}

  CodeUnit& addUnit(std::string_view ptx, bool relocatable);
  void addFunction(const CodeUnit& unit, Address stub, std::string name);
  void addVariable(VariableRegistration variable) { unloaded_.push_back(std::move(variable)); }
  /// Gives the variables that were added their memory. It comes later, since files may refer to each other.
  void loadVariables();
  void reset();

  /// Null if `stub` is no kernel's.
  Function* function(Address stub);
  /// Null if `hostAddress` is not that of a variable's stand-in.
  [[nodiscard]] const Block* variable(Address hostAddress) const;
  /// Of the toolkit that compiled the program, as CUDART_VERSION gives it.
  [[nodiscard]] int cudaVersion() const { return cudaVersion_; }
  [[nodiscard]] bool hasManagedVariables() const { return hasManagedVariables_; }

 private:
  void load(const VariableRegistration& variable);

  AddressSpace& memory_;
  std::deque<Module> modules_;
  Module* relocatable_ = nullptr;
  std::deque<CodeUnit> units_;
  std::map<Address, Function> functions_;
  std::vector<VariableRegistration> unloaded_;
  std::map<Address, const Block*> variables_;
  bool hasManagedVariables_ = false;
  int cudaVersion_ = MEMLANE_CUDA_VERSION;
};

}  // namespace memlane::emulator
