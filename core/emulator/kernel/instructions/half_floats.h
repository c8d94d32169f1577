// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/code/routine.h"

namespace memlane::emulator::kernel {

/// A 16-bit float, by the bits of its fraction.
enum class HalfFormat : std::uint8_t { Brain = 7, Ieee = 10 };

double fromHalf(std::uint16_t bits, HalfFormat format);
/// Rounds once. Every NaN becomes 0x7fff, as on a GPU.
std::uint16_t toHalf(double value, HalfFormat format, Rounding rounding = Rounding::Nearest);

}  // namespace memlane::emulator::kernel
