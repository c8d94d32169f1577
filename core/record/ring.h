// SPDX-License-Identifier: MIT
// The shared memory through which the recorded program talks to memlane. What is in it outlives the program.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace memlane::record {

/// Names the environment variable that holds the path of the shared memory.
inline constexpr const char* kRingVariable = "MEMLANE_RING";

/// Once it has asked a program to stop, memlane sends this, to learn where the host's code is.
inline constexpr int kStopSignal = SIGABRT;

/// The first page of the shared memory. A ring follows for each recorded process.
struct RunHeader {
  std::int32_t readerProcess;
  std::atomic<std::uint32_t> stopRequested;
  std::atomic<std::uint32_t> attached;    ///< how often a process has mapped or inherited this page
  std::atomic<std::uint32_t> claimed;     ///< rings
  std::atomic<std::uint32_t> unrecorded;  ///< processes that could not get one

  alignas(64) std::atomic<std::uint32_t> kernel;
  std::atomic<std::uint64_t> blocksDone;
  std::atomic<std::uint64_t> blocks;
};

/// The first page of a ring. The rest holds messages, each after its length.
struct RingHeader {
  alignas(64) std::atomic<std::uint64_t> written;
  alignas(64) std::atomic<std::uint64_t> consumed;

  alignas(64) std::atomic<std::uint32_t> closed;  ///< nothing more will be read
  std::atomic<std::int32_t> exit;                 ///< -1 until the process exits
  std::atomic<std::int32_t> signal;               ///< 0 until it crashes
  std::int32_t process;
  std::uint32_t rank;
  std::array<char, 256> name;
};

inline constexpr std::size_t kHeaderSize = 4096;
inline constexpr std::size_t kRingSize = kHeaderSize + (std::size_t{8} << 20);
inline constexpr std::uint32_t kMostRings = 10'000;
inline constexpr std::size_t kLongestMessage = std::size_t{256} << 20;

constexpr off_t ringOffset(std::uint32_t index) { return static_cast<off_t>(kHeaderSize + (index * kRingSize)); }

class RingWriter {
 public:
  /// `awaitRoom` pauses for a moment when the ring is full, and returns false once the reader is gone.
  RingWriter(std::span<std::uint8_t> memory, std::function<bool()> awaitRoom);

  /// The reader sees the message once this returns. False if the reader is gone.
  bool write(std::span<const std::uint8_t> message);

 private:
  bool append(std::span<const std::uint8_t> bytes, std::uint64_t& position);

  RingHeader* header_;
  std::span<std::uint8_t> data_;
  std::function<bool()> awaitRoom_;
  std::uint64_t written_ = 0;
};

/// Trusts nothing in the shared memory, which the program may have overwritten.
class RingReader {
 public:
  explicit RingReader(std::span<std::uint8_t> memory);

  /// Hands on the messages that are complete, and says whether anything had been written. Throws trace::FormatError.
  bool drain(const std::function<void(std::span<const std::uint8_t>)>& onMessage);

 private:
  RingHeader* header_;
  std::span<std::uint8_t> data_;
  std::uint64_t consumed_ = 0;
  std::vector<std::uint8_t> taken_;
};

}  // namespace memlane::record
