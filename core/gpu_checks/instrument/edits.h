#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace memlane::gpu_checks {

struct Edit {
  std::string_view replaced;  ///< a part of the text, which may be empty
  std::string replacement;
};

/// No two edits overlap.
inline std::string edited(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {},
                           [](const Edit& edit) { return std::pair(edit.replaced.data(), edit.replaced.size()); });
  std::string result;
  const char* kept = text.begin();
  for (const Edit& edit : edits) {
    result.append(kept, edit.replaced.begin()).append(edit.replacement);
    kept = edit.replaced.end();
  }
  return result.append(kept, text.end());
}

}  // namespace memlane::gpu_checks
