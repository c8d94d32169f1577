// SPDX-License-Identifier: MIT
#include "core/record/crash.h"

#include <sys/resource.h>
#include <unistd.h>

#include "core/record/steps.h"

namespace memlane::record {
namespace {

/// The limit on this thread's stack, if that is what the fault at `address` ran into.
std::uint64_t exhaustedStack(Address address, Address rsp, const std::vector<WalkedFrame>& frames) {
  Range stack = thisThread.stack;
  if (rlimit limit{}; gettid() == getpid() && getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < stack.end()) {
    stack = {stack.end() - limit.rlim_cur, limit.rlim_cur};  // the program may have changed it
  }
  // A stack pointer that was overwritten is outside the stack too, but no frame leads back from there.
  const bool leadsBack = std::ranges::any_of(frames, [&](auto& each) { return stack.contains(each.frame.base); }) ||
                         stack.address - rsp < kMiB;
  const bool isBelowLimit = between(rsp - kPage, stack.address + kPage).contains(address);
  return leadsBack && isBelowLimit ? stack.size : 0;
}

trace::Crash describe(const FatalSignal& fatal, const std::vector<WalkedFrame>& frames) {
  constexpr greg_t kWriteFault = 2;
  const siginfo_t& info = *fatal.info;
  const auto& registers = fatal.context->uc_mcontext.gregs;
  trace::Crash crash{.signal = info.si_signo};
  for (int index = REG_R8; index <= REG_RSP; ++index) crash.registers.push_back(static_cast<Address>(registers[index]));
  const bool isMemoryFault = info.si_signo == SIGSEGV || info.si_signo == SIGBUS;
  crash.addressKnown = isMemoryFault && info.si_code > 0 && info.si_code != SI_KERNEL;
  if (!crash.addressKnown) return crash;
  crash.address = addressOf(info.si_addr);
  crash.access = (registers[REG_ERR] & kWriteFault) != 0 ? trace::Access::Write : trace::Access::Read;
  crash.exhaustedStack = exhaustedStack(crash.address, static_cast<Address>(registers[REG_RSP]), frames);
  return crash;
}

template <class Describe>
void recordLastStep(std::string_view name, ucontext_t* context, const Describe& describeAt) {
  static std::atomic_flag recorded;
  Session* session = recording();
  if (session == nullptr) return;
  const Entry entry;
  const auto frames = walkStack(context);
  const Lock lock;
  if (recorded.test_and_set() || !claimForFault(*session)) return;
  const trace::Action action = describeAt(frames);
  writeHostStep(*session, {name, action}, session->sites.intern(frames, 0), session->budget, true);
  if (const auto* crash = std::get_if<trace::Crash>(&action)) session->channel->noteSignal(crash->signal);
}

}  // namespace

void recordCrash(const FatalSignal& fatal) {
  recordLastStep("crash", fatal.context, [&](const auto& frames) { return describe(fatal, frames); });
}

void recordStop(ucontext_t* context) {
  if (!theSession->channel->isWriter() && !theSession->channel->isAlone()) return;  // it only waits for the others
  recordLastStep("stopped", context, [](const auto& /*frames*/) { return trace::OtherCall{}; });
}

}  // namespace memlane::record
