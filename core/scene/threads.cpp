#include "core/scene/threads.h"

#include <fmt/format.h>

#include <set>

#include "core/scene/wording.h"
#include "core/trace/dimensions.h"

namespace memlane::scene {
namespace {

/// Calls `visit(thread in the block, its bytes)`.
template <class Visit>
void forEachThread(const trace::WarpAccess& access, Visit visit) {
  auto offset = access.offsets.begin();
  for (std::uint32_t lane = 0; lane < kWarpSize && offset != access.offsets.end(); ++lane) {
    if (((access.lanes >> lane) & 1U) == 0) continue;
    visit((access.warp * kWarpSize) + lane, Range{access.first + static_cast<Address>(*offset++), access.size});
  }
}

}  // namespace

trace::ThreadIndex indexOf(Thread thread, const trace::Launch& launch) {
  return {coordinatesOf(thread.block, launch.grid), coordinatesOf(thread.thread, launch.block)};
}

std::string threadText(const trace::ThreadIndex& index) {
  return fmt::format("thread {} of block {}", rules::spelled(index.thread), rules::spelled(index.block));
}

bool hasThreads(const replay::Step& step) {
  return step.as<trace::Launch>() != nullptr && step.effects && !step.effects->accesses.empty();
}

std::vector<ThreadAccess> accessesOf(const replay::Step& step, const ThreadFocus& focus) {
  std::vector<ThreadAccess> found;
  if (!hasThreads(step)) return found;
  for (const trace::WarpAccess& access : step.effects->accesses) {
    if (access.block != focus.thread.block || access.warp != focus.thread.thread / kWarpSize) continue;
    ThreadAccess own{access.access};
    forEachThread(access, [&](std::uint32_t thread, Range bytes) {
      if (focus.mode == ThreadFocus::Mode::Warp || thread == focus.thread.thread) own.bytes.push_back(bytes);
    });
    if (!own.bytes.empty()) found.push_back(std::move(own));
  }
  return found;
}

std::vector<Range> sectorsOf(const ThreadAccess& access) {
  // Accesses are aligned to their size, which is at most a sector's, so none lies in two.
  std::set<Address> starts;
  for (const Range bytes : access.bytes) starts.insert(bytes.address / kSectorSize * kSectorSize);
  std::vector<Range> sectors;
  sectors.reserve(starts.size());
  for (const Address start : starts) sectors.push_back({start, kSectorSize});
  return sectors;
}

Users usersOf(const replay::Step& step, Range bytes) {
  if (!hasThreads(step)) return {};
  std::set<Thread> readers;
  std::set<Thread> writers;
  for (const trace::WarpAccess& access : step.effects->accesses) {
    forEachThread(access, [&](std::uint32_t thread, Range used) {
      if (used.overlaps(bytes))
        (access.access == trace::Access::Read ? readers : writers).insert({access.block, thread});
    });
  }
  const std::set<Thread>& users = writers.empty() ? readers : writers;
  return {{users.begin(), users.end()}, !writers.empty()};
}

std::string usersText(const replay::Step& step, Range bytes) {
  const Users users = usersOf(step, bytes);
  if (users.threads.empty()) return {};
  std::string text = fmt::format("{} by {}", users.wrote ? "written" : "read",
                                 threadText(indexOf(users.threads.front(), *step.as<trace::Launch>())));
  if (users.threads.size() > 1) text += fmt::format(" and {} more", users.threads.size() - 1);
  return step.effects->allAccesses ? text : text + ", as far as was recorded";
}

}  // namespace memlane::scene
