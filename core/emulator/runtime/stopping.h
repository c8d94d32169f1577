// SPDX-License-Identifier: MIT
#pragma once

#include <stdexcept>
#include <string>

#include "core/record/recorder.h"

namespace memlane::emulator {

/// No exception may cross the runtime's C interface, so what `step` throws ends the run with its message.
template <class Step>
auto orStop(const Step& step) {
  try {
    return step();
  } catch (const std::exception& failure) {
    record::stopUnsupported(failure.what());
  }
}

/// Ends the run at a call, or a use of one, that the emulator lacks.
[[noreturn]] inline void stopForGpu(std::string_view what) {
  const record::PrivateScope scope;
  record::stopUnsupported("The emulated device does not support " + std::string(what) + "; it needs a GPU.");
}

}  // namespace memlane::emulator
