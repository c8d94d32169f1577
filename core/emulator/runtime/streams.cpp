// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/streams.h"

namespace memlane::emulator {
namespace {

thread_local bool nullIsPerThread = false;
thread_local trace::StreamId ownStream = 0;

}  // namespace

PerThreadDefault::PerThreadDefault() { nullIsPerThread = true; }
PerThreadDefault::~PerThreadDefault() { nullIsPerThread = false; }

trace::StreamId Streams::create(bool blocking, int priority) {
  const trace::StreamId id = newHandle();
  return streams_.add(std::make_shared<Stream>(Stream{id, blocking, priority}), id);
}

bool Streams::destroy(cudaStream_t handle) { return streams_.remove(addressOf(handle)); }

std::shared_ptr<Stream> Streams::find(cudaStream_t handle) {
  if (handle == nullptr) handle = nullIsPerThread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return legacy_;
  if (handle == cudaStreamPerThread) {
    if (streams_.find(ownStream) == nullptr) ownStream = create(true, 0);
    return *streams_.find(ownStream);
  }
  const auto* found = streams_.find(handle);
  return found != nullptr ? *found : nullptr;
}

void Streams::reset() { *this = {}; }

std::vector<Ticket> Streams::predecessors(const Stream& stream) const {
  std::vector<Ticket> tickets{stream.last};
  if (stream.id == trace::kDefaultStream) {
    for (const auto& [id, last] : sinceLegacy_) tickets.push_back(last);
  } else if (stream.blocking) {
    tickets.push_back(legacy_->last);
  }
  return tickets;
}

void Streams::append(Stream& stream, Ticket ticket) {
  stream.last = ticket;
  if (stream.id == trace::kDefaultStream) {
    sinceLegacy_.clear();
  } else if (stream.blocking) {
    sinceLegacy_[stream.id] = ticket;
  }
}

void Streams::endCapture(const Capture& capture) {
  for (auto& [id, stream] : streams_) {
    if (stream->capturing && stream->capturing->capture.get() == &capture) stream->capturing.reset();
  }
}

}  // namespace memlane::emulator
