// SPDX-License-Identifier: MIT
#include "core/emulator/libraries/routine.h"

namespace memlane::emulator {
namespace {

HandleTable<LibraryHandle>& handles() {
  static auto* const table = new HandleTable<LibraryHandle>;  // static destructors may still use it
  return *table;
}

/// True unless a GPU would meet unmapped memory. Its pages reach a little beyond its blocks.
bool isWithinReach(const trace::Operand& operand) {
  const AddressSpace& memory = context().memory;
  const layout::Range span = operand.region.span();
  const auto isMapped = [&](Address byte) { return memory.find(byte) != nullptr || memory.landing(byte) != nullptr; };
  return !operand.onDevice || (isMapped(span.address) && isMapped(span.end() - 1));
}

}  // namespace

int createLibraryHandle(std::string_view name, Dialect dialect, void** holder) {
  return dialect(Call(name, dialect).create(holder, {}, [] { return handles().add({}); })).code;
}

int destroyLibraryHandle(std::string_view name, Dialect dialect, void* handle) {
  Call call(name, dialect);
  if (!handles().remove(addressOf(handle))) return dialect(call.conclude(kBadHandle, {addressOf(handle)})).code;
  call.waitForDevice();
  return dialect(call.performAlways(trace::Order{trace::Order::Kind::WaitForDevice}, [] { return cudaSuccess; })).code;
}

int useLibraryHandle(std::string_view name, Dialect dialect, void* handle,
                     const std::function<bool(LibraryHandle&)>& use) {
  Call call(name, dialect);
  LibraryHandle* found = handles().find(handle);
  cudaError_t status = kBadHandle;
  if (found != nullptr) status = use(*found) ? cudaSuccess : kBadArgument;
  return dialect(call.conclude(status, {addressOf(handle)})).code;
}

Routine::Routine(std::string_view name, Dialect dialect, void* handle) : call_(name, dialect), dialect_(dialect) {
  if (const LibraryHandle* found = handles().find(handle)) {
    handle_ = *found;
  } else {
    work_.refusal = kBadHandle;
  }
}

void Routine::add(trace::Operand operand) {
  const AddressSpace& memory = context().memory;
  const Block* block = memory.find(operand.region.address);
  const bool writes = operand.access != trace::Access::Read;
  if (!operand.onDevice && (writes || memory.isDeviceAddress(operand.region.address))) {
    work_.timing = Timing::Blocking;
  } else if (operand.onDevice && block != nullptr && !trace::isDevice(block->kind)) {
    work_.timing = std::max(work_.timing, Timing::Deferred);
  }
  if (writes) work_.mayWrite.push_back(operand.region.span());
  std::get<trace::LibraryCall>(work_.action).operands.push_back(std::move(operand));
}

void Routine::catchUp() {
  if (const auto stream = context().streams.find(handle_.stream)) {
    context().queue.finish(context().streams.predecessors(*stream));
  }
}

int Routine::run(std::function<void()> compute, Timing earliest) {
  work_.timing = std::max(work_.timing, earliest);
  work_.run = [operands = std::get<trace::LibraryCall>(work_.action).operands,
               compute = std::move(compute)](trace::CallId) -> WorkResult {
    if (!std::ranges::all_of(operands, isWithinReach)) return {cudaErrorIllegalAddress};
    orStop(compute);
    return {};
  };
  return dialect_(call_.submit(std::move(work_), handle_.stream)).code;
}

}  // namespace memlane::emulator
