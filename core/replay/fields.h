// The parts of a typed value.
#pragma once

#include "core/replay/history.h"

namespace memlane::replay {

/// A scalar or pointer inside a typed value.
struct Field {
  std::uint64_t offset = 0;
  trace::TypeId type = 0;
  std::string path;  ///< what follows the value's own name: "", "[2][3]", ".points"
  bool inLibraryClass = false;
};

/// The scalar or pointer that covers byte `offset` of a `type`; none in padding.
std::optional<Field> fieldAt(const History& history, trace::TypeId type, std::uint64_t offset);
/// `type` without its array dimensions.
trace::TypeId innermostElement(const History& history, trace::TypeId type);
/// A scalar or pointer as a person would write it. `bytes` must be as long as the type.
std::string formatValue(const trace::Type& type, const trace::Bytes& bytes);

/// The pointers in a `type`: of a long array only the first and last, and of a library class only its data pointer.
std::vector<Field> pointerFields(const History& history, trace::TypeId type);
/// The indices below `count` that are worth visiting: all of them, or the first and last of very many.
std::vector<std::uint64_t> indicesToVisit(std::uint64_t count);

}  // namespace memlane::replay
