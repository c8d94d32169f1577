// SPDX-License-Identifier: MIT
#include "core/record/cupti/callbacks.h"

#include <array>

#include "core/emulator/runtime/errors.h"
#include "core/record/cupti/driver.h"
#include "core/record/cupti/gpu_device.h"
#include "core/record/cupti/kernels.h"
#include "core/record/cupti/libraries.h"
#include "core/record/cupti/symbols.h"

namespace memlane::record::cupti {
namespace {

using trace::Order;

struct FrontEnd {
  GpuDevice device;
  Kernels kernels;
  Libraries libraries;
  Symbols symbols;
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

/// A call that the program or a library made. What the runtime asks of the driver in its course is part of it.
class OuterCall {
 public:
  OuterCall(const Function& function, const CUpti_CallbackData& data)
      : function_(function),
        request_(function.translate(data.functionParams)),
        stream_(Stream::from(request_.stream, data.context, function.perThread)) {
    if (auto* copy = std::get_if<trace::Copy>(&request_.action)) copy->async = function.async;
    if (auto* fill = std::get_if<trace::Fill>(&request_.action)) fill->async = function.async;
    GpuDevice& device = frontEnd().device;
    if (request_.role == Role::BeginsCapture) device.beganCapture();
    if (request_.role == Role::DestroysStream) device.destroyingStream(stream_);
    if (request_.role == Role::IfItFails || request_.role == Role::Query) return;
    if (device.isCapturing(stream_) && request_.role != Role::EndsCapture) request_ = only(Role::IfItFails);
    if (request_.symbol != 0) frontEnd().symbols.locate(request_.symbol);
    if (request_.role == Role::UnseenWork) standInForUnseenWork();
    if (request_.role == Role::Launch && function.isDriver) launch(request_.arguments, data.symbolName);
    if (request_.role == Role::Ordinary) begin();
  }

  /// Only the driver's own launch has a handle by which the kernel's parameters can always be found.
  void nested(const Function& function, const CUpti_CallbackData& data) {
    if (request_.role != Role::Launch || id_ != 0 || !function.isDriver) return;
    const Request inner = function.translate(data.functionParams);
    if (inner.role == Role::Launch) launch(inner.arguments, data.symbolName);
  }

  void end(const CUpti_CallbackData& data) {
    const int status = *static_cast<const int*>(data.functionReturnValue);
    stream_.context = data.context;
    frontEnd().device.introduce();
    applyRole(status, data);
    if (id_ == 0 && !isLibrarysOwn_) return;
    trace::Result result{id_, status, nameOfStatus(status, function_.isDriver)};
    if (status == 0) {
      result.address = request_.resultAt != 0 ? wordAt(request_.resultAt) : request_.registered;
      result.pitch = wordAt(request_.pitchAt);
      succeed(result);
    }
    if (id_ != 0) endCall(result);
  }

 private:
  template <class Action>
  [[nodiscard]] const Action* as() const {
    return std::get_if<Action>(&request_.action);
  }

  [[nodiscard]] bool isWork() const {
    return as<trace::Copy>() != nullptr || as<trace::Fill>() != nullptr || as<trace::Launch>() != nullptr;
  }

  [[nodiscard]] bool changesDevice() const {
    if (const auto* copy = as<trace::Copy>()) return copy->direction != trace::Direction::DeviceToHost;
    return isWork() || as<trace::Free>() != nullptr ||
           (as<Order>() != nullptr && as<Order>()->kind == Order::Kind::Reset);
  }

  /// Like a kernel that cannot be looked into, it leaves all of the device's bytes in doubt.
  void standInForUnseenWork() {
    request_ = {trace::Launch{frontEnd().kernels.named(function_.name), {1, 1, 1}, {1, 1, 1}}};
  }

  void begin() {
    using Concern = Libraries::Concern;
    const Concern concern = isInsideLibrary() ? frontEnd().libraries.concernOf(request_.action) : Concern::Program;
    if (concern == Concern::Both) standInForUnseenWork();
    isLibrarysOwn_ = concern == Concern::Library;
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

  void applyRole(int status, const CUpti_CallbackData& data) {
    const Role role = request_.role;
    if (role == Role::EndsCapture || (role == Role::BeginsCapture && status != 0)) frontEnd().device.endedCapture();
    if (role == Role::FindsSymbol && status == 0) frontEnd().symbols.found(request_.symbol, wordAt(request_.resultAt));
    if (id_ != 0 || role == Role::Ordinary || status == CUDA_ERROR_NOT_READY) return;
    if (role == Role::Launch) {
      launch(request_.arguments, data.symbolName);  // the runtime refused it without asking the driver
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
    if (isLibrarysOwn_) frontEnd().libraries.note(request_.action, result);
    if (isLibrarysOwn_ && order != nullptr) noteOrder(*order, stream_.id);
    if (isWork()) device.started(id_, stream_);
    device.collect();
  }

  const Function& function_;
  Request request_;
  Stream stream_;
  trace::CallId id_ = 0;  ///< 0 while it is not recorded
  bool isLibrarysOwn_ = false;
};

/// Nothing here has a destructor, since calls still come while the program's static objects are destroyed.
struct ThreadCalls {
  int depth = 0;
  bool inCallback = false;
  OuterCall* outer = nullptr;
};
thread_local ThreadCalls threadCalls;

bool removeSuffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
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
  } else if (name.starts_with(isDriver ? "cuMemcpy" : "cudaMemcpy") || name.starts_with("cuMemset")) {
    function.translate = [](const void*) { return only(Role::UnseenWork); };
  } else if (!isDriver && !isIgnored(name)) {
    function.translate = [](const void*) { return only(Role::IfItFails); };
  }
  return function.translate != nullptr ? std::optional(function) : std::nullopt;
}

void onCallback(const Function& function, const CUpti_CallbackData& data) {
  ThreadCalls& calls = threadCalls;
  if (std::exchange(calls.inCallback, true)) return;
  const PrivateScope scope;
  if (data.callbackSite == CUPTI_API_ENTER && calls.depth++ == 0) {
    enterRuntime();
    calls.outer = new OuterCall(function, data);
  } else if (data.callbackSite == CUPTI_API_ENTER) {
    calls.outer->nested(function, data);
  } else if (calls.depth != 1) {
    calls.depth = std::max(calls.depth - 1, 0);  // the call that loaded the front end was not seen to start
  } else {
    calls.depth = 0;
    calls.outer->end(data);
    delete calls.outer;
    leaveRuntime();
  }
  calls.inCallback = false;
}

}  // namespace memlane::record::cupti
