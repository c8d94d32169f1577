// What to open, and what to build, of a folder with no build command.
#pragma once

#include <QStringList>
#include <vector>

namespace memlane::ui {

/// The folder's sources, then its headers, by their paths from it. Folders beneath it count too, except hidden ones and
/// CMake's builds, unless the whole is too large to be one program.
QStringList sourcesIn(const QString& folder);

struct NamedText {
  QString name;
  QString text;
};

/// The sources that define a main.
QStringList programsAmong(const std::vector<NamedText>& files);

/// The sources to compile for `program`: not the other programs, nor those that another file includes.
QStringList sourcesOf(const QString& program, const std::vector<NamedText>& files);

/// The folders that hold headers.
QStringList headerFoldersOf(const std::vector<NamedText>& files);

}  // namespace memlane::ui
