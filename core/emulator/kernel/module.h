// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/emulator/memory/address_space.h"

namespace memlane::emulator {

class Linker;
struct Symbol;

struct KernelParameter {
  std::uint32_t offset = 0;  ///< within Launch::arguments
  std::uint32_t size = 0;
};

struct Kernel {
  std::string name;
  std::vector<KernelParameter> parameters;
  std::uint32_t argumentBytes = 0;
  std::uint64_t staticSharedBytes = 0;  ///< with that of the functions that it may call
  std::uint64_t localBytes = 0;
  std::optional<std::uint32_t> maxThreads;  ///< from __launch_bounds__

  bool usesHeap = false;
  const Symbol* entry = nullptr;
  std::vector<const Symbol*> sharedVariables;
};

/// The device code of one source file, or of several that were compiled with -rdc and refer to each other.
/// Text is parsed at first use, and only as far as it is needed; members throw std::runtime_error if it is not PTX, or
/// if its variables do not fit. Like a change to the address space, a call must not overlap a launch or another call.
class Module {
 public:
  /// `memory` must outlive the module.
  explicit Module(AddressSpace& memory);
  ~Module();

  /// Adds a file, and returns its number. Add all files before the first look-up. `ptx` must outlive the module.
  std::size_t add(std::string_view ptx);

  /// Names are looked up in file `unit`, then among those that the others export. Null if there is none.
  const Kernel* kernel(std::string_view name, std::size_t unit = 0);
  /// The Symbol, Constant or Managed block of a variable, which holds its initial value at first.
  const Block* variable(std::string_view name, std::size_t unit = 0);

  /// Gives the variables their initial values again, as cudaDeviceReset does. Their blocks must not be released.
  void resetVariables();

 private:
  std::unique_ptr<Linker> linker_;
};

}  // namespace memlane::emulator
