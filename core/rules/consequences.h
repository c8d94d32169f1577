// What follows from a step, whichever rule claimed it.
#pragma once

#include "core/rules/ledger.h"

namespace memlane::rules {

/// The memory that a step was meant to fill, and so leaves wrong if it goes wrong.
std::vector<Harm> harmDoneBy(const replay::History& history, StepIndex step);
/// The finding that spoiled some of what a step reads, if one did.
std::optional<Ledger::Entry> spoiledInput(const replay::History& history, StepIndex step, const Ledger& ledger);

/// How the claimed call ended, and who called the function that it is in.
std::vector<Note> circumstances(const Inquiry& inquiry, const Finding& finding);
/// The crash, with the overwritten pointer that led to it if there is one.
Note crashNote(const Inquiry& crash);

}  // namespace memlane::rules
