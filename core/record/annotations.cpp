// SPDX-License-Identifier: MIT
// What a program can tell the recorder itself. It declares these functions weak, and so also runs without memlane.
#include "core/record/session.h"

namespace memlane::record {

#pragma GCC visibility push(default)
extern "C" {

/// States a block's name and shape; see trace::Annotation.
void memlaneAnnotate(const void* block, const char* name, const char* element, std::size_t rows, std::size_t columns,
                     std::size_t pitch, int columnMajor) {
  const Entry entry;
  write(trace::Annotation{addressOf(block), name, element, rows, columns, pitch, columnMajor != 0});
}

/// Writes `text` as a Remark, and records what follows as fully as the start of a run.
void memlaneCheckpoint(const char* text) {
  Session* session = recording();
  if (session == nullptr) return;
  const Entry entry;
  const Lock lock;
  session->renewBudgets();
  if (session->channel->claim()) session->channel->send(trace::Remark{text});
}
}
#pragma GCC visibility pop

}  // namespace memlane::record
