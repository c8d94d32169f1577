// Where blocks and bytes came from, as notes and as facts.
#pragma once

#include "core/rules/evidence/inquiry.h"

namespace memlane::rules {

/// "45 ints (180 bytes)", "12 rows of 180 bytes, 512 apart"
std::string extentOf(const Inquiry& inquiry, const Target& target);
/// Where the target was declared or allocated, and how large. None if that is not known.
std::vector<Note> originNotes(const Inquiry& inquiry, const Target& target);
/// Where the target was freed and allocated, and under which name if that was another.
std::vector<Note> freedNotes(const Inquiry& inquiry, const Target& target);
/// What an allocating call stored its pointer in, as the user wrote it.
std::string holderName(const Inquiry& allocation);

/// The last step before `inquiry`'s that wrote any of `range`, or kNoStep.
StepIndex lastWriter(const Inquiry& inquiry, Range range);
/// Whether `pointer` is a variable that the source never gives a value.
bool isNeverSet(const Inquiry& inquiry, const Pointer* pointer);
/// Whether the target is a `T*[]` or a vector of vectors: rows that lie somewhere else.
bool isPointerTable(const Inquiry& inquiry, const Target& target);
/// The one scalar type that `type` is made of, as for float, float4 or complex<float>; an empty type if there is none.
const trace::Type& scalarOf(const replay::History& history, trace::TypeId type);

/// A value as the program would print it: "the double 0.5". Empty if the bytes were not recorded.
std::string valueAt(const replay::History& history, Address address, const trace::Type& type, replay::When when);

}  // namespace memlane::rules
