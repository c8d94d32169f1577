#include "core/run/run.h"

#include <algorithm>
#include <list>

#include "core/record/sampling.h"
#include "core/run/build/build.h"
#include "core/run/build/compiler_messages.h"
#include "core/run/gpu.h"
#include "core/run/installation.h"
#include "core/run/interrupt_catcher.h"
#include "core/run/process_trace.h"
#include "core/run/project/project.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

/// Of the program's output, a trace keeps this much.
constexpr std::size_t kOutputLimit = std::size_t{1} << 20;

Target chooseTarget(DeviceChoice choice, const std::optional<Toolkit>& toolkit, const Cache& cache) {
  if (choice == DeviceChoice::Emulated) return {};
  const Gpu gpu = findGpu(toolkit, cache);
  if (gpu.problem.empty()) return {trace::DeviceKind::Gpu, gpu.architecture};
  if (choice == DeviceChoice::Gpu) {
    throw RequestError("there is no GPU to use: " + gpu.problem + "; --device emulated runs sources without one");
  }
  return {.remark = gpu.name.empty() ? "" : "The GPU was not used: " + gpu.problem + "."};
}

class Recording {
 public:
  explicit Recording(const Request& request)
      : request_(&request),
        folder_(request.folder.empty() ? fs::current_path() : canonical(request.folder)),
        trace_(request.trace, folder_, request.traceLimit) {}

  trace::Ending run() {
    const bool isReadyMade = request_->sourcesAndFlags.empty() && request_->buildCommand.empty();
    trace::Ending ending = isReadyMade ? runReadyMade() : buildAndRun();
    trace_.finish(ending);
    return ending;
  }

 private:
  trace::Ending runReadyMade() {
    const std::string& name = request_->program;
    const fs::path program = exists(folder_ / name) ? folder_ / name : findProgram(name).value_or("");
    if (!is_regular_file(program)) throw RequestError("cannot find the program " + name);
    if (!request_->programIsEmulated) {
      const bool emulates = request_->device == DeviceChoice::Emulated;
      const std::string problem = emulates ? "" : findGpu(std::nullopt, cache_).problem;
      if (emulates || !problem.empty()) {
        throw RequestError(name + " is a ready-made program, which needs a GPU" + (emulates ? "" : ", and " + problem) +
                           ". For the emulated device, name its sources, or the command that builds it: --build make");
      }
      target_.device = trace::DeviceKind::Gpu;
    }
    trace_.begin(run_ = {target_.device, name, symbols::hasDebugInfo(program), false, isEmulated()});
    return start(program, name);
  }

  trace::Ending buildAndRun() {
    std::optional<Plan> plan;
    if (request_->buildCommand.empty()) plan = planSources(request_->sourcesAndFlags, folder_);
    toolkit_ = Toolkit::require();
    target_ = chooseTarget(request_->device, toolkit_, cache_);

    Built built;
    trace::Ending failure;
    try {
      built = buildProgram(plan);
    } catch (const Stopped&) {
      failure.outcome = trace::Outcome::Interrupted;
    } catch (const BuildError& error) {
      failure = {.outcome = trace::Outcome::BuildFailed, .reason = error.what() + helpFor(error.what())};
    }

    describeBuild(plan.value_or(Plan{}));
    if (built.program.empty()) {
      if (const auto place = firstErrorIn(failure.reason)) failure.location = trace_.resolver().locate({*place});
      return failure;
    }
    if (!built.warnings.empty() && request_->onBuildOutput) request_->onBuildOutput(built.warnings);
    const bool isProject = !request_->buildCommand.empty();
    return start(built.program, isProject ? request_->program : "./" + fs::path(plan->units[0].source).stem().string());
  }

  /// Makes the plan first, if there is none yet.
  Built buildProgram(std::optional<Plan>& plan) {
    std::optional<InterruptCatcher> catcher;
    if (request_->catchesInterrupts) catcher.emplace();
    BuildContext context{*toolkit_, &cache_, target_, folder_,
                         [&] { return request_->stop.stop_requested() || (catcher && InterruptCatcher::caught()); }};
    if (!plan) {
      tell({Activity::Stage::Building, request_->program});
      plan = planProject(request_->buildCommand, request_->program, context);
      if (!plan->nvcc.empty() && plan->nvcc != toolkit_->nvcc()) {
        context.toolkit = toolkit_.emplace(plan->nvcc);
        context.target = target_ = chooseTarget(request_->device, toolkit_, cache_);
      }
    }
    return build(*plan, context, [&](const std::string& source) { tell({Activity::Stage::Building, source}); });
  }

