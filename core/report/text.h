// Words and places that every form of the report spells alike.
#pragma once

#include <string_view>

#include "core/rules/finding.h"

namespace memlane::report {

std::string_view nameOf(rules::Severity severity);
std::string_view nameOf(trace::DeviceKind device);

/// The source's path, or the program's name where there is no debug information.
const std::string& fileOf(const replay::History& history, trace::Location location);
/// "modes.cu:32"
std::string place(const replay::History& history, trace::Location location);

/// Where byte `offset` of a source is. Columns count characters, from 1.
trace::Location locate(const trace::Source& source, std::size_t offset);

/// Without the control characters by which a trace from someone else could drive the terminal.
std::string printable(std::string text);

}  // namespace memlane::report
