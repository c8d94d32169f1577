// Numbers and things as findings spell them.
#pragma once

#include <fmt/core.h>

#include "core/replay/moment.h"
#include "core/trace/dimensions.h"

namespace memlane::rules {

/// "1 row", "12 rows"
std::string counted(std::uint64_t count, std::string_view noun);
/// "72 bytes", "16 TiB"
std::string sized(std::uint64_t bytes);
/// "a, b and c"
std::string listed(const std::vector<std::string>& items);
/// "a float", "an int"
std::string withArticle(std::string_view noun);
/// "reads", "writes"
std::string_view verb(trace::Access access);
/// "device memory", "on the host's stack"... to follow "is".
std::string_view whereabouts(trace::MemoryKind kind);
/// "5", "(3, 2)"
std::string spelled(trace::Dim3 index);

}  // namespace memlane::rules
