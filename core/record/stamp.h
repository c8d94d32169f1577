// SPDX-License-Identifier: MIT
#pragma once

#include <string_view>

namespace memlane::record {

/// Changes with the headers that say what passes through the ring. The recorder's file holds this text.
std::string_view recordsStamp();

}  // namespace memlane::record