  void describeBuild(const Plan& plan) {
    const auto isOptimised = [](const Unit& unit) {
      return !unit.flags.optimisation.empty() && unit.flags.optimisation != "0";
    };
    trace_.begin(run_ = {.device = target_.device,
                         .program = request_->buildCommand.empty() ? plan.units[0].source : request_->program,
                         .hasDebugInfo = true,
                         .checksHostAccesses = true,
                         .checksKernels = true,
                         .unoptimised = plan.prebuilt.empty() && std::ranges::none_of(plan.units, isOptimised)});
    if (!target_.remark.empty()) trace_.write(trace::Remark{target_.remark});
    for (const Unit& unit : plan.units) trace_.resolver().locate({{unit.folder / unit.source}});
  }

  trace::Ending start(const fs::path& program, const std::string& name) {
    ProcessOptions options{.command = {name},
                           .file = program,
                           .folder = folder_,
                           .environment = environment(),
                           .recorder = installedRecorder(),
                           .cupti = isEmulated() ? fs::path() : installedPart("libmemlane-cupti.so"),
                           .input = request_->input,
                           .inputPipe = request_->inputPipe,
                           .timeout = request_->timeout,
                           .stop = request_->stop,
                           .catchesInterrupts = request_->catchesInterrupts};
    append(options.command, request_->arguments);
    if (request_->deviceMemory != 0 && !isEmulated()) {
      trace_.write(trace::Remark{"--device-memory sets only the emulated device's memory, so it had no effect."});
    }
    options.onRecord = [this](trace::RawRecord&& record) { trace_.take(std::move(record)); };
    if (request_->traceFor) options.onOtherProcess = [this](const Process& process) { return listenTo(process); };
    options.onTick = [this] {
      trace_.flush();
      for (ProcessTrace& other : otherTraces_) other.flush();
    };
    options.onProgress = [this](const Progress& progress) {
      tell({Activity::Stage::Running, trace_.resolver().kernelName(progress.kernel), progress.blocksDone,
            progress.blocks});
    };
    if (request_->onOutput) options.onOutput = [this](std::string_view text) { passOnOutput(text); };

    tell({Activity::Stage::Running});
    return trace_.endingFor(runProcess(options));
  }

  Listener listenTo(const Process& process) {
    const auto other =
        otherTraces_.emplace(otherTraces_.end(), request_->traceFor(process), folder_, request_->traceLimit);
    trace::Run run = run_;
    if (request_->sourcesAndFlags.empty()) run.program = process.name;
    other->begin(run);
    return {[other](trace::RawRecord&& record) { other->take(std::move(record)); },
            [this, other](const ProcessResult& result) {
              other->finish(other->endingFor(result));
              otherTraces_.erase(other);
            }};
  }

  [[nodiscard]] std::map<std::string, std::string> environment() const {
    std::map<std::string, std::string> variables;
    if (request_->fullBlockSize != 0) variables[record::kFullSizeVariable] = std::to_string(request_->fullBlockSize);
    if (const std::uint64_t budget = request_->traceLimit / 8; budget < record::kUsualBudget) {
      variables[record::kBudgetVariable] = std::to_string(budget);
    }
    if (isEmulated()) {
      if (request_->deviceMemory != 0) variables["MEMLANE_DEVICE_MEMORY"] = std::to_string(request_->deviceMemory);
    } else if (const auto toolkit = toolkit_ ? toolkit_ : Toolkit::find()) {
      variables["MEMLANE_TOOLKIT"] = toolkit->root();  // where CUPTI is looked for
    }
    return variables;
  }

  void passOnOutput(std::string_view text) {
    request_->onOutput(text);
    if (outputSize_ >= kOutputLimit) return;
    trace_.write(trace::Output{std::string(text)});
    outputSize_ += text.size();
    if (outputSize_ >= kOutputLimit) trace_.write(trace::Remark{"The trace holds only the first MiB of the output."});
  }

  void tell(const Activity& activity) const {
    if (request_->onActivity) request_->onActivity(activity);
  }

  [[nodiscard]] bool isEmulated() const { return target_.device == trace::DeviceKind::Emulated; }

  const Request* request_;
  fs::path folder_;
  Cache cache_;
  std::optional<Toolkit> toolkit_;  ///< the one that builds the program
  Target target_;
  trace::Run run_;
  ProcessTrace trace_;
  std::list<ProcessTrace> otherTraces_;
  std::size_t outputSize_ = 0;
};

}  // namespace

trace::Ending record(const Request& request) { return Recording(request).run(); }

trace::DeviceKind chooseDevice(DeviceChoice choice) { return chooseTarget(choice, Toolkit::find(), Cache()).device; }

}  // namespace memlane::run
