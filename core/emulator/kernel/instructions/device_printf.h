// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/layout/region.h"

namespace memlane::emulator::kernel {

class PrintfSource {
 public:
  virtual ~PrintfSource() = default;
  /// `size` is 4 or 8.
  virtual std::uint64_t nextArgument(unsigned size) = 0;
  virtual std::string stringAt(Address address) = 0;
};

struct Formatted {
  std::string text;
  unsigned arguments = 0;  ///< what a kernel's printf returns
};

/// A conversion that a GPU does not know, such as %n, is printed as it stands.
Formatted formatPrintf(std::string_view format, PrintfSource& source);

}  // namespace memlane::emulator::kernel
