// SPDX-License-Identifier: MIT
#include "core/record/cupti/callbacks.h"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "core/emulator/runtime/errors.h"
#include "core/record/cupti/driver.h"
#include "core/record/cupti/gpu_device.h"
#include "core/record/cupti/graphs.h"
#include "core/record/cupti/libraries.h"
#include "core/record/cupti/owners.h"
#include "core/record/cupti/symbols.h"

namespace memlane::record::cupti {
namespace {

using trace::Order;

struct FrontEnd {
  KernelChecks checks;
  GpuDevice device{checks};
  Kernels kernels;
  Graphs graphs{kernels};
  Libraries libraries;
  Owners owners;
  Symbols symbols{checks};
};

FrontEnd& frontEnd() {
  static auto& all = *new FrontEnd;
  return all;
}

std::string nameOfStatus(int status, bool isDriver) {
  if (status == 0) return "";
  const char* name = emulator::describe(static_cast<cudaError_t>(status)).name;
  if (isDriver || !std::string_view(name).starts_with("cuda")) driver.errorName(static_cast<CUresult>(status), &name);
  return name != nullptr ? name : "error " + std::to_string(status);
}

Address wordAt(Address address) { return address != 0 ? *pointerTo<Address>(address) : 0; }

class OuterCall;

/// Nothing here has a destructor, since calls still come while the program's static objects are destroyed.
struct ThreadCalls {
  int depth = 0;
  bool inCallback = false;
  OuterCall* outer = nullptr;
  OuterCall* routine = nullptr;
};
thread_local ThreadCalls threadCalls;

/// Asked for after the runtime has started, it runs before that shuts down.
void finishChecksAtExit() {
  static const pid_t kOwner = getpid();
  [[maybe_unused]] static const int kAsked = std::atexit([] {
    if (getpid() != kOwner || std::exchange(threadCalls.inCallback, true)) return;
    const PrivateScope scope;
    frontEnd().checks.finish();
    threadCalls.inCallback = false;
  });
}

/// A call that the program or a library made. What the runtime asks of the driver in its course is part of it.
class OuterCall {
 public:
  /// `symbol` names the kernel of a launch, or is null.
  OuterCall(const Function& function, Request request, CUcontext context, const char* symbol)
      : function_(function),
        request_(std::move(request)),
        stream_(Stream::from(request_.stream, context, function.perThread)) {
    if (auto* copy = std::get_if<trace::Copy>(&request_.action)) copy->async = function.async;
    if (auto* fill = std::get_if<trace::Fill>(&request_.action)) fill->async = function.async;
    GpuDevice& device = frontEnd().device;
    if (request_.role == Role::BeginsCapture) device.beganCapture();
    if (request_.role == Role::DestroysStream) device.destroyingStream(stream_);
    if (request_.role == Role::IfItFails || request_.role == Role::Query) return;
    if (device.isCapturing(stream_) && request_.role != Role::EndsCapture) request_ = only(Role::IfItFails);
    if (request_.symbol != 0) frontEnd().symbols.locate(request_.symbol);
    if (request_.role == Role::LaunchesGraph) launchGraph();
    if (isReset(request_.action)) {
      frontEnd().checks.finish();
      recordParts(
          frontEnd().owners.partsOfReset(function.name, request_.context != nullptr ? request_.context : context));
    }
    if (request_.role == Role::UnseenWork) standInForUnseenWork();
    if (request_.role == Role::Launch && function.isDriver) launch(request_.arguments, symbol);
    if (request_.role == Role::Launch && !function.isDriver && frontEnd().checks.isOn()) frontEnd().symbols.locateAll();
    if (request_.role == Role::Ordinary) begin();
  }

  /// Only the driver's own launch has a handle by which the kernel's parameters can always be found.
  void nested(const Function& function, const CUpti_CallbackData& data) {
    if (request_.role != Role::Launch || id_ != 0 || !function.isDriver) return;
    const Request inner = function.translate(data.functionParams);
    if (inner.role == Role::Launch) startLaunch(inner.arguments, data);
  }

  void end(int status, std::string statusName, CUcontext context, const char* symbol) {
    stream_.context = context;
    frontEnd().device.introduce();
    applyRole(status, symbol);
    if (wasDiverted_) frontEnd().checks.launched(std::move(diverted_), stream_, status);
    if (as<trace::Launch>() == nullptr || status != 0) frontEnd().checks.collect();
    if (id_ == 0 && !isLibrarysOwn_) return;
    trace::Result result{id_, status, std::move(statusName)};
    if (status == 0) {
      result.address = request_.resultAt != 0 ? wordAt(request_.resultAt) : request_.registered;
      result.pitch = request_.pitchAt != 0 ? wordAt(request_.pitchAt) : request_.pitch;
      succeed(result);
    }
    if (id_ != 0) endCall(result);
  }

 private:
  template <class Action>
  [[nodiscard]] const Action* as() const {
    return std::get_if<Action>(&request_.action);
  }

