// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/code/decoder.h"

namespace memlane::emulator::kernel {

/// Decodes a call of one of the functions that the driver supplies: vprintf, malloc, free and __assertfail.
/// False if `name` is none of them.
bool emitSystemCall(Decoder& decoder, std::string_view name);

}  // namespace memlane::emulator::kernel
