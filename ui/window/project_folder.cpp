#include "ui/window/project_folder.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

#include "ui/window/snippet.h"

namespace memlane::ui {
namespace {

const QStringList kCompiled{"*.cu", "*.cpp", "*.cc", "*.cxx", "*.c"};
const QStringList kHeaders{"*.cuh", "*.h", "*.hpp"};

bool matches(const QStringList& patterns, const QString& path) {
  return QDir::match(patterns, QFileInfo(path).fileName());
}

}  // namespace

QStringList sourcesIn(const QString& folder) {
  constexpr qsizetype kMostFiles = 80;
  constexpr qsizetype kMostFolders = 200;
  const QDir root(folder);
  QStringList files;
  QStringList prefixes{""};
  for (qsizetype next = 0; next < prefixes.size(); ++next) {
    const QString prefix = prefixes[next];
    const QDir here(root.filePath(prefix));
    if (next > 0 && here.exists("CMakeCache.txt")) continue;
    for (const QString& name : here.entryList(kCompiled + kHeaders, QDir::Files)) files << prefix + name;
    for (const QString& name : here.entryList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks))
      prefixes << prefix + name + '/';
    if (files.size() > kMostFiles || prefixes.size() > kMostFolders) {
      files = root.entryList(kCompiled + kHeaders, QDir::Files);
      break;
    }
  }
  std::ranges::stable_sort(files, {}, [](const QString& name) { return matches(kHeaders, name); });
  return files;
}

QStringList programsAmong(const std::vector<NamedText>& files) {
  QStringList programs;
  for (const auto& [name, text] : files) {
    if (matches(kCompiled, name) && definesMain(text)) programs << name;
  }
  return programs;
}

QStringList sourcesOf(const QString& program, const std::vector<NamedText>& files) {
  if (files.size() == 1) return {files.front().name};
  static const QRegularExpression directive(R"re(#\s*include\s*"(?:[^"]*/)?([^"/]*)")re");
  QSet<QString> included;
  for (const NamedText& file : files) {
    for (const QRegularExpressionMatch& match : directive.globalMatch(file.text)) included << match.captured(1);
  }
  const QStringList programs = programsAmong(files);
  // Where programs have folders of their own, what lies beside another one is that one's.
  QSet<QString> othersFolders;
  for (const QString& other : programs) othersFolders << QFileInfo(other).path();
  othersFolders.remove(QFileInfo(program).path());

  QStringList sources;
  for (const NamedText& file : files) {
    const QFileInfo place(file.name);
    const bool isApart =
        programs.contains(file.name) || included.contains(place.fileName()) || othersFolders.contains(place.path());
    if (file.name == program || (matches(kCompiled, file.name) && !isApart)) sources << file.name;
  }
  return sources;
}

QStringList headerFoldersOf(const std::vector<NamedText>& files) {
  QStringList folders;
  for (const NamedText& file : files) {
    if (!matches(kHeaders, file.name)) continue;
    // include/maths/vector.h may be asked for by either of its last two spellings.
    folders << QFileInfo(file.name).path();
    if (file.name.startsWith("include/")) folders << "include";
  }
  folders.removeDuplicates();
  return folders;
}

}  // namespace memlane::ui
