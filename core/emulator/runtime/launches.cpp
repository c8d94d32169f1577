// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/launches.h"

#include <cstring>

#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/device_model.h"
#include "core/emulator/runtime/stopping.h"

namespace memlane::emulator {
namespace {

trace::Dim3 toTrace(dim3 size) { return {size.x, size.y, size.z}; }

std::uint64_t volumeOf(dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

bool fitsIn(dim3 size, trace::Dim3 limit) {
  return size.x <= limit.x && size.y <= limit.y && size.z <= limit.z && volumeOf(size) > 0;
}

cudaError_t checkShape(const Function& function, const LaunchShape& shape) {
  if (!fitsIn(shape.grid, model::kLargestGrid) || !fitsIn(shape.block, model::kLargestBlock) ||
      volumeOf(shape.block) > model::kThreadsPerBlock) {
    return context().code.cudaVersion() >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  }
  if (volumeOf(shape.block) > function.mostThreads() || shape.sharedBytes > function.mostDynamicSharedBytes() ||
      function.kernel->localBytes > model::kLocalBytesPerThread) {
    return cudaErrorInvalidValue;
  }
  const std::uint64_t resident =
      model::residentBlocks(volumeOf(shape.block), function.kernel->staticSharedBytes + shape.sharedBytes);
  const bool tooLarge = shape.cooperative && volumeOf(shape.grid) > resident * model::kMultiprocessors;
  return tooLarge ? cudaErrorCooperativeLaunchTooLarge : cudaSuccess;
}

/// A kernel that gets at the host's memory only through pointers in device memory is missed, and runs early, as it may.
bool hostCouldSee(std::span<const std::uint8_t> arguments) {
  for (; arguments.size() >= sizeof(Address); arguments = arguments.subspan(sizeof(Address))) {
    Address word = 0;
    std::memcpy(&word, arguments.data(), sizeof word);
    const Block* block = context().memory.find(word);
    if (block != nullptr && !trace::isDevice(block->kind)) return true;
  }
  return context().code.hasManagedVariables();
}

cudaError_t errorOrStop(const LaunchResult& result) {
  switch (result.error) {
    case KernelError::None: break;
    case KernelError::IllegalAddress: return cudaErrorIllegalAddress;
    case KernelError::MisalignedAddress: return cudaErrorMisalignedAddress;
    case KernelError::Assert: return cudaErrorAssert;
    case KernelError::LaunchFailure: return cudaErrorLaunchFailure;
    case KernelError::Unsupported: record::stopUnsupported(result.unsupported.what, result.unsupported.chain);
    case KernelError::Stopped: record::stopNow();
  }
  return cudaSuccess;
}

WorkResult runKernel(trace::CallId call, Function& function, const LaunchShape& shape, const trace::Bytes& arguments) {
  constexpr std::uint64_t kLaunchesToLog = 4;
  const Launch launch{
      .kernel = function.kernel,
      .grid = toTrace(shape.grid),
      .block = toTrace(shape.block),
      .dynamicSharedBytes = shape.sharedBytes,
      .arguments = arguments,
      .cooperative = shape.cooperative,
      .logsAccesses = function.launches++ < kLaunchesToLog,
      .stopRequested = record::stopRequested,
      .progress = [&](std::uint64_t done, std::uint64_t all) { record::reportProgress(function.id, done, all); },
  };
  context().textures.beginLaunch();
  LaunchResult result = orStop([&] { return context().processor.run(launch); });
  for (trace::RawKernelFault& raw : result.faults) {
    raw.fault.call = call;
    record::write(raw);
  }
  result.effects.call = call;
  context().textures.addEffects(result.effects);
  record::write(result.effects);
  return {errorOrStop(result), std::move(result.effects.written), std::move(result.output),
          std::move(result.errorOutput)};
}

}  // namespace

Work launchWork(const void* stub, const LaunchShape& shape, void* const* arguments) {
  Function* function = context().code.function(addressOf(stub));
  if (function == nullptr) return {trace::OtherCall{{addressOf(stub)}}, cudaErrorInvalidResourceHandle};
  const Kernel& kernel = *function->kernel;
  if (arguments == nullptr && !kernel.parameters.empty()) return {trace::OtherCall{}, cudaErrorInvalidValue};
  if (function->id == 0) function->id = record::declareKernel(function->name, addressOf(stub));

  trace::Launch action{function->id, toTrace(shape.grid), toTrace(shape.block), shape.sharedBytes};
  trace::Bytes packed(kernel.argumentBytes);
  for (const KernelParameter& parameter : kernel.parameters) {
    const auto* bytes = static_cast<const std::uint8_t*>(*arguments++);
    action.arguments.emplace_back(bytes, bytes + parameter.size);
    std::copy_n(bytes, parameter.size, packed.begin() + parameter.offset);
  }

  Work work{std::move(action), checkShape(*function, shape)};
  if (hostCouldSee(packed)) work.timing = Timing::Deferred;
  if (context().launchesBlock) work.timing = Timing::Blocking;
  work.mayWrite = {kAllMemory};
  work.run = [function, shape, packed = std::move(packed)](trace::CallId call) {
    return runKernel(call, *function, shape, packed);
  };
  return work;
}

Work callbackWork(std::function<void(cudaError_t)> function) {
  Work work{trace::Order{trace::Order::Kind::HostFunction}, cudaSuccess, Timing::Deferred};
  work.hostFunction = std::move(function);
  return work;
}

Work hostFunctionWork(cudaHostFn_t function, void* data) {
  Work work = callbackWork([=](cudaError_t fault) {
    if (fault == cudaSuccess) function(data);
  });
  work.refusal = validIf(function != nullptr);
  return work;
}

}  // namespace memlane::emulator
