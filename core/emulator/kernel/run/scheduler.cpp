// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/run/scheduler.h"

#include <sched.h>

#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <list>
#include <thread>

#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kNoBlock = ~std::uint64_t{0};
constexpr auto kWorthThreads = std::chrono::microseconds(300);
constexpr auto kPollInterval = std::chrono::milliseconds(10);

unsigned usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// The program may have changed the rounding, or have been built to flush denormals.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

/// What the workers of a launch share.
class Dispatch {
 public:
  Dispatch(const Grid& grid, unsigned workers)
      : grid_(grid),
        // Neighbouring blocks touch neighbouring memory, so it pays to keep a few on one core.
        batch_(grid.launch().cooperative ? 1 : std::clamp<std::uint64_t>(grid.blockCount() / workers / 64, 1, 32)),
        progress_(workers),
        ledger_(grid.options().printfBytes) {}

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] unsigned workers() const { return progress_.size(); }

  /// The next blocks, as their first and their count.
  layout::Range take(unsigned worker) {
    // Published first, so that nobody takes these blocks for finished in between.
    if (progress_[worker].oldest.load() == kNoBlock) progress_[worker].oldest.store(next_.load());
    return layout::Range{next_.fetch_add(batch_), batch_}.intersection({0, grid_.blockCount()});
  }
  [[nodiscard]] bool hasMore() const { return next_.load() < grid_.blockCount(); }
  void setOldest(unsigned worker, std::uint64_t block) { progress_[worker].oldest.store(block); }

  void finish(unsigned worker, ThreadBlock& block) {
    std::atomic<std::uint64_t>& done = progress_[worker].done;
    done.store(done.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    if (block.outcome().empty()) return;
    if (block.outcome().error != KernelError::None) {
      std::uint64_t first = firstFailed_.load();
      while (block.index() < first && !firstFailed_.compare_exchange_weak(first, block.index())) {
      }
    }
    std::uint64_t unfinished = next_.load();
    for (const Progress& progress : progress_) unfinished = std::min(unfinished, progress.oldest.load());
    ledger_.add(block.index(), std::exchange(block.outcome(), {}), unfinished);
  }

  [[nodiscard]] std::uint64_t blocksDone() const {
    std::uint64_t done = 0;
    for (const Progress& progress : progress_) done += progress.done.load(std::memory_order_relaxed);
    return done;
  }
  [[nodiscard]] std::uint64_t firstFailed() const { return firstFailed_.load(std::memory_order_relaxed); }
  void requestStop() { stopping_ = true; }
  [[nodiscard]] bool stopping() const { return stopping_.load(std::memory_order_relaxed); }
  Outcome close() { return ledger_.close(); }

 private:
  struct alignas(64) Progress {
    std::atomic<std::uint64_t> oldest = kNoBlock;  ///< the first block that a worker has taken and not finished
    std::atomic<std::uint64_t> done = 0;
  };

  const Grid& grid_;
  std::uint64_t batch_;
  std::vector<Progress> progress_;
  std::atomic<std::uint64_t> firstFailed_ = kNoBlock;
  std::atomic<bool> stopping_ = false;
  alignas(64) std::atomic<std::uint64_t> next_ = 0;
  Ledger ledger_;
};

/// Runs one block at a time, and takes on more only while those that it has are waiting for others.
class Worker {
 public:
  Worker(Dispatch& dispatch, unsigned number)
      : dispatch_(dispatch), number_(number), checker_(dispatch.grid().regions()) {}

  /// Gives each of its blocks a turn. False once there is nothing left to do.
  bool step() {
    if (resident_.empty() && !admit()) {
      dispatch_.setOldest(number_, kNoBlock);
      return false;
    }
    bool allWaiting = true;
    for (auto block = resident_.begin(); block != resident_.end();) {
      const ThreadBlock::Status status = takeTurn(*block);
      allWaiting &= status == ThreadBlock::Status::Waiting;
      const auto current = block++;
      if (status == ThreadBlock::Status::Finished) spare_.splice(spare_.begin(), resident_, current);
    }
    idleSteps_ = allWaiting ? idleSteps_ + 1 : 0;
    if (allWaiting) makeRoomForOthers();
    return true;
  }

  Observations& observations() { return checker_.observations(); }

 private:
  bool admit() {
    if (dispatch_.firstFailed() != kNoBlock && (taken_.size == 0 || dispatch_.firstFailed() < taken_.address)) {
      return false;
    }
    if (taken_.size == 0) taken_ = dispatch_.take(number_);
    if (taken_.size == 0) return false;
    if (spare_.empty()) spare_.emplace_back(dispatch_.grid(), checker_);
    resident_.splice(resident_.end(), spare_, spare_.begin());
    resident_.back().start(taken_.address);
    taken_ = {taken_.address + 1, taken_.size - 1};
    dispatch_.setOldest(number_, resident_.front().index());
    return true;
  }

