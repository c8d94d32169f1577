#pragma once

#include <list>

#include "core/record/drain/chore.h"
#include "core/record/drain/descriptor.h"
#include "core/record/drain/process_feed.h"

namespace memlane::record {

/// Owns the shared memory of one run, and hands what each process writes there to that process's listener.
class RecordSource {
 public:
  /// The values of `environment` are kept out of the records. Throws std::system_error.
  RecordSource(const Environment& environment, const run::ProcessOptions& options);
  RecordSource(const RecordSource&) = delete;
  RecordSource& operator=(const RecordSource&) = delete;
  ~RecordSource();

  /// By which the run's processes find the shared memory while this object lives, and are found.
  [[nodiscard]] Environment variables() const;
  [[nodiscard]] RunHeader& header() const { return *reinterpret_cast<RunHeader*>(memory_.bytes().data()); }

  /// Hands on what has arrived, and says whether anything had.
  bool drain();
  /// Lets go of the other processes that have ended.
  void retireEnded();
  void signalRecorded(int signal) const;
  /// Ends the processes that the program left behind, and hands on the last records. `result` is that of the process
  /// that memlane started; returns that of the run.
  run::ProcessResult finish(pid_t started, const run::ProcessResult& result);

 private:
  struct Recorded {
    Recorded(int file, std::uint32_t index) : feed(file, index) {}

    ProcessFeed feed;
    std::optional<run::Process> process;
    run::Listener listener;  ///< the main process's has no onEnd
  };

  void openNewRings();
  run::Listener listenerFor(run::Process process);
  bool drain(Recorded& recorded);
  void killUsers() const;
  void remarkOnGaps() const;

  const run::ProcessOptions& options_;
  Scrubber scrubber_;
  std::string name_;
  Chore chore_{Chore::Kind::EndUsers, name_};
  Descriptor file_;
  SharedPart memory_;
  std::list<Recorded> recorded_;
  std::uint32_t rings_ = 0;
  std::uint32_t unheard_ = 0;
  bool hasMain_ = false;
  bool finished_ = false;
};

}  // namespace memlane::record
