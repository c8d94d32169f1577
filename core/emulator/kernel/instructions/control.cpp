// SPDX-License-Identifier: MIT
#include <boost/core/demangle.hpp>

#include "core/emulator/kernel/code/linker.h"
#include "core/emulator/kernel/instructions/families.h"
#include "core/emulator/kernel/instructions/system_calls.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

/// Copies arguments or results between two frames in the local memory of `lanes`.
void pass(Warp& warp, LaneMask lanes, const Frame& from, std::span<const FrameExtent> sources, const Frame& to,
          std::span<const FrameExtent> targets) {
  for (std::size_t i = 0; i < std::min(sources.size(), targets.size()); ++i) {
    const std::uint32_t size = std::min(sources[i].size, targets[i].size);
    const std::uint32_t source = from.localBase + sources[i].offset;
    const std::uint32_t target = to.localBase + targets[i].offset;
    forEachLane(lanes, [&](unsigned lane) {
      std::uint8_t* local = warp.localMemory() + lane * warp.localStride();
      std::memcpy(local + target, local + source, size);
      if (!warp.tainted()) return;
      TaintMemory& taints = warp.localTaints(lane);
      for (std::uint32_t byte = 0; byte < size; ++byte) taints.store(target + byte, 1, taints.load(source + byte, 1));
    });
  }
}

std::string lacking(const ptx::Declaration& function) {
  const bool launches = function.name.starts_with("__cudaCDP") || function.name.starts_with("cuda");
  const std::string name(function.name);
  if (launches) return "dynamic parallelism, which this call needs: " + name;
  return "a definition of the device function " + boost::core::demangle(name.c_str()) +
         "; one in another file needs that source, and -rdc=true";
}

class Call : public Action {
 public:
  Next run(Warp& warp) const override {
    if (callee != nullptr) enter(warp, *callee, warp.lanes());
    while (warp.lanes() != 0) {
      const auto* pointers = warp.read<Address>(pointer);
      const Address target = pointers[firstLane(warp.lanes())];
      LaneMask lanes = 0;
      forEachLane(warp.lanes(), [&](unsigned lane) { lanes |= pointers[lane] == target ? laneBit(lane) : 0; });
      const Symbol* function = Linker::functionAt(target);
      if (function == nullptr) failOn(warp, target);
      if (!function->declaration->body) warp.block().refuse(warp, lacking(*function->declaration));
      enter(warp, *function, lanes);
    }
    return Next::Reschedule;
  }

  const Symbol* callee = nullptr;  ///< unless it is in `pointer`
  Slot pointer;
  std::vector<FrameExtent> returned;
  std::vector<FrameExtent> arguments;

 private:
  void enter(Warp& warp, const Symbol& function, LaneMask lanes) const {
    const Routine& routine = Linker::routine(function);
    pass(warp, lanes, warp.frame(), arguments, warp.call(routine, lanes), routine.parameters);
  }

  /// Most often a function of the host's, or a virtual function of an object that the host made.
  [[noreturn]] static void failOn(Warp& warp, Address target) {
    warp.block().report(warp, {.kind = trace::KernelFault::Kind::NoBlock,
                               .thread = warp.thread(firstLane(warp.lanes())),
                               .range = {target, 1},
                               .pointer = target});
    warp.block().fail(KernelError::IllegalAddress);
  }
};

class Return : public Action {
 public:
  Next run(Warp& warp) const override {
    const Frame& callee = warp.frame();
    const auto& call = *static_cast<const Call*>(callee.call->action);
    pass(warp, warp.lanes(), callee, callee.routine->returned, *callee.caller, call.returned);
    warp.returnToCaller();
    return Next::Reschedule;
  }
};

/// Every lane gets as much as the one that asks for most.
class StackAllocation : public Action {
 public:
  Next run(Warp& warp) const override {
    U64 bytes = 0;
    forEachLane(warp.lanes(), [&](unsigned lane) { bytes = std::max(bytes, warp.frame().value(uses[0], lane)); });
    warp.broadcast(results[0], kLocalWindow.address + warp.growFrame(bytes));
    return Next::Continue;
  }
};

class Exit : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.exit();
    return Next::Reschedule;
  }
};

class Trap : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.block().reportEachLane(warp, trace::KernelFault::Kind::Trap);
    warp.block().fail(KernelError::LaunchFailure);
  }
};

class Refusal : public Action {
 public:
  Next run(Warp& warp) const override { warp.block().refuse(warp, what); }

  std::string what;
};

std::vector<FrameExtent> extentsAt(const Decoder& d, std::size_t position) {
  std::vector<FrameExtent> extents;
  for (const ptx::Operand& variable : d.operands(position)) {
    if (variable.kind != ptx::Operand::Kind::Frame || d.isKernelParameter(variable)) throw Unsupported{};
    extents.push_back(d.extent(variable));
  }
  return extents;
}

void decodeCall(Decoder& d) {
  Call call;
  if (const ptx::Declaration* named = d.operand(1).symbol) {
    call.callee = &d.linker().symbol(*named);
    if (!call.callee->declaration->body) {
      if (!emitSystemCall(d, named->name)) throw Unsupported{lacking(*named)};
      return;
    }
  } else {
    call.pointer = d.source(1, kB64);
    call.uses = {call.pointer};
  }
  call.returned = extentsAt(d, 0);
  call.arguments = extentsAt(d, 2);
  d.act(std::move(call));
}

void decodeStackAllocation(Decoder& d) {
  StackAllocation allocation;
  allocation.uses = {d.source(1)};
  allocation.results = {d.result(0)};
  d.act(std::move(allocation));
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"call", decodeCall, "uni"},
    {"alloca", decodeStackAllocation},
    {"exit", [](Decoder& d) { d.act(Exit()); }},
    {"trap", [](Decoder& d) { d.act(Trap()); }},
    {"brkpt", [](Decoder& d) { d.act(Trap()); }},
    {"pmevent", [](Decoder& /*decoder*/) {}, "mask"},
});

}  // namespace

Family controlFamily() { return kOpcodes; }

void emitReturn(Decoder& d) { d.act(Return()); }

void emitRefusal(Decoder& d, std::string what) {
  Refusal refusal;
  refusal.what = std::move(what);
  d.act(std::move(refusal));
}

}  // namespace memlane::emulator::kernel
