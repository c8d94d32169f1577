#include "core/run/process.h"

#include <poll.h>
#include <sys/wait.h>

#include <csignal>

#include "core/record/drain/record_source.h"
#include "core/run/interrupt_catcher.h"

namespace memlane::run {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// How long a program that was asked to stop has to say where it is.
constexpr milliseconds kGrace{300};
constexpr milliseconds kTick{100};
constexpr milliseconds kLongestPause{10};

record::Environment environmentFor(const ProcessOptions& options) {
  record::Environment environment = options.environment;
  environment.merge(record::ownEnvironment());
  return environment;
}

/// One run, from the start of the program to its end.
class Supervisor {
 public:
  explicit Supervisor(const ProcessOptions& options)
      : options_(options),
        source_(environmentFor(options), options),
        recorder_(record::checked(open(options.recorder.c_str(), O_RDONLY | O_CLOEXEC),
                                  ("cannot open " + options.recorder.string()).c_str())),
        input_(options.input ? &ownInput_.emplace() : options.inputPipe) {
    if (ownInput_ && options.input) {
      ownInput_->write(*options.input);
      ownInput_->close();
    }
    if (options.onOutput) {
      output_ = record::Pipe::open();
      fcntl(output_.readEnd.number(), F_SETFL, O_NONBLOCK);
    }
  }

  ProcessResult run() {
    // With no terminal to share, it need not be in memlane's group, where a signal to its own would end the window.
    const bool isApart = input_ != nullptr && options_.onOutput;
    record::Child child({options_.command, recordingEnvironment(), options_.folder,
                         input_ != nullptr ? input_->readEnd() : -1, output_.writeEnd.number(), options_.file,
                         isApart});
    output_.writeEnd.close();
    while (!child.status()) {
      if (!exchange()) pause();
      considerStopping();
      if (askedToStop_) pressToStop(child, Clock::now() - *askedToStop_);
    }
    if (options_.catchesInterrupts && InterruptCatcher::caught()) result_.outcome = trace::Outcome::Interrupted;
    if (const int status = child.status().value_or(0); result_.outcome == trace::Outcome::Ran) {
      if (WIFEXITED(status)) result_.exit = WEXITSTATUS(status);
      if (WIFSIGNALED(status)) result_.signal = WTERMSIG(status);
    }
    const ProcessResult result = source_.finish(child.id(), result_);
    passOutput();
    return result;
  }

 private:
  [[nodiscard]] record::Environment recordingEnvironment() const {
    record::Environment environment = environmentFor(options_);
    // LD_PRELOAD has no way to quote its separators, so a path with one is reached through memlane's descriptor.
    std::string recorder = std::filesystem::absolute(options_.recorder);
    if (recorder.find_first_of(" :$") != std::string::npos) {
      recorder = "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(recorder_.number());
    }
    std::string& preload = environment["LD_PRELOAD"];
    preload = preload.empty() ? recorder : recorder + ":" + preload;
    for (const auto& [name, value] : source_.variables()) environment[name] = value;
    if (!options_.cupti.empty()) environment["CUDA_INJECTION64_PATH"] = std::filesystem::absolute(options_.cupti);
    return environment;
  }

  /// Says whether the program had anything to tell.
  bool exchange() {
    if (input_ != nullptr) input_->flush();
    const bool recorded = source_.drain();
    if (Clock::now() - lastTick_ >= kTick) tick();
    const bool active = passOutput() || recorded;
    if (active) lastActivity_ = Clock::now();
    return active;
  }

  bool passOutput() {
    if (output_.readEnd.number() < 0) return false;
    std::array<char, 65536> text;  // as much as a pipe holds, and filled by read
    const ssize_t count = read(output_.readEnd.number(), text.data(), text.size());
    if (count == 0) output_.readEnd.close();
    if (count > 0) options_.onOutput({text.data(), static_cast<std::size_t>(count)});
    return count > 0;
  }

  void tick() {
    lastTick_ = Clock::now();
    source_.retireEnded();
    if (options_.onTick) options_.onTick();
    const record::RunHeader& header = source_.header();
    const Progress now{header.kernel, header.blocksDone, header.blocks};
    if (std::exchange(progress_, now) != now && options_.onProgress) options_.onProgress(now);
  }

  /// The recorder makes no system call to wake memlane, which instead looks again soon after any activity.
  void pause() const {
    const auto quiet = std::chrono::duration_cast<milliseconds>(Clock::now() - lastActivity_);
    pollfd output{output_.readEnd.number(), POLLIN, 0};
    poll(&output, 1, static_cast<int>(std::clamp(quiet / 16, milliseconds(1), kLongestPause).count()));
  }

  void considerStopping() {
    const bool late = options_.timeout && Clock::now() - start_ > *options_.timeout;
    if (askedToStop_ ||
        !(late || options_.stop.stop_requested() || (options_.catchesInterrupts && InterruptCatcher::caught())))
      return;
    result_.outcome = late ? trace::Outcome::Timeout : trace::Outcome::Interrupted;
    source_.header().stopRequested = 1;
    askedToStop_ = Clock::now();
  }

  /// Kernels get the first chance to say where they are, then the recorded processes, then a script that started them.
  void pressToStop(record::Child& child, Clock::duration sinceAsked) const {
    if (sinceAsked > kGrace) {
      child.kill();
    } else if (sinceAsked > kGrace / 2 && source_.header().claimed > 0 && sinceAsked < kGrace * 3 / 4) {
      source_.signalRecorded(record::kStopSignal);
    } else if (sinceAsked > kGrace / 2 && source_.header().attached > 0) {
      kill(child.id(), record::kStopSignal);
    }
  }

  const ProcessOptions& options_;
  record::RecordSource source_;
  record::Descriptor recorder_;
  std::optional<InputPipe> ownInput_;
  InputPipe* input_;
  record::Pipe output_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastActivity_ = start_;
  Clock::time_point lastTick_ = start_;
  std::optional<Clock::time_point> askedToStop_;
  Progress progress_;
  ProcessResult result_;
};

}  // namespace

ProcessResult runProcess(const ProcessOptions& options) {
  std::optional<InterruptCatcher> catcher;
  if (options.catchesInterrupts) catcher.emplace();
  return Supervisor(options).run();
}

}  // namespace memlane::run
