// What to build, whether the user listed it or a build command showed it.
#pragma once

#include <stdexcept>

#include "core/run/build/command.h"
#include "core/run/build/flags.h"
#include "core/run/build/toolkit.h"
#include "core/trace/records.h"

namespace memlane::run {

enum class Language : std::uint8_t { Cuda, Cpp, C };

struct Unit {
  std::filesystem::path folder;  ///< what relative paths count from
  std::string source;
  Language language = Language::Cuda;
  Flags flags;
  /// The library that it is a member of, counted from 1; 0 if it is linked whether it is needed or not.
  std::size_t library = 0;
};

struct Plan {
  std::vector<Unit> units;
  std::vector<std::filesystem::path> prebuilt;  ///< objects and libraries, by absolute path
  Flags link;                                   ///< its library folders are absolute
  std::filesystem::path nvcc;                   ///< the one that a project names; empty for the usual one
  std::string notes;                            ///< for the user, a line each
};

struct Target {
  trace::DeviceKind device = trace::DeviceKind::Emulated;
  std::string gpuArchitecture;  ///< as after -arch=
  std::string remark;           ///< why a GPU that is there was passed over
};

struct BuildContext {
  Toolkit toolkit;
  const Cache* cache = nullptr;
  Target target;
  std::filesystem::path folder;  ///< where the program will start
  StopTest stopped;
};

/// Its text is the compiler's or the linker's own.
class BuildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// By the flags, or else by the file's extension. None for an object or a library.
std::optional<Language> languageOf(const std::string& input, const Flags& flags = {});

/// The file that -l`name` stands for, if it lies in one of `folders`.
std::optional<std::filesystem::path> findLibrary(const std::string& name, const Words& folders);

/// Throws RequestError.
Plan planSources(const Words& sourcesAndFlags, const std::filesystem::path& folder);

}  // namespace memlane::run
