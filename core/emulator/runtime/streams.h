// SPDX-License-Identifier: MIT
#pragma once

#include <memory>

#include "core/emulator/runtime/graph.h"
#include "core/emulator/runtime/work_queue.h"

namespace memlane::emulator {

/// A graph that is being made from what streams are given.
struct Capture {
  Graph graph;
  trace::StreamId origin = 0;
  bool invalidated = false;
};

/// How far a stream or an event has come in a capture.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<NodeId> after;
};

struct Stream {
  trace::StreamId id = trace::kDefaultStream;
  bool blocking = true;  ///< it and the legacy default stream wait for each other
  int priority = 0;
  Ticket last = 0;
  std::optional<CapturePoint> capturing;
};

struct Event {
  using Time = std::chrono::steady_clock::time_point;
  bool timed = true;
  Ticket ticket = 0;
  std::shared_ptr<Time> time;  ///< of the last record, once that has run; null if there was none
  std::optional<CapturePoint> captured;
};

/// While one lives, a null stream means this thread's own default stream rather than the legacy one.
class PerThreadDefault {
 public:
  PerThreadDefault();
  PerThreadDefault(const PerThreadDefault&) = delete;
  PerThreadDefault& operator=(const PerThreadDefault&) = delete;
  ~PerThreadDefault();
};

/// The streams, and the order that they put on work. A stream outlives its handle while a call waits for it.
class Streams {
 public:
  trace::StreamId create(bool blocking, int priority);
  bool destroy(cudaStream_t handle);
  /// Null if there is no such stream.
  std::shared_ptr<Stream> find(cudaStream_t handle);
  void reset();

  /// What the next work in `stream` has to wait for.
  [[nodiscard]] std::vector<Ticket> predecessors(const Stream& stream) const;
  void append(Stream& stream, Ticket ticket);

  /// Takes every stream out of `capture`.
  void endCapture(const Capture& capture);

 private:
  std::shared_ptr<Stream> legacy_ = std::make_shared<Stream>();
  HandleTable<std::shared_ptr<Stream>> streams_;
  /// The last work of each blocking stream that has had any since the legacy stream's last.
  std::map<trace::StreamId, Ticket> sinceLegacy_;
};

}  // namespace memlane::emulator
