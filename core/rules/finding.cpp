#include "core/rules/finding.h"

namespace memlane::rules {

std::string Fix::appliedTo(const trace::Source& source) const {
  std::string text = source.text;
  for (std::size_t i = edits.size(); i-- > 0;) {
    if (edits[i].source == source.id) text.replace(edits[i].offset, edits[i].length, edits[i].text);
  }
  return text;
}

}  // namespace memlane::rules
