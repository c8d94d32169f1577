// Why a size in bytes differs from the one that was needed.
#pragma once

#include "core/rules/evidence/inquiry.h"

namespace memlane::rules {

struct Miscount {
  std::string reason;  ///< "that is the number of elements, not of bytes"
  std::string help;
  std::optional<Fix> fix;
  bool shownByText = false;  ///< the expression itself is wrong, so that the ratio is no coincidence
};

/// Explains `given` as a slip in counting elements of `element`, if `needed` is what the right count gives.
/// `text` is the argument of `call` that came to `given`.
std::optional<Miscount> explainSize(const Inquiry& call, Snippet text, std::uint64_t given, std::uint64_t needed,
                                    const trace::Type& element);

/// `text` with the definitions of its variables and macros put in, and no white space.
std::string expanded(const Inquiry& call, Snippet text);

}  // namespace memlane::rules