  [[nodiscard]] bool isWork() const { return record::isWork(request_.action); }

  [[nodiscard]] bool changesDevice() const {
    if (const auto* copy = as<trace::Copy>()) return copy->direction != trace::Direction::DeviceToHost;
    return isWork() || as<trace::Free>() != nullptr || isReset(request_.action);
  }

  [[nodiscard]] CUgraphExec runnable() const {
    return request_.resultAt != 0 ? pointerTo<CUgraphExec_st>(wordAt(request_.resultAt)) : request_.runnable;
  }

  void launchGraph() {
    frontEnd().symbols.locateManaged();
    recordParts(frontEnd().graphs.partsOfLaunch(runnable()));
    if (!hasParts_) standInForUnseenWork();
  }

  /// They are written down as done before the call that does them starts. It is itself a step only if it fails.
  void recordParts(std::vector<Part> parts) {
    if (parts.empty()) return;
    hasParts_ = true;
    resets_ = isReset(request_.action);
    request_ = only(Role::IfItFails);
    GpuDevice& device = frontEnd().device;
    device.expectChange();
    device.suspendReading();
    for (Part& part : parts) {
      OuterCall call({.name = part.name, .async = true},
                     {.action = std::move(part.action), .registered = part.block, .stream = stream_.handle},
                     stream_.context, nullptr);
      call.isPart_ = true;
      call.end(0, "", stream_.context, nullptr);
    }
    device.resumeReading();
  }

  /// Like a kernel that cannot be looked into, it leaves all of the device's bytes in doubt.
  void standInForUnseenWork() {
    request_ = {trace::Launch{frontEnd().kernels.named(function_.name), {1, 1, 1}, {1, 1, 1}}};
  }

  void begin() {
    using Concern = Libraries::Concern;
    Concern concern = threadCalls.routine != nullptr ? Concern::Library : Concern::Program;
    if (concern == Concern::Program && isInsideLibrary()) concern = frontEnd().libraries.concernOf(request_.action);
    if (concern == Concern::Both) standInForUnseenWork();
    isLibrarysOwn_ = concern == Concern::Library;
    expected_ = frontEnd().checks.expect(request_.action);
    if (isLibrarysOwn_) return;
    if (changesDevice()) frontEnd().device.expectChange();
    id_ = beginCall(function_.name, request_.action, stream_.id);
  }

  void launch(const KernelArguments& arguments, const char* symbol) {
    const void* outer = request_.arguments.kernel;
    frontEnd().symbols.locateManaged();
    frontEnd().kernels.describe(std::get<trace::Launch>(request_.action), arguments, symbol,
                                isLaunchStub(outer) ? addressOf(outer) : 0);
    begin();
  }

  void startLaunch(const KernelArguments& arguments, const CUpti_CallbackData& data) {
    launch(arguments, data.symbolName);
    wasOffered_ = id_ != 0;
    if (wasOffered_) diverted_ = frontEnd().checks.divert(id_, *as<trace::Launch>(), stream_, data);
    wasDiverted_ = diverted_ != nullptr;
    if (wasDiverted_) finishChecksAtExit();
  }

  void applySuccess() const {
    GpuDevice& device = frontEnd().device;
    Graphs& graphs = frontEnd().graphs;
    if (request_.onSuccess) request_.onSuccess();
    switch (request_.role) {
      case Role::FindsSymbol: frontEnd().symbols.found(request_.symbol, wordAt(request_.resultAt)); break;
      case Role::SharesBlock: frontEnd().checks.noteShared(request_.registered); break;
      case Role::ReadsGraph: graphs.read(runnable(), request_.graph); break;
      case Role::ChangesGraph: graphs.change(runnable()); break;
      case Role::DestroysGraph: graphs.forget(runnable()); break;
      default: break;
    }
    if (resets_) {
      device.waitedForDevice(stream_.context, true);
    } else if (hasParts_) {
      device.started(0, stream_);
    }
  }

  void applyRole(int status, const char* symbol) {
    const Role role = request_.role;
    if (role == Role::EndsCapture || (role == Role::BeginsCapture && status != 0)) frontEnd().device.endedCapture();
    if (status == 0) applySuccess();
    if (id_ != 0 || role == Role::Ordinary || status == CUDA_ERROR_NOT_READY) return;
    if (role == Role::Launch) {
      launch(request_.arguments, symbol);  // the runtime refused it without asking the driver
    } else if (status != 0 || role == Role::Query) {
      begin();
    }
  }

