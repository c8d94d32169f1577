// SPDX-License-Identifier: MIT
// Streams, events, host functions and waiting.
#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/device_model.h"
#include "core/emulator/runtime/launches.h"

using namespace memlane;
using namespace memlane::emulator;
using Order = trace::Order;

namespace {

constexpr unsigned kEventFlags = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;

cudaError_t createStream(std::string_view name, cudaStream_t* holder, unsigned flags, int priority) {
  return Call(name).create(holder, {flags}, [=]() -> std::uint64_t {
    if (flags > cudaStreamNonBlocking) return 0;
    return context().streams.create(flags == cudaStreamDefault, std::clamp(priority, model::kHighestPriority, 0));
  });
}

cudaError_t createEvent(std::string_view name, cudaEvent_t* holder, unsigned flags) {
  return Call(name).create(holder, {flags}, [=]() -> std::uint64_t {
    return (flags & ~kEventFlags) == 0 ? context().events.add({(flags & cudaEventDisableTiming) == 0}) : 0;
  });
}

cudaError_t withStream(std::string_view name, cudaStream_t handle, const std::function<cudaError_t(Stream&)>& use) {
  const auto body = [&] {
    const auto stream = context().streams.find(handle);
    return stream ? use(*stream) : cudaErrorInvalidResourceHandle;
  };
  return Call(name).query(body, {addressOf(handle)});
}

enum class Patience : std::uint8_t { Wait, Poll };

/// A poll that finds the work unfinished is not recorded.
cudaError_t await(Call& call, const Order& order, trace::StreamId stream, const std::vector<Ticket>& tickets,
                  Patience patience) {
  WorkQueue& queue = context().queue;
  if (patience == Patience::Poll && !queue.poll(tickets)) return cudaErrorNotReady;
  const auto wait = [&] {
    queue.finish(tickets);
    return queue.observe();
  };
  return call.perform(order, wait, stream);
}

cudaError_t awaitStream(std::string_view name, cudaStream_t handle, Patience patience) {
  Call call(name);
  const auto stream = context().streams.find(handle);
  if (!stream) return call.conclude(cudaErrorInvalidResourceHandle, {addressOf(handle)});
  if (stream->capturing) {
    stream->capturing->capture->invalidated = true;
    return call.conclude(cudaErrorStreamCaptureUnsupported, {addressOf(handle)});
  }
  return await(call, {Order::Kind::WaitForStream}, stream->id, context().streams.predecessors(*stream), patience);
}

cudaError_t awaitEvent(std::string_view name, cudaEvent_t handle, Patience patience) {
  Call call(name);
  const Event* event = context().events.find(handle);
  if (event == nullptr) return call.conclude(cudaErrorInvalidResourceHandle, {addressOf(handle)});
  if (event->captured) return call.conclude(cudaErrorCapturedEvent, {addressOf(handle)});
  return await(call, {Order::Kind::WaitForEvent, addressOf(handle)}, trace::kDefaultStream, {event->ticket}, patience);
}

cudaError_t recordEvent(std::string_view name, cudaEvent_t handle, cudaStream_t streamHandle) {
  Call call(name);
  Event* event = context().events.find(handle);
  const auto stream = context().streams.find(streamHandle);
  if (event != nullptr && stream && stream->capturing) {
    event->captured = stream->capturing;
    return cudaSuccess;
  }
  Work work{Order{Order::Kind::RecordEvent, addressOf(handle)}};
  if (event == nullptr) work.refusal = cudaErrorInvalidResourceHandle;
  const auto time = std::make_shared<Event::Time>();
  work.run = [time](trace::CallId) {
    *time = Event::Time::clock::now();
    return WorkResult{};
  };
  const cudaError_t status = call.submit(std::move(work), streamHandle);
  if (status == cudaSuccess) *event = {event->timed, stream->last, time};
  return status;
}

/// Waiting for an event that was recorded in a capture draws the stream into that capture.
cudaError_t joinCapture(Stream& stream, const Event& event) {
  if (!event.captured) return event.time ? cudaErrorStreamCaptureIsolation : cudaSuccess;
  if (!stream.capturing) stream.capturing = CapturePoint{event.captured->capture};
  if (stream.capturing->capture != event.captured->capture) return cudaErrorStreamCaptureMerge;
  std::vector<NodeId>& after = stream.capturing->after;
  after.insert(after.end(), event.captured->after.begin(), event.captured->after.end());
  return cudaSuccess;
}

cudaError_t elapsedTime(float* milliseconds, const Event* start, const Event* end) {
  for (const Event* event : {start, end}) {
    if (event == nullptr || !event->timed || !event->time) return cudaErrorInvalidResourceHandle;
  }
  const Event first = *start;
  const Event last = *end;
  if (!context().queue.poll({&last.ticket, 1})) return cudaErrorNotReady;
  context().queue.finish({&first.ticket, 1});
  context().remark("Times measured with CUDA events are the emulated device's own, and say nothing of a GPU's speed.");
  return answer(milliseconds, std::chrono::duration<float, std::milli>(*last.time - *first.time).count());
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceSynchronize() {
  return Call(__func__).perform(Order{Order::Kind::WaitForDevice}, [] {
    context().queue.finishAll();
    return context().queue.observe();
  });
}

/// Its name before CUDA 4, which CUDA 12 still has.
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaStreamCreate(cudaStream_t* holder) { return createStream(__func__, holder, cudaStreamDefault, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* holder, unsigned flags) {
  return createStream(__func__, holder, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* holder, unsigned flags, int priority) {
  return createStream(__func__, holder, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return Call(__func__).destroy(addressOf(stream), [=] { return context().streams.destroy(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return awaitStream(__func__, stream, Patience::Wait); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return awaitStream(__func__, stream, Patience::Poll); }

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* flags) {
  return withStream(__func__, handle, [=](Stream& stream) {
    return answer(flags, stream.blocking ? cudaStreamDefault : cudaStreamNonBlocking);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int* priority) {
  return withStream(__func__, handle, [=](Stream& stream) { return answer(priority, stream.priority); });
}

cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long* id) {
  return withStream(__func__, handle, [=](Stream& stream) { return answer(id, stream.id); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t handle, int* device) {
  return withStream(__func__, handle, [=](Stream&) { return answer(device, 0); });
}

/// A stream's attributes are hints about speed.
cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaLaunchAttributeID /*attribute*/,
                                   const cudaLaunchAttributeValue* value) {
  return withStream(__func__, handle, [=](Stream&) { return validIf(value != nullptr); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t streamHandle, cudaEvent_t handle, unsigned /*flags*/) {
  Call call(__func__);
  const Event* event = context().events.find(handle);
  const auto stream = context().streams.find(streamHandle);
  Work work{Order{Order::Kind::StreamWaitsForEvent, addressOf(handle)}};
  if (event == nullptr) {
    work.refusal = cudaErrorInvalidResourceHandle;
  } else if (stream && (stream->capturing || event->captured)) {
    return call.conclude(joinCapture(*stream, *event));
  }
  return call.submit(std::move(work), streamHandle, event != nullptr ? event->ticket : 0);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return Call(__func__).submit(hostFunctionWork(function, data), stream);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, void (*function)(cudaStream_t, cudaError_t, void*), void* data,
                                  unsigned flags) {
  Call call(__func__);
  Work work = callbackWork([=](cudaError_t fault) { function(stream, fault, data); });
  work.refusal = validIf(function != nullptr && flags == 0);
  return call.submit(std::move(work), stream);
}

cudaError_t cudaEventCreate(cudaEvent_t* holder) { return createEvent(__func__, holder, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* holder, unsigned flags) {
  return createEvent(__func__, holder, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return Call(__func__).destroy(addressOf(event), [=] { return context().events.remove(addressOf(event)); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return recordEvent(__func__, event, stream); }

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return recordEvent(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return awaitEvent(__func__, event, Patience::Wait); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return awaitEvent(__func__, event, Patience::Poll); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const auto measure = [=] {
    return elapsedTime(milliseconds, context().events.find(start), context().events.find(end));
  };
  return Call(__func__).query(measure, {addressOf(milliseconds), addressOf(start), addressOf(end)});
}
[[gnu::alias("cudaEventElapsedTime")]] decltype(cudaEventElapsedTime) cudaEventElapsedTime_v2;
}
