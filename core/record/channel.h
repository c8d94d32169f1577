// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <string>

#include "core/record/ring.h"
#include "core/trace/raw_records.h"

namespace memlane::record {

/// This process's way to memlane. A run may have many processes, of which one is recorded; until it is clear which,
/// each holds its records back.
class Channel {
 public:
  /// Null if memlane did not start this program.
  static std::unique_ptr<Channel> open();
  Channel(std::string path, std::span<std::uint8_t> memory);

  void send(const trace::RawRecord& record);
  /// Makes this the recorded process, unless another is already.
  bool claim();
  /// Like claim, for a process that uses CUDA, so that the report can say if it came too late.
  bool claimForCuda();
  /// Call in the child.
  void forked();

  [[nodiscard]] bool muted() const { return role_ == Role::Muted; }
  [[nodiscard]] bool isWriter() const { return role_ == Role::Writer; }
  /// Whether memlane started this very process.
  [[nodiscard]] bool isFirstProcess() const;
  [[nodiscard]] RingHeader& header() const { return *header_; }

 private:
  enum class Role : std::uint8_t { Undecided, Writer, Muted };

  void write(std::span<const std::uint8_t> message);
  [[nodiscard]] bool awaitRoom() const;

  std::string path_;
  RingHeader* header_;
  RingWriter writer_;
  std::atomic<Role> role_ = Role::Undecided;
  std::atomic<bool> usesCuda_ = false;
  trace::Bytes message_;
  std::vector<trace::Bytes> heldBack_;
};

}  // namespace memlane::record
