// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/call.h"

#include "core/emulator/runtime/errors.h"

namespace memlane::emulator {

trace::StreamId streamId(cudaStream_t handle) {
  const auto stream = context().streams.find(handle);
  return stream ? stream->id : addressOf(handle);
}

Call::Call(std::string_view name, Dialect dialect) : name_(name), dialect_(dialect), usable_(context().start()) {
  if (name_.ends_with("_v2")) name_.remove_suffix(3);  // the headers add it to the name that the program wrote
}

cudaError_t Call::conclude(cudaError_t status, std::vector<std::uint64_t> arguments) {
  if (status == cudaSuccess || status == cudaErrorNotReady) return status;
  begin(trace::OtherCall{std::move(arguments)}, trace::kDefaultStream);
  return finishNow(status);
}

cudaError_t Call::query(const Body& body, std::vector<std::uint64_t> arguments) {
  return conclude(contextError() != cudaSuccess ? contextError() : body(), std::move(arguments));
}

cudaError_t Call::perform(const trace::Action& action, const Body& body, trace::StreamId stream) {
  begin(action, stream);
  return finishNow(contextError() != cudaSuccess ? contextError() : body());
}

cudaError_t Call::performAlways(const trace::Action& action, const Body& body) {
  begin(action, trace::kDefaultStream);
  return finishNow(body());
}

cudaError_t Call::submit(Work work, cudaStream_t handle, Ticket also) {
  const auto stream = context().streams.find(handle);
  const cudaError_t refusal = stream ? work.refusal : cudaErrorInvalidResourceHandle;
  if (refusal != cudaSuccess || contextError() != cudaSuccess) {
    return perform(work.action, [refusal] { return refusal; }, streamId(handle));
  }
  if (auto& point = stream->capturing) {
    point->after = {point->capture->graph.add({name_, std::move(work), point->after})};
    return cudaSuccess;
  }

  WorkQueue& queue = context().queue;
  queue.makeRoom();
  const bool blocking = work.timing == Timing::Blocking;
  if (blocking) {
    // Before the call is written down, so that the bytes recorded before it are those that it will find.
    queue.finish(context().streams.predecessors(*stream));
    queue.observe();
  }
  begin(work.action, stream->id);
  if (contextError() != cudaSuccess) return finishNow(contextError());
  std::vector<Ticket> after = context().streams.predecessors(*stream);
  after.push_back(also);
  const Ticket ticket = queue.add(result_.call, std::move(work), std::move(after));
  context().streams.append(*stream, ticket);
  if (!blocking) return end(cudaSuccess);
  queue.finish({&ticket, 1});
  return end(queue.observe());
}

cudaError_t Call::create(void* holder, std::vector<std::uint64_t> arguments,
                         const std::function<std::uint64_t()>& make) {
  arguments.insert(arguments.begin(), addressOf(holder));
  return perform(trace::OtherCall{std::move(arguments)}, [&] {
    const std::uint64_t handle = holder != nullptr ? make() : 0;
    if (handle == 0) return cudaErrorInvalidValue;
    returns(handle);
    return answer(static_cast<std::uint64_t*>(holder), handle);
  });
}

cudaError_t Call::destroy(std::uint64_t handle, const std::function<bool()>& remove) {
  return perform(trace::OtherCall{{handle}}, [&] { return remove() ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

void Call::waitForDevice() {
  if (!usable_) return;
  context().queue.finishAll();
  context().queue.observe();
}

cudaError_t Call::contextError() const {
  return usable_ ? context().queue.stickyError() : cudaErrorInitializationError;
}

void Call::begin(const trace::Action& action, trace::StreamId stream) {
  result_.call = context().beginCall(name_, action, stream);
}

cudaError_t Call::end(cudaError_t status) {
  if (status != cudaSuccess) {
    const Status told = dialect_ != nullptr ? dialect_(status) : Status{status, describe(status).name};
    result_.status = told.code;
    result_.statusName = told.name;
    if (dialect_ == nullptr) lastError() = status;
  }
  record::endCall(result_);
  return status;
}

cudaError_t Call::finishNow(cudaError_t status) {
  record::completeWork(result_.call);
  return end(status);
}

}  // namespace memlane::emulator
