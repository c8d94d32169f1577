#pragma once

#include <QString>

namespace memlane::ui {

bool definesMain(const QString& source);

/// Makes a program of statements pasted from a post: directives, types and functions stay at the top, and the
/// rest goes into a main.
QString withMain(const QString& source);

}  // namespace memlane::ui
