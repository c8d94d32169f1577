// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <string>

#include "core/record/rank.h"
#include "core/record/ring.h"
#include "core/trace/raw_records.h"

namespace memlane::record {

/// This process's way to memlane. Most processes of a run are shells and tools, so each holds its records back until
/// it has a reason to claim a ring, and with it a trace, of its own.
class Channel {
 public:
  /// Null if memlane did not start this program.
  static std::unique_ptr<Channel> open();
  Channel(std::string path, RunHeader& run);

  void send(const trace::RawRecord& record);
  /// Makes this a recorded process. False if it cannot be one.
  bool claim();
  /// Call in the child of a recorded process. Its own trace would start with only the declarations.
  void forked();

  /// Only a process's parent is told how it ends, so it says so itself.
  void noteExit(int status);
  void noteSignal(int signal);

  [[nodiscard]] bool muted() const { return role_ == Role::Muted; }
  [[nodiscard]] bool isWriter() const { return role_ == Role::Writer; }
  /// Whether memlane started this very process, and none is recorded yet.
  [[nodiscard]] bool isAlone() const;
  [[nodiscard]] RunHeader& run() const { return *run_; }

 private:
  enum class Role : std::uint8_t { Undecided, Writer, Muted };

  bool openRing();
  [[nodiscard]] RingHeader& ring() const { return *reinterpret_cast<RingHeader*>(memory_.data()); }
  /// False in the child of a vfork, which shares this object.
  [[nodiscard]] bool ownsRing() const;
  void write(std::span<const std::uint8_t> message);
  [[nodiscard]] bool awaitRoom() const;

  std::string path_;
  RunHeader* run_;
  std::string name_ = program_invocation_name;
  std::uint32_t rank_ = rankInEnvironment().value_or(0);
  std::span<std::uint8_t> memory_;
  std::optional<RingWriter> writer_;
  std::atomic<Role> role_ = Role::Undecided;
  trace::Bytes message_;
  std::vector<trace::Bytes> heldBack_;
  std::vector<trace::Bytes> declarations_;
};

}  // namespace memlane::record
