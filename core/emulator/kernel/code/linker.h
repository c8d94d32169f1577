// SPDX-License-Identifier: MIT
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "core/emulator/kernel/code/optimizer.h"
#include "core/emulator/kernel/code/routine.h"
#include "core/emulator/kernel/module.h"
#include "core/ptx/module.h"

namespace memlane::emulator {

/// A variable or function that has been given its address.
struct Symbol {
  const ptx::Declaration* declaration = nullptr;
  Linker* linker = nullptr;
  Address address = 0;           ///< 0 if nothing defines it
  const Block* block = nullptr;  ///< for a global or constant variable
  std::vector<const Symbol*> references;
  bool callsIndirectly = false;
  mutable std::atomic<const kernel::Routine*> routine = nullptr;
};

/// Resolves names across the files of a Module, places variables, and has functions decoded when they are first called.
class Linker {
 public:
  explicit Linker(AddressSpace& memory);
  ~Linker();

  std::size_t add(std::string_view ptx);
  const Kernel* findKernel(std::string_view name, std::size_t unit);
  const Block* findVariable(std::string_view name, std::size_t unit);
  void resetVariables();

  /// The definition that a use of `declaration` leads to; itself if there is none.
  const ptx::Declaration& definition(const ptx::Declaration& declaration);
  /// For anything that a kernel or variable which was looked up can reach.
  const Symbol& symbol(const ptx::Declaration& declaration);

  // These two may be called from any thread during a launch.
  static const kernel::Routine& routine(const Symbol& function);
  /// The function, in any module, that a pointer leads to; or null.
  static const Symbol* functionAt(Address address);

 private:
  struct Unit {
    std::string_view text;
    std::unique_ptr<ptx::Module> parsed;
    ptx::Module& module();
  };

  const ptx::Declaration* lookUp(std::string_view name, std::size_t unit);
  const ptx::Declaration* exported(std::string_view name);
  /// Places `declaration` and all that it can reach.
  const Symbol& link(const ptx::Declaration& declaration);
  Symbol& place(const ptx::Declaration& declaration);
  void findReferences(Symbol& symbol);
  void initialize(const Symbol& variable);
  [[nodiscard]] Kernel describe(const Symbol& entry) const;

  AddressSpace& memory_;
  std::deque<Unit> units_;
  std::unordered_map<const ptx::Declaration*, Symbol> symbols_;
  std::vector<Symbol*> unexplored_;
  std::vector<const Symbol*> pointedTo_;  ///< functions whose address is taken
  std::unordered_map<const Symbol*, Kernel> kernels_;
  std::mutex decoding_;
  kernel::Optimizer optimizer_;
  std::deque<kernel::Routine> routines_;
};

}  // namespace memlane::emulator
