#pragma once

#include "core/replay/history.h"

namespace memlane::rules {

enum class Severity : std::uint8_t { Note, Warning, Error };

struct Note {
  trace::Location location;
  std::string message;
  replay::StepIndex step = replay::kNoStep;
};

/// Replaces `length` bytes of a source, from byte `offset`.
struct Edit {
  trace::SourceId source = 0;
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string text;
};

/// A correction that is certain.
struct Fix {
  std::vector<Edit> edits;  ///< in order, and not overlapping
  std::string preview;      ///< the corrected statement, on one line

  /// The source's text with this fix's edits to it made.
  [[nodiscard]] std::string appliedTo(const trace::Source& source) const;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  replay::StepIndex step = 0;  ///< the step whose picture shows the mistake
  trace::Location location;
  std::string message;  ///< makes sense alone
  std::vector<Note> notes;
  std::string help;
  std::optional<Fix> fix;
  std::uint64_t count = 1;  ///< how often it happened

  std::vector<Address> subjects;      ///< a byte of each variable and block that the message speaks of, chief first
  std::vector<layout::Region> wrong;  ///< the bytes wrongly read or written, or asked for
};

struct Diagnosis {
  std::vector<Finding> findings;       ///< causes first
  std::vector<std::string> unchecked;  ///< rules that this run could not apply in full
  std::vector<std::string> remarks;    ///< why not, and what else to know about the run
};

}  // namespace memlane::rules
