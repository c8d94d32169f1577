#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <utility>

#include "app/memlane/commands.h"
#include "app/memlane/run_traces.h"
#include "core/record/rank.h"
#include "core/run/build/plan.h"
#include "core/run/interrupt_catcher.h"
#include "core/run/temporary_folder.h"

namespace memlane::cli {
namespace {

namespace fs = std::filesystem;

/// Shows on a terminal what takes long.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  void show(const run::Activity& activity) {
    clear();
    const auto now = std::chrono::steady_clock::now();
    if (activity.stage == run::Activity::Stage::Building) {
      std::fputs("memlane: building...", stderr);
      isShown_ = true;
    } else if (activity.blocks == 0) {
      lastLine_ = now;
    } else if (now - lastLine_ >= pause_) {
      // Whole lines, since the program writes to this terminal too.
      fmt::print(stderr, "memlane: {} has run {} of {} blocks; Ctrl-C stops it and reports\n", activity.subject,
                 activity.blocksDone, activity.blocks);
      lastLine_ = now;
      pause_ = std::min(pause_ * 2, kLongestPause);
    }
  }

  void clear() {
    if (std::exchange(isShown_, false)) std::fputs("\r\033[K", stderr);
  }

 private:
  static constexpr std::chrono::seconds kLongestPause{15};
  bool isShown_ = false;
  std::chrono::steady_clock::time_point lastLine_;
  std::chrono::seconds pause_{2};
};

/// Returns the first input.
std::string readInputs(RunOptions& options) {
  run::Request& request = options.request;
  const run::Flags flags = run::parseFlags(options.inputs, run::Dialect::Nvcc);
  for (const std::string& flag : flags.forNvcc) {
    if (flags.inputs.empty() || !request.buildCommand.empty()) throw run::RequestError("there is no option " + flag);
  }
  if (flags.inputs.empty()) {
    throw run::RequestError(request.buildCommand.empty() ? "name the sources or the program to run (see --help)"
                                                         : "name the program that it makes, as in: --build make ./app");
  }
  if (std::error_code ignored; fs::is_directory(flags.inputs[0], ignored))
    throw run::RequestError(flags.inputs[0] + " is a folder; name its sources, or use --build");
  for (const fs::path& output : {request.trace, fs::path(options.report.json), fs::path(options.report.sarif)}) {
    if (run::languageOf(output))
      throw run::RequestError(output.string() + " is named like a source; choose another name for the output");
    for (const std::string& input : flags.inputs) refuseToOverwrite(output, input);
  }
  const auto isSource = [&](const std::string& input) { return run::languageOf(input, flags).has_value(); };
  if (request.buildCommand.empty() && std::ranges::any_of(flags.inputs, isSource)) {
    request.sourcesAndFlags = options.inputs;
  } else if (options.inputs.size() == 1) {
    request.program = options.inputs[0];
  } else {
    throw run::RequestError("name one program; its own arguments go after --");
  }
  return flags.inputs[0];
}

/// A launcher has started memlane once for each rank, all with the same arguments.
void nameAfterRank(RunOptions& options, std::uint32_t rank) {
  const std::string tag = fmt::format("rank{}", rank);
  options.request.trace = tagged(options.request.trace, tag);
  for (std::string* output : {&options.report.json, &options.report.sarif}) *output = tagged(*output, tag);
  options.open = false;
}

void recordWithStatus(run::Request request) {
  StatusLine status;
  request.catchesInterrupts = true;
  if (reportsToTerminal()) request.onActivity = [&](const run::Activity& activity) { status.show(activity); };
  request.onBuildOutput = [&](std::string_view text) {
    status.clear();
    fmt::print(stderr, "{}", text);
  };
  run::record(request);
}

}  // namespace

fs::path namelessFile() {
  const run::TemporaryFolder folder;
  const int descriptor = ::open((folder.path() / "trace").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "cannot make a temporary trace");
  return "/dev/fd/" + std::to_string(descriptor);
}

int run(RunOptions options) {
  const fs::path firstInput = readInputs(options);
  if (options.request.program.empty() || !options.request.buildCommand.empty()) offerNvcc();
  const auto rank = record::rankInEnvironment();
  if (rank && *rank != 0) nameAfterRank(options, *rank);
  RunTraces traces(options.request.trace, firstInput.stem(), rank.value_or(0));
  options.request.trace = traces.mainPath();
  options.request.traceFor = [&](const run::Process& process) { return traces.add(process); };
  recordWithStatus(options.request);
  if (reportsToTerminal()) std::fputc('\n', stderr);  // the program may have left a line open
  // A launcher tells all ranks to end as soon as one has found an error, and their reports are still wanted.
  if (rank && !options.open) std::signal(SIGTERM, SIG_IGN);
  const int status = report(traces.inOrder(), options.report);
  if (options.open && !run::InterruptCatcher::askedToEnd()) showInWindow(traces.mainPath());
  return status;
}

}  // namespace memlane::cli
