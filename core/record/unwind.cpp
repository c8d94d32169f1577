// SPDX-License-Identifier: MIT
#include "core/record/unwind.h"

#include <unwind.h>

#include <array>

#include "core/record/executable.h"
#include "core/record/guarded.h"

namespace memlane::record {
namespace {

constexpr std::size_t kMostFrames = 96;
// DWARF's numbers for the registers.
constexpr int kRbx = 3;
constexpr int kRbp = 6;

struct Walk {
  std::vector<WalkedFrame> frames;
  std::optional<Address> firstPc;  ///< frames are skipped until one that was interrupted here
};

_Unwind_Reason_Code visit(_Unwind_Context* context, void* argument) {
  Walk& walk = *static_cast<Walk*>(argument);
  int interrupted = 0;
  const Address next = _Unwind_GetIPInfo(context, &interrupted);
  if (walk.firstPc && (interrupted == 0 || next != *walk.firstPc)) return _URC_NO_REASON;
  walk.firstPc.reset();

  // What the unwinder calls this frame's CFA is its stack pointer, and the base of the frame before.
  const Address rsp = _Unwind_GetCFA(context);
  if (!walk.frames.empty()) walk.frames.back().frame.base = rsp;
  const Address pc = interrupted != 0 ? next : next - 1;
  if (walk.frames.size() == kMostFrames || !moduleAt(pc)) return _URC_END_OF_STACK;
  walk.frames.push_back(
      {{pc, 0, rsp, _Unwind_GetGR(context, kRbp), _Unwind_GetGR(context, kRbx)}, _Unwind_GetRegionStart(context)});
  return _URC_NO_REASON;
}

bool keepsFramePointer(Address function) {
  constexpr std::uint32_t kEndbr64 = 0xfa1e0ff3;
  constexpr std::uint32_t kPushAndSetRbp = 0xe5894855;
  const Address code = readWord(function);
  const auto first = static_cast<std::uint32_t>(code);
  return (first == kEndbr64 ? code >> 32 : first) == kPushAndSetRbp;
}

/// A smashed return address ends the walk before the base of the frame that holds it is told.
void findLastBase(WalkedFrame& last) {
  trace::RawFrame& frame = last.frame;
  if (frame.base != 0 || frame.rbp < frame.rsp || !thisThread.stack.contains(frame.rbp)) return;
  if (keepsFramePointer(last.function)) frame.base = frame.rbp + (2 * kWord);
}

void walkFrom(Walk& walk) {
  const FaultsUnblocked unblocked;
  walk.frames.reserve(kMostFrames);
  survives([&] { _Unwind_Backtrace(visit, &walk); });
  if (!walk.frames.empty()) findLastBase(walk.frames.back());
}

}  // namespace

std::vector<WalkedFrame> walkStack(ucontext_t* interrupted) {
  Walk walk;
  if (interrupted == nullptr) {
    walkFrom(walk);
    return std::move(walk.frames);
  }
  const mcontext_t original = interrupted->uc_mcontext;
  const auto value = [&](int index) { return static_cast<Address>(interrupted->uc_mcontext.gregs[index]); };
  // After a call through a wild pointer there is no code to unwind, but the caller is on top of the stack.
  if (const Address caller = readWord(value(REG_RSP)); !moduleAt(value(REG_RIP)) && moduleAt(caller)) {
    interrupted->uc_mcontext.gregs[REG_RIP] = static_cast<greg_t>(caller - 1);
    interrupted->uc_mcontext.gregs[REG_RSP] += sizeof caller;
  }
  walk.firstPc = value(REG_RIP);
  walkFrom(walk);
  if (walk.frames.empty()) walk.frames.push_back({{value(REG_RIP), 0, value(REG_RSP), value(REG_RBP), value(REG_RBX)}});
  interrupted->uc_mcontext = original;
  return std::move(walk.frames);
}

bool mayHaveGrown(const WalkedFrame& walked) {
  if (walked.function == 0) return false;
  // Looks for `sub %reg,%rsp`. Other bytes that read the same do no harm.
  const trace::Bytes code = readHost(between(walked.function, walked.frame.pc).intersection({walked.function, kMiB}));
  for (std::size_t i = 0; i + 2 < code.size(); ++i) {
    if ((code[i] & 0xfb) == 0x48 && code[i + 1] == 0x29 && (code[i + 2] & 0xc7) == 0xc4) return true;
  }
  return false;
}

}  // namespace memlane::record