  ThreadBlock::Status takeTurn(ThreadBlock& block) {
    // Blocks before one that failed run on, so that the findings do not depend on timing; but they may be waiting for
    // it.
    constexpr std::uint64_t kTurnsAfterFailure = 4096;
    const bool abandoned = dispatch_.firstFailed() < block.index() || turnsAfterFailure_ > kTurnsAfterFailure;
    if (dispatch_.stopping()) {
      block.stop();
    } else if (abandoned) {
      taken_ = {};
    } else if (const ThreadBlock::Status status = block.run(); status != ThreadBlock::Status::Finished) {
      if (dispatch_.firstFailed() != kNoBlock) ++turnsAfterFailure_;
      return status;
    }
    dispatch_.finish(number_, block);
    return ThreadBlock::Status::Finished;
  }

  void makeRoomForOthers() {
    constexpr std::uint64_t kPatience = 64;
    constexpr std::uint64_t kThreadsInMultiprocessor = 2048;
    const Grid& grid = dispatch_.grid();
    const bool cooperative = grid.launch().cooperative;
    if (!cooperative && idleSteps_ % kPatience != 0) return;
    const std::uint64_t fitOnDevice = grid.options().multiprocessors * kThreadsInMultiprocessor / grid.threadsInBlock();
    const std::uint64_t wanted = std::min(2 * resident_.size(), cooperative ? kNoBlock : fitOnDevice);
    while (resident_.size() < wanted && admit()) {
    }
    if (dispatch_.workers() > 1) std::this_thread::yield();
  }

  Dispatch& dispatch_;
  unsigned number_;
  AccessChecker checker_;
  layout::Range taken_;
  std::list<ThreadBlock> resident_;
  std::list<ThreadBlock> spare_;
  std::uint64_t idleSteps_ = 0;
  std::uint64_t turnsAfterFailure_ = 0;
};

/// The launching thread: a worker that also starts the others and keeps in touch with the caller.
class Crew {
 public:
  Crew(const Grid& grid, unsigned workers) : dispatch_(grid, workers) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { dispatch_.requestStop(); }

  GridOutcome run() {
    const Clock::time_point start = Clock::now();
    nextPoll_ = start + kPollInterval;
    work(0, [&] {
      const Clock::time_point now = Clock::now();
      if (!recruited_ && now - start > kWorthThreads && dispatch_.hasMore()) recruit();
      if (now > nextPoll_) poll();
    });
    std::unique_lock lock(mutex_);
    while (!changed_.wait_until(lock, nextPoll_, [this] { return finished_ > helpers_.size(); })) poll();
    if (failure_) std::rethrow_exception(failure_);
    return {dispatch_.close(), std::move(observations_)};
  }

 private:
  template <class BetweenSteps>
  void work(unsigned number, BetweenSteps betweenSteps) {
    const DefaultFloatEnvironment environment;
    Worker worker(dispatch_, number);
    std::exception_ptr failure;
    try {
      while (worker.step()) betweenSteps();
    } catch (const std::exception&) {
      failure = std::current_exception();
      dispatch_.requestStop();
    }
    const std::scoped_lock lock(mutex_);
    if (failure) failure_ = failure;
    observations_.absorb(std::move(worker.observations()));
    ++finished_;
    changed_.notify_one();
  }

  void recruit() {
    recruited_ = true;
    try {
      for (unsigned number = 1; number < dispatch_.workers(); ++number) {
        helpers_.emplace_back([this, number] {
          const auto help = [&] { work(number, [] {}); };
          const auto& around = dispatch_.grid().options().aroundWorker;
          around ? around(help) : help();
        });
      }
    } catch (const std::system_error&) {
      return;  // the threads that there are will do
    }
  }

  void poll() {
    const Launch& launch = dispatch_.grid().launch();
    nextPoll_ = Clock::now() + kPollInterval;
    if (launch.progress) launch.progress(dispatch_.blocksDone(), dispatch_.grid().blockCount());
    if (launch.stopRequested && launch.stopRequested()) dispatch_.requestStop();
  }

  Dispatch dispatch_;
  Clock::time_point nextPoll_;
  bool recruited_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t finished_ = 0;
  std::exception_ptr failure_;
  Observations observations_;
  std::vector<std::jthread> helpers_;
};

}  // namespace

GridOutcome runGrid(const Grid& grid) {
  const unsigned threads = grid.options().threads != 0 ? grid.options().threads : usableCores();
  return Crew(grid, std::clamp<std::uint64_t>(grid.blockCount(), 1, threads)).run();
}

}  // namespace memlane::emulator::kernel
