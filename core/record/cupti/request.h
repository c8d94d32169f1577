// SPDX-License-Identifier: MIT
// What a call asks for, as read from the parameters that CUPTI hands over.
#pragma once

#include <cuda.h>

#include <functional>
#include <span>
#include <string_view>

#include "core/record/footprint.h"

namespace memlane::record::cupti {

enum class Role : std::uint8_t {
  Ordinary,
  Query,          ///< its action holds only if it succeeds
  IfItFails,      ///< it is of no interest otherwise
  Launch,         ///< the action still lacks its kernel and arguments
  UnseenWork,     ///< it may write any device memory
  FindsSymbol,    ///< stores a variable's address at `resultAt`
  SharesBlock,    ///< lets another process write the block at `registered`
  BeginsCapture,  ///< of a graph
  EndsCapture,
  DestroysStream,
  LaunchesGraph,
  ReadsGraph,  ///< `runnable` is made from `graph`, or updated to it
  ChangesGraph,
  DestroysGraph,
};

struct KernelArguments {
  const void* kernel = nullptr;  ///< a CUfunction, a CUkernel, or in the runtime's calls a launch stub
  void** pointers = nullptr;
  void** extra = nullptr;
};

struct Request {
  trace::Action action;
  Role role = Role::Ordinary;
  Address resultAt = 0;  ///< where an address is returned
  Address pitchAt = 0;
  Address registered = 0;
  Address symbol = 0;  ///< an argument that may name a __device__ variable
  KernelArguments arguments;
  CUstream stream = nullptr;
  std::uint64_t pitch = 0;         ///< of a block that has no `pitchAt`
  CUcontext context = nullptr;     ///< that is reset, unless that is the current one
  CUgraphExec runnable = nullptr;  ///< unless it is returned at `resultAt`
  CUgraph graph = nullptr;
  std::function<void()> onSuccess;
};

/// One of several steps that a single call comes to.
struct Part {
  std::string_view name;
  trace::Action action;
  Address block = 0;  ///< that an Allocate gives
};

struct Translation {
  std::string_view function;  ///< without CUPTI's version, and without _ptds or _ptsz
  Request (*translate)(const void* parameters);
};

std::span<const Translation> runtimeTranslations();
std::span<const Translation> driverTranslations();

// The nodes of graphs are told in the driver's terms too.
Request volumeCopy(const CUDA_MEMCPY3D* copy);
/// Repeats the low `size` bytes of `pattern`.
Request patternFill(const Region& rows, std::uint32_t pattern, std::uint32_t size);

/// A row of a table. The expression makes a Request from `p`, which is a PARAMETERS_params.
#define MEMLANE_TRANSLATE(function, parameters, ...)        \
  Translation {                                             \
    function, [](const void* raw) {                         \
      const auto& p = *static_cast<const parameters*>(raw); \
      return onStreamOf(p, __VA_ARGS__);                    \
    }                                                       \
  }

template <class Parameters>
Request onStreamOf(const Parameters& parameters, Request request) {
  if constexpr (requires { parameters.stream; }) request.stream = parameters.stream;
  if constexpr (requires { parameters.hStream; }) request.stream = parameters.hStream;
  return request;
}

/// A pointer or a CUdeviceptr.
struct AnyAddress {
  AnyAddress(const void* pointer) : value(addressOf(pointer)) {}
  AnyAddress(CUdeviceptr address) : value(address) {}
  Address value;
};

inline Region bytesAt(AnyAddress start, std::uint64_t size) { return {start.value, size}; }

inline Region rowsAt(AnyAddress start, std::uint64_t pitch, std::uint64_t width, std::uint64_t height) {
  return {start.value, width, height, 1, pitch};
}

inline Request only(Role role) { return {trace::OtherCall{}, role}; }

inline Request allocation(trace::MemoryKind kind, const void* holder, std::uint64_t size) {
  return {.action = trace::Allocate{kind, addressOf(holder), size},
          .resultAt = addressOf(holder),
          .symbol = addressOf(holder)};
}

inline Request pitchedAllocation(const void* holder, const void* pitch, std::uint64_t width, std::uint64_t height,
                                 std::uint64_t depth = 1) {
  return {.action = trace::Allocate{trace::MemoryKind::Device, addressOf(holder), width, height, depth, true},
          .resultAt = addressOf(holder),
          .pitchAt = addressOf(pitch)};
}

inline Request registration(const void* start, std::uint64_t size) {
  return {.action = trace::Allocate{trace::MemoryKind::Registered, 0, size}, .registered = addressOf(start)};
}

inline Request release(trace::MemoryKind kind, AnyAddress block) { return {trace::Free{kind, block.value}}; }

inline Request order(trace::Order::Kind kind, const void* event = nullptr, Role role = Role::Ordinary) {
  return {trace::Order{kind, addressOf(event)}, role};
}

inline Request launch(KernelArguments arguments, trace::Dim3 grid, trace::Dim3 block, std::uint64_t sharedBytes) {
  return {.action = trace::Launch{0, grid, block, sharedBytes}, .role = Role::Launch, .arguments = arguments};
}

inline Request streamCreation(const void* holder, std::uint64_t flags) {
  return {.action = trace::OtherCall{{addressOf(holder), flags}}, .resultAt = addressOf(holder)};
}

/// The parameters of all the calls about an instantiated graph start alike, in the runtime and in the driver.
template <Role kRole, bool kIsCreated = false>
Request aboutGraph(const void* parameters) {
  Request request = only(kRole);
  if (kIsCreated) {
    request.resultAt = *static_cast<const Address*>(parameters);
  } else {
    request.runnable = *static_cast<const CUgraphExec*>(parameters);
  }
  if (kRole == Role::ReadsGraph) request.graph = static_cast<const CUgraph*>(parameters)[1];
  return request;
}

inline Request unseenWork(const void* /*parameters*/) { return only(Role::UnseenWork); }

inline bool isReset(const trace::Action& action) {
  const auto* order = std::get_if<trace::Order>(&action);
  return order != nullptr && order->kind == trace::Order::Kind::Reset;
}

inline Request symbolSearch(const void* result, const void* symbol) {
  return {.role = Role::FindsSymbol, .resultAt = addressOf(result), .symbol = addressOf(symbol)};
}

}  // namespace memlane::record::cupti
