// SPDX-License-Identifier: MIT
// Just enough of DWARF 2 to find the sizes of local variables. libdw is not an option inside users' programs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace memlane::ptx {

/// A variable or a type. Entries refer to each other by their position in the section, with 0 for none.
struct DebugEntry {
  std::string name;
  std::uint64_t type = 0;
  std::uint64_t abstractOrigin = 0;
  std::optional<std::uint64_t> byteSize;
  std::uint64_t elements = 1;  ///< of an array, in all its dimensions
  std::uint64_t symbol = 0;    ///< a variable's place, if that is an address plus an offset
  std::uint64_t symbolOffset = 0;
};

using DebugEntries = std::map<std::uint64_t, DebugEntry>;

/// Throws ParseError.
DebugEntries readDebugEntries(std::span<const std::uint8_t> info, std::span<const std::uint8_t> abbreviations);

}  // namespace memlane::ptx
