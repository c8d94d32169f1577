// SPDX-License-Identifier: MIT
#include "core/record/stamp.h"

namespace memlane::record {

// Kept in the recorder, which never calls it.
[[gnu::used, gnu::retain]] std::string_view recordsStamp() { return "memlane records " MEMLANE_RECORDS_DIGEST; }

}  // namespace memlane::record
