// Starts a program with the recorder in it, and hands on its records until it ends.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/trace/raw_records.h"

namespace memlane::run {

struct Progress {
  trace::KernelId kernel = 0;
  std::uint64_t blocksDone = 0;
  std::uint64_t blocks = 0;
  bool operator==(const Progress&) const = default;
};

/// Standard input that is fed while the program runs. Any thread may use it, and none of its calls blocks.
class InputPipe {
 public:
  InputPipe();
  InputPipe(const InputPipe&) = delete;
  InputPipe& operator=(const InputPipe&) = delete;
  ~InputPipe();

  void write(std::string_view text);
  /// The program sees the end of its input once it has read all that was written.
  void close();

  /// For runProcess: the end that the program reads.
  [[nodiscard]] int readEnd() const;
  /// For runProcess: passes on what did not fit in the pipe before.
  void flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ProcessResult {
  trace::Outcome outcome = trace::Outcome::Ran;  ///< Ran, Timeout or Interrupted
  std::optional<std::int32_t> exit;
  std::optional<std::int32_t> signal;
};

/// One of a run's recorded processes.
struct Process {
  std::int32_t id = 0;
  std::string name;
  std::uint32_t rank = 0;  ///< from a launcher within the run
};

using RecordSink = std::function<void(trace::RawRecord&&)>;

struct Listener {
  RecordSink onRecord;
  std::function<void(const ProcessResult&)> onEnd;
};

struct ProcessOptions {
  std::vector<std::string> command;  ///< the program, searched for in PATH unless it has a slash, and its arguments
  std::filesystem::path file;        ///< what to run, if the command's first word is only the name that it goes by
  std::filesystem::path folder;      ///< empty for memlane's own
  std::map<std::string, std::string> environment;  ///< added to memlane's own

  std::filesystem::path recorder;  ///< libmemlane-record.so
  std::filesystem::path cupti;     ///< libmemlane-cupti.so for a run on a GPU, else empty

  /// At most one of these; with neither, the program reads memlane's standard input.
  std::optional<std::string> input;
  InputPipe* inputPipe = nullptr;

  std::optional<std::chrono::duration<double>> timeout;
  std::stop_token stop;
  /// Ctrl-C, SIGTERM and SIGHUP stop the program instead of memlane. For one run at a time.
  bool catchesInterrupts = false;

  /// All of these are called on the thread that called runProcess. Only onRecord is required.
  /// It gets the main process's records: that is the first to be recorded whose rank is 0.
  RecordSink onRecord;
  /// Says who gets those of each further process. Without it, they are only counted in a remark.
  std::function<Listener(const Process&)> onOtherProcess;
  /// Standard output and error together. Without it, the program writes to memlane's own.
  std::function<void(std::string_view)> onOutput;
  /// At most ten times a second.
  std::function<void(const Progress&)> onProgress;
  /// About ten times a second.
  std::function<void()> onTick;
};

/// Returns once the program has ended and all its records are handed on. Values from the environment are cut out of
/// them first. Throws std::system_error, naming the program, if it cannot be started. If a callback throws, the
/// program is killed. The result is the main process's if that failed, and else that of the one that was started.
ProcessResult runProcess(const ProcessOptions& options);

}  // namespace memlane::run
