#pragma once

#include "core/record/drain/scrubber.h"
#include "core/record/ring.h"
#include "core/run/process.h"

namespace memlane::record {

/// A part of the run's shared memory, which the processes that memlane starts do not inherit.
class SharedPart {
 public:
  /// Throws std::system_error.
  SharedPart(int file, off_t offset, std::size_t size);
  SharedPart(const SharedPart&) = delete;
  SharedPart& operator=(const SharedPart&) = delete;
  ~SharedPart();

  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  std::span<std::uint8_t> bytes_;
};

/// The records of one process, as they arrive in its ring.
class ProcessFeed {
 public:
  ProcessFeed(int file, std::uint32_t index) : memory_(file, ringOffset(index), kRingSize), reader_(memory_.bytes()) {}
  ProcessFeed(const ProcessFeed&) = delete;
  ProcessFeed& operator=(const ProcessFeed&) = delete;
  ~ProcessFeed() { header().closed = 1; }

  /// None until it has written something.
  [[nodiscard]] std::optional<run::Process> introduction() const;
  /// None unless it has exited or crashed, which it may still be busy with.
  [[nodiscard]] std::optional<run::ProcessResult> result() const;
  /// Hands on what has arrived, and says whether anything had.
  bool drain(const Scrubber& scrubber, const run::RecordSink& onRecord);
  /// Gives the ring's memory back to the system.
  void discard();

 private:
  [[nodiscard]] RingHeader& header() const { return *reinterpret_cast<RingHeader*>(memory_.bytes().data()); }

  SharedPart memory_;
  RingReader reader_;
  bool damaged_ = false;
};

}  // namespace memlane::record
