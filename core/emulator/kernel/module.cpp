// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/module.h"

#include "core/emulator/kernel/code/linker.h"

namespace memlane::emulator {

Module::Module(AddressSpace& memory) : linker_(std::make_unique<Linker>(memory)) {}
Module::~Module() = default;

std::size_t Module::add(std::string_view ptx) { return linker_->add(ptx); }
const Kernel* Module::kernel(std::string_view name, std::size_t unit) { return linker_->findKernel(name, unit); }
const Block* Module::variable(std::string_view name, std::size_t unit) { return linker_->findVariable(name, unit); }
void Module::resetVariables() { linker_->resetVariables(); }

}  // namespace memlane::emulator
