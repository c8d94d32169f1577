// One run from start to end: build, start, resolve, and write the trace. The command line and the window both use it.
#pragma once

#include <stdexcept>

#include "core/run/process.h"

namespace memlane::run {

enum class DeviceChoice : std::uint8_t { Auto, Gpu, Emulated };

/// What is going on, for a status line.
struct Activity {
  enum class Stage : std::uint8_t { Building, Running };
  Stage stage = Stage::Building;
  std::string subject;  ///< the source being compiled, or the kernel that runs; may be empty
  std::uint64_t blocksDone = 0;
  std::uint64_t blocks = 0;  ///< 0 unless a kernel runs
};

/// Counted before compression.
inline constexpr std::uint64_t kUsualTraceLimit = std::uint64_t{1} << 30;
inline constexpr std::uint64_t kSmallestTraceLimit = std::uint64_t{4} << 20;

struct Request {
  /// Sources, and flags as nvcc takes them: {"main.cu", "-I", "include", "-DN=4"}.
  std::vector<std::string> sourcesAndFlags;
  /// Or else a program: one that is ready-made, or one that `buildCommand` makes.
  std::string program;
  std::string buildCommand;
  /// `program` is linked against the emulated device already, as memlane-lab-emulated is, and needs no GPU.
  bool programIsEmulated = false;

  std::vector<std::string> arguments;
  std::filesystem::path folder;  ///< where the build and the program start; empty for memlane's own
  DeviceChoice device = DeviceChoice::Auto;
  std::uint64_t deviceMemory = 0;   ///< the emulated device's bytes; 0 for its default
  std::uint64_t fullBlockSize = 0;  ///< blocks of this many bytes are recorded whole rather than sampled
  std::optional<std::chrono::duration<double>> timeout;
  std::filesystem::path trace;
  std::uint64_t traceLimit = kUsualTraceLimit;  ///< for each process

  /// As in ProcessOptions.
  std::optional<std::string> input;
  InputPipe* inputPipe = nullptr;
  std::stop_token stop;
  bool catchesInterrupts = false;

  /// All are optional, and are called on the thread that called record().
  std::function<void(const Activity&)> onActivity;
  /// What a build that succeeded printed, such as warnings. A failed one's message is in the Ending.
  std::function<void(std::string_view)> onBuildOutput;
  /// The program's output, which then goes into the trace too. Without it, the program writes to memlane's own.
  std::function<void(std::string_view)> onOutput;
  /// Says where the trace of each process but the main one goes. Without it, they get none.
  std::function<std::filesystem::path(const Process&)> traceFor;
};

/// A request that cannot be carried out. Its text says why, and what to do.
class RequestError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Writes the trace and returns its last record; a build that fails or is stopped leaves a trace too.
/// Throws RequestError or std::system_error, and then writes none.
trace::Ending record(const Request& request);

/// Where a run of sources would take place. Throws RequestError if `choice` is Gpu and there is none to use.
trace::DeviceKind chooseDevice(DeviceChoice choice);

}  // namespace memlane::run
