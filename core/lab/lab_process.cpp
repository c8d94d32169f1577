#include "core/lab/lab_process.h"

#include "core/run/build/command.h"
#include "core/run/build/toolkit.h"
#include "core/run/installation.h"
#include "core/symbols/resolver.h"

namespace memlane::lab {

std::filesystem::path labProgram(trace::DeviceKind device) {
  return run::installedPart(device == trace::DeviceKind::Gpu ? "memlane-lab-gpu" : "memlane-lab-emulated");
}

std::map<std::string, std::string> gpuEnvironment() {
  const auto toolkit = run::Toolkit::find();
  if (!toolkit) return {};
  const std::string own = run::environmentVariable("LD_LIBRARY_PATH");
  return {{"LD_LIBRARY_PATH", (own.empty() ? "" : own + ":") + toolkit->folder("lib").string()},
          {"MEMLANE_TOOLKIT", toolkit->root()}};
}

trace::DeviceKind deviceFor(run::DeviceChoice choice) {
  if (run::chooseDevice(choice) == trace::DeviceKind::Emulated) return trace::DeviceKind::Emulated;
  run::Command listLibraries{.words = {labProgram(trace::DeviceKind::Gpu)}, .environment = gpuEnvironment()};
  listLibraries.environment["LD_TRACE_LOADED_OBJECTS"] = "1";
  if (runCommand(listLibraries).output.find("not found") == std::string::npos) return trace::DeviceKind::Gpu;
  if (choice == run::DeviceChoice::Auto) return trace::DeviceKind::Emulated;
  throw run::RequestError("on a GPU the lab needs the runtime and cuSOLVER of CUDA " MEMLANE_CUDA_MAJOR
                          ", which memlane was built with; --device emulated needs neither");
}

LabProcess::LabProcess(const Settings& settings)
    : thread_([this, settings, program = labProgram(settings.device)](const std::stop_token& stop) {
        record(program, settings, stop);
      }) {}

void LabProcess::record(const std::filesystem::path& program, const Settings& settings, const std::stop_token& stop) {
  trace::Ending ending;
  try {
    symbols::Resolver resolver(folder_.path(), [this](const trace::Record& record) { receive(record); });
    run::ProcessOptions options{
        .command = {program, folder_.path()}, .recorder = run::installedRecorder(), .inputPipe = &input_, .stop = stop};
    if (settings.device == trace::DeviceKind::Gpu) {
      options.cupti = run::installedPart("libmemlane-cupti.so");
      options.environment = gpuEnvironment();
    }
    if (settings.pitchAlignment != 0) {
      options.environment["MEMLANE_PITCH_ALIGNMENT"] = std::to_string(settings.pitchAlignment);
    }
    options.onRecord = [&](trace::RawRecord&& record) {
      const std::scoped_lock lock(mutex_);
      if (auto* bytes = std::get_if<trace::RawBytes>(&record)) {
        records_.snapshots.push_back(std::move(*bytes));
      } else {
        resolver.resolve(std::move(record));
      }
    };
    options.onOutput = [this](std::string_view text) {
      const std::scoped_lock lock(mutex_);
      output_ += text;
    };
    const run::ProcessResult result = runProcess(options);
    ending = resolver.unsupported().value_or(trace::Ending{result.outcome, result.exit, result.signal});
  } catch (const std::exception& error) {
    ending.reason = error.what();
  }
  const std::scoped_lock lock(mutex_);
  ending_ = ending;
  becameIdle_.notify_all();
}

void LabProcess::receive(const trace::Record& record) {
  if (const auto* remark = std::get_if<trace::Remark>(&record); remark != nullptr && remark->text == kReady) {
    isReady_ = true;
    becameIdle_.notify_all();
  } else {
    records_.add(record);
  }
}

bool LabProcess::isAlive() const {
  const std::scoped_lock lock(mutex_);
  return !ending_;
}

void LabProcess::waitUntilIdle(std::unique_lock<std::mutex>& lock) {
  becameIdle_.wait(lock, [this] { return isReady_ || ending_; });
}

Reply LabProcess::perform(const Experiment& experiment, trace::Writer& writer, const std::stop_token& stop) {
  const std::stop_callback stopProcess(stop, [this] { thread_.request_stop(); });
  mailbox_.post(experiment);
  std::unique_lock lock(mutex_);
  waitUntilIdle(lock);
  records_.events.clear();
  records_.snapshots.clear();
  isReady_ = false;
  input_.write("\n");
  waitUntilIdle(lock);

  const std::optional<Reply> reply = mailbox_.reply();
  if (!reply) {
    const std::string cause = ending_->signal ? "signal " + std::to_string(*ending_->signal) : ending_->reason;
    throw std::runtime_error("the lab's program ended early: " + (output_.empty() ? cause : output_));
  }
  writeExperiment(experiment, records_, writer);
  writer.write(ending_.value_or(trace::Ending{.exit = 0}));
  return *reply;
}

}  // namespace memlane::lab
