#pragma once

#include <unordered_map>

#include "core/trace/program.h"

namespace memlane::replay {

using TypesById = std::unordered_map<trace::TypeId, trace::Type>;

/// Makes Opaque every type that contradicts itself, contains itself or is past a limit, and drops members that
/// cannot lie in their struct. Whatever walks through types may then trust them.
void repairTypes(TypesById& types);

}  // namespace memlane::replay
