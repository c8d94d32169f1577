// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/work_queue.h"

#include <algorithm>
#include <cstdio>
#include <thread>
#include <utility>

namespace memlane::emulator {
namespace {

using namespace std::chrono_literals;

/// A GPU's launch queue is as deep, and holds the host up when it is full.
constexpr std::size_t kQueueDepth = 1024;
constexpr std::size_t kMostHeldOutput = 1U << 20U;

// A program may wait for work by its own means: for a host function with a condition variable, or for a kernel by
// watching a flag in pinned memory. So work runs in the end even if no call ever waits for it.
constexpr auto kWatchInterval = 5ms;
constexpr auto kHostFunctionPatience = 20ms;
constexpr auto kPatience = 5s;

void flushTo(std::FILE* file, std::string& text) {
  if (text.empty()) return;
  std::fwrite(text.data(), 1, text.size(), file);
  text.clear();
}

}  // namespace

Ticket WorkQueue::add(trace::CallId call, Work work, std::vector<Ticket> after) {
  if (output_.size() > kMostHeldOutput) flushOutput();
  const Ticket ticket = ++lastTicket_;
  Operation operation{call, std::move(work), std::move(after)};
  if (canRunNow(operation)) {
    run(operation);
    return ticket;
  }
  if (operation.work.stage) operation.work.stage();
  pending_.emplace(ticket, std::move(operation));
  lastIssue_ = Clock::now();
  if (!std::exchange(watched_, true)) std::thread([this] { watchInBackground(); }).detach();
  return ticket;
}

void WorkQueue::makeRoom() {
  while (pending_.size() >= kQueueDepth) finishOne(pending_.begin()->first);
}

bool WorkQueue::mayWrite(layout::Range range) const {
  return std::ranges::any_of(pending_, [range](const auto& entry) {
    return std::ranges::any_of(entry.second.work.mayWrite, [range](auto written) { return written.overlaps(range); });
  });
}

void WorkQueue::finish(std::span<const Ticket> tickets) {
  std::set<Ticket> needed;
  std::vector<Ticket> unvisited(tickets.begin(), tickets.end());
  while (!unvisited.empty()) {
    const auto found = pending_.find(unvisited.back());
    unvisited.pop_back();
    if (found == pending_.end() || !needed.insert(found->first).second) continue;
    unvisited.insert(unvisited.end(), found->second.after.begin(), found->second.after.end());
  }
  for (const Ticket ticket : needed) finishOne(ticket);
  if (!needed.empty()) runUnblocked();
}

void WorkQueue::runUnblocked() {
  for (auto next = pending_.begin(); next != pending_.end();) {
    const auto entry = next++;
    if (canRunNow(entry->second)) run(pending_.extract(entry).mapped());
  }
}

bool WorkQueue::canRunNow(const Operation& operation) const {
  return operation.work.timing != Timing::Deferred &&
         std::ranges::none_of(operation.after, [this](Ticket earlier) { return isPending(earlier); });
}

void WorkQueue::finishAll() {
  const Ticket last = lastTicket_;
  while (!pending_.empty() && pending_.begin()->first <= last) finishOne(pending_.begin()->first);
}

bool WorkQueue::poll(std::span<const Ticket> tickets) {
  bool askedBefore = true;
  for (const Ticket ticket : tickets) {
    if (const auto found = pending_.find(ticket); found != pending_.end()) {
      askedBefore = std::exchange(found->second.polled, true) && askedBefore;
    }
  }
  // A host function may be waiting for the thread that polls, so it is left to the background.
  const auto isHostFunction = [](const auto& entry) { return entry.second.work.hostFunction != nullptr; };
  const auto firstHostFunction = std::ranges::find_if(pending_, isHostFunction);
  const auto mayFollowIt = [&](Ticket ticket) { return isPending(ticket) && ticket >= firstHostFunction->first; };
  if (firstHostFunction != pending_.end() && std::ranges::any_of(tickets, mayFollowIt)) {
    wanted_.insert(tickets.begin(), tickets.end());
    return false;
  }
  if (askedBefore) finish(tickets);
  return askedBefore;
}

void WorkQueue::finishAtExit() {
  // What a host function would use may be gone by now.
  for (const auto& [ticket, operation] : pending_) {
    if (!operation.work.hostFunction) run(operation);
  }
  std::erase_if(pending_, [](const auto& entry) { return !entry.second.running; });
  if (!output_.empty()) {
    record::write(
        trace::Remark{"A kernel's printf output never appeared, as on a GPU: the program ended without waiting for it. "
                      "Call cudaDeviceSynchronize() first."});
  }
}

cudaError_t WorkQueue::observe() {
  flushOutput();
  return stickyError_ = fault_;
}

void WorkQueue::finishOne(Ticket ticket) {
  auto found = pending_.find(ticket);
  while (found != pending_.end() && found->second.running) {
    hostFunctionReturned_.wait(ContextLock::mutex());
    found = pending_.find(ticket);
  }
  if (found == pending_.end()) return;
  if (found->second.work.hostFunction) {
    runHostFunction(found->second);
    pending_.erase(ticket);
    hostFunctionReturned_.notify_all();
  } else {
    run(pending_.extract(found).mapped());
  }
}

void WorkQueue::run(const Operation& operation) {
  WorkResult result;
  if (fault_ == cudaSuccess && operation.work.run) {
    result = operation.work.run(operation.call);
    fault_ = result.fault;
    output_ += result.output;
    errorOutput_ += result.errorOutput;
  }
  record::completeWork(operation.call, result.written);
}

void WorkQueue::runHostFunction(Operation& operation) {
  flushOutput();
  operation.running = true;
  const cudaError_t fault = fault_;
  ContextLock::mutex().unlock();
  // On a thread of its own, as under a driver; there, what it does counts as the program's doing.
  std::thread(operation.work.hostFunction, fault).join();
  ContextLock::mutex().lock();
  record::completeWork(operation.call);
}

void WorkQueue::flushOutput() {
  flushTo(stdout, output_);
  flushTo(stderr, errorOutput_);
}

void WorkQueue::watchInBackground() {
  for (bool watching = true; watching;) {
    std::this_thread::sleep_for(kWatchInterval);
    const ContextLock lock;
    finishOverdue();
    watching = watched_ = !pending_.empty();
  }
}

void WorkQueue::finishOverdue() {
  const auto idle = Clock::now() - lastIssue_;
  std::vector<Ticket> overdue(wanted_.begin(), wanted_.end());
  wanted_.clear();
  for (const auto& [ticket, operation] : pending_) {
    if (idle > (operation.work.hostFunction ? kHostFunctionPatience : kPatience)) overdue.push_back(ticket);
  }
  finish(overdue);
}

}  // namespace memlane::emulator