  void succeed(const trace::Result& result) {
    GpuDevice& device = frontEnd().device;
    const auto* order = as<Order>();
    if (order != nullptr && (order->kind == Order::Kind::WaitForDevice || order->kind == Order::Kind::Reset)) {
      device.waitedForDevice(stream_.context, order->kind == Order::Kind::Reset);
    }
    if (order != nullptr && order->kind == Order::Kind::WaitForStream) device.waitedForStream(stream_);
    if (id_ != 0 && !isWork()) frontEnd().owners.note(request_.action, result, stream_.context);
    if (id_ != 0 && !isPart_ && as<trace::Free>() != nullptr) frontEnd().graphs.noteFree();
    if (as<trace::Launch>() != nullptr && !wasOffered_) frontEnd().checks.remarkOnForeignKernels();
    if (!wasDiverted_) frontEnd().checks.note(request_.action, result, expected_, isLibrarysOwn_);
    if (isLibrarysOwn_) frontEnd().libraries.note(request_.action, result);
    if (isLibrarysOwn_ && order != nullptr) noteOrder(*order, stream_.id);
    if (isWork()) isPart_ ? abandonWork(id_) : device.started(id_, stream_);
    device.collect();
  }

  Function function_;
  Request request_;
  Stream stream_;
  trace::CallId id_ = 0;  ///< 0 while it is not recorded
  bool isLibrarysOwn_ = false;
  bool hasParts_ = false;
  bool resets_ = false;  ///< in parts
  bool isPart_ = false;
  std::uint64_t expected_ = 0;  ///< from KernelChecks::expect
  bool wasOffered_ = false;     ///< to KernelChecks::divert
  std::unique_ptr<KernelChecks::Diverted> diverted_;
  bool wasDiverted_ = false;
};

bool removeSuffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

/// For a name without its "cu" or "cuda".
decltype(Translation::translate) translationByFamily(std::string_view name) {
  if (name.starts_with("Memcpy") || name.starts_with("Memset")) return unseenWork;
  if (name.starts_with("GraphInstantiate")) return aboutGraph<Role::ReadsGraph, true>;
  if (name.starts_with("GraphExecUpdate")) return aboutGraph<Role::ReadsGraph>;
  if (name == "GraphExecDestroy") return aboutGraph<Role::DestroysGraph>;
  const bool setsNode = name.starts_with("GraphExec") && name.find("NodeSet") != std::string_view::npos;
  return setsNode || name == "GraphNodeSetEnabled" ? aboutGraph<Role::ChangesGraph> : nullptr;
}

/// They return no status, or only prepare the call that follows.
bool isIgnored(std::string_view name) {
  constexpr std::array kIgnored{"cudaGetErrorString", "cudaGetErrorName", "cudaCreateChannelDesc"};
  return name.starts_with("__") || std::ranges::find(kIgnored, name) != kIgnored.end();
}

}  // namespace

std::optional<Function> Function::named(std::string_view name, bool isDriver) {
  if (!isDriver) name = name.substr(0, name.rfind("_v"));
  const bool perThread = removeSuffix(name, "_ptds") || removeSuffix(name, "_ptsz");
  Function function{name.substr(0, name.find("_v")), isDriver, perThread, name.find("Async") != std::string_view::npos};
  const auto table = isDriver ? driverTranslations() : runtimeTranslations();
  if (const auto found = std::ranges::find(table, name, &Translation::function); found != table.end()) {
    function.translate = found->translate;
    function.name.remove_prefix(name.starts_with("__") ? 2 : 0);
  } else if (const auto translate = translationByFamily(name.substr(name.starts_with("cuda") ? 4 : 2))) {
    function.translate = translate;
  } else if (!isDriver && !isIgnored(name)) {
    function.translate = [](const void*) { return only(Role::IfItFails); };
  }
  return function.translate != nullptr ? std::optional(function) : std::nullopt;
}

void beginRoutine(std::string_view name, Request request) {
  threadCalls.inCallback = true;
  threadCalls.routine = new OuterCall({.name = name}, std::move(request), currentContext(), nullptr);
  threadCalls.inCallback = false;
}

void endRoutine(int status, std::string statusName) {
  const std::unique_ptr<OuterCall> call(std::exchange(threadCalls.routine, nullptr));
  threadCalls.inCallback = true;
  call->end(status, std::move(statusName), currentContext(), nullptr);
  threadCalls.inCallback = false;
}

void onCallback(const Function& function, const CUpti_CallbackData& data) {
  ThreadCalls& calls = threadCalls;
  if (std::exchange(calls.inCallback, true)) return;
  const PrivateScope scope;
  if (data.callbackSite == CUPTI_API_ENTER && calls.depth++ == 0) {
    enterRuntime();
    calls.outer = new OuterCall(function, function.translate(data.functionParams), data.context, data.symbolName);
  } else if (data.callbackSite == CUPTI_API_ENTER) {
    calls.outer->nested(function, data);
  } else if (calls.depth != 1) {
    calls.depth = std::max(calls.depth - 1, 0);  // the call that loaded the front end was not seen to start
  } else {
    calls.depth = 0;
    const int status = *static_cast<const int*>(data.functionReturnValue);
    calls.outer->end(status, nameOfStatus(status, function.isDriver), data.context, data.symbolName);
    delete calls.outer;
    leaveRuntime();
  }
  calls.inCallback = false;
}

}  // namespace memlane::record::cupti
