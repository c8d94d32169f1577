// A launch thread by thread, where the device recorded that.
#pragma once

#include "core/scene/recording.h"

namespace memlane::scene {

inline constexpr std::uint32_t kWarpSize = 32;
inline constexpr std::uint64_t kSectorSize = 32;

/// Both are counted with x fastest, then y, then z.
struct Thread {
  std::uint64_t block = 0;
  std::uint32_t thread = 0;
  auto operator<=>(const Thread&) const = default;
};

trace::ThreadIndex indexOf(Thread thread, const trace::Launch& launch);
/// "thread 3 of block (1, 2)"
std::string threadText(const trace::ThreadIndex& index);

/// What to show of a launch.
struct ThreadFocus {
  enum class Mode : std::uint8_t { Launch, Grid, Thread, Warp };
  Mode mode = Mode::Launch;
  Thread thread;           ///< or any thread of the warp
  std::size_t access = 0;  ///< among those of the thread or warp
  bool operator==(const ThreadFocus&) const = default;
};

struct ThreadAccess {
  trace::Access access = trace::Access::Read;
  std::vector<Range> bytes;  ///< for each thread that takes part
};

bool hasThreads(const replay::Step& step);
/// The recorded accesses of the thread or warp in focus, in order.
std::vector<ThreadAccess> accessesOf(const replay::Step& step, const ThreadFocus& focus);
/// The sorted sectors that an access makes the memory system move.
std::vector<Range> sectorsOf(const ThreadAccess& access);

/// The threads that are known to have used some bytes: those that wrote, or if none did, those that read.
struct Users {
  std::vector<Thread> threads;
  bool wrote = false;
};
Users usersOf(const replay::Step& step, Range bytes);
/// "written by thread 3 of block 0"; empty if no thread is known to have used them.
std::string usersText(const replay::Step& step, Range bytes);

}  // namespace memlane::scene
