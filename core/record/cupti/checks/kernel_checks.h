// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>
#include <set>

#include "core/record/cupti/checks/driver_launch.h"
#include "core/record/cupti/checks/twin.h"
#include "core/record/cupti/gpu_device.h"

namespace memlane::record::cupti {

/// Runs the twins of a program that memlane has built in place of its kernels, and records what they find. It never
/// waits for the program's work, except for a moment when that is about to be destroyed. Any thread may use it.
class KernelChecks {
 public:
  struct Context;
  /// A launch that has been turned to a twin.
  struct Diverted {
    DriverLaunch call;
    gpu_checks::CheckedLaunch launch;
    Context* context = nullptr;
    trace::CallId id = 0;
    CUevent end = nullptr;
  };

  KernelChecks();
  ~KernelChecks();

  /// False for a ready-made program, for which the rest does nothing.
  [[nodiscard]] bool isOn() const { return isOn_; }

  /// As a call starts. Returns what note() needs to know of the moment.
  std::uint64_t expect(const trace::Action& action);
  /// After a call that has succeeded, other than a launch that was diverted. A copy to a symbol need not be placed.
  void note(const trace::Action& action, const trace::Result& result, std::uint64_t expected, bool isLibrarysOwn);
  void note(const trace::Symbol& symbol);
  /// Another process may write this block from now on.
  void noteShared(Address block);
  void remarkOnForeignKernels();

  /// As the driver's launch starts. Null if the kernel is to run unchecked.
  std::unique_ptr<Diverted> divert(trace::CallId id, const trace::Launch& launch, const Stream& stream,
                                   const CUpti_CallbackData& data);
  /// Once that call has returned.
  void launched(std::unique_ptr<Diverted> diverted, const Stream& stream, int status);

  /// Records the findings of the launches that have ended.
  void collect();
  /// Likewise, and then those that the others have made so far.
  void finish();
  void visitUnwritten(Range range, const std::function<void(Range)>& visit);

 private:
  Context& contextOfThread();
  std::optional<gpu_checks::SharedPlan> choosePlan(const Twin& twin, const trace::Launch& launch,
                                                   const DriverLaunch& call, const char* symbol);
  void record(Diverted& diverted, int status);
  void remark(const std::string& text);

  std::recursive_mutex mutex_;
  std::atomic<bool> isOn_;
  std::map<unsigned long long, std::unique_ptr<Context>> contexts_;
  gpu_checks::Blocks blocks_;
  std::map<std::pair<Context*, trace::StreamId>, std::deque<std::unique_ptr<Diverted>>> underWay_;
  std::size_t unjudged_ = 0;
  std::set<std::string> remarks_;
};

}  // namespace memlane::record::cupti
