#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/lab/lab_trace.h"
#include "core/lab/mailbox.h"
#include "core/run/process.h"
#include "core/run/run.h"
#include "core/run/temporary_folder.h"

namespace memlane::lab {

struct Settings {
  trace::DeviceKind device = trace::DeviceKind::Emulated;
  std::uint64_t pitchAlignment = 0;  ///< a model, on the emulated device; 0 for that of real GPUs
  bool operator==(const Settings&) const = default;
};

/// The memlane-lab for that device. Throws RequestError if it is not installed.
std::filesystem::path labProgram(trace::DeviceKind device);
/// What leads the GPU's memlane-lab to NVIDIA's libraries, wherever this machine's toolkit is.
std::map<std::string, std::string> gpuEnvironment();
/// As run::chooseDevice, but a GPU counts only if those libraries are there: many machines have just a driver.
trace::DeviceKind deviceFor(run::DeviceChoice choice);

/// One memlane-lab under the recorder. Its one stream of records is cut into a trace for each experiment.
class LabProcess {
 public:
  /// Returns at once; the process gets ready meanwhile.
  explicit LabProcess(const Settings& settings);
  ~LabProcess() { input_.close(); }

  [[nodiscard]] bool isAlive() const;
  /// Writes all of the trace but its Run. Throws std::runtime_error if the process ends without a reply.
  Reply perform(const Experiment& experiment, trace::Writer& writer, const std::stop_token& stop);

 private:
  void record(const std::filesystem::path& program, const Settings& settings, const std::stop_token& stop);
  void receive(const trace::Record& record);
  void waitUntilIdle(std::unique_lock<std::mutex>& lock);

  run::TemporaryFolder folder_;
  Mailbox mailbox_{folder_.path()};
  run::InputPipe input_;

  mutable std::mutex mutex_;  ///< for all below
  std::condition_variable becameIdle_;
  bool isReady_ = false;
  std::optional<trace::Ending> ending_;
  Records records_;
  std::string output_;

  std::jthread thread_;
};

}  // namespace memlane::lab
