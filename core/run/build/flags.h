// What a compiler's command line asks for.
#pragma once

#include <cstdint>
#include <filesystem>

#include "core/run/build/words.h"

namespace memlane::run {

enum class Dialect : std::uint8_t { Nvcc, Host };

/// Paths are as written. Flags that memlane sets itself, or that would hide the program from it, are left out.
struct Flags {
  enum class Goal : std::uint8_t { Program, Objects, Library, DeviceLink, Other };
  Goal goal = Goal::Program;
  Words inputs;
  std::string output;
  std::string outputFolder;

  std::string macros;  ///< as #define and #undef lines
  Words includeFolders;
  Words quoteFolders;
  Words systemFolders;
  Words preIncludes;
  std::string language;      ///< as after -x
  std::string standard;      ///< as after -std=
  std::string optimisation;  ///< as after -O; empty if not given
  int architecture = 0;      ///< the lowest that is named, such as 86
  bool relocatable = false;
  std::string hostCompiler;

  Words libraryFolders;
  Words libraries;
  Words forLinker;  ///< as the host compiler takes them
  Words forHost;
  Words forNvcc;
};

/// Throws RequestError for a flag that lacks its value.
Flags parseFlags(const Words& arguments, Dialect dialect);

/// Puts the words of each response file, named from `folder`, in its place.
Words expandResponseFiles(const Words& arguments, const std::filesystem::path& folder);

/// The number in "sm_86" or "arch=compute_86,code=sm_86"; 0 if there is none.
int architectureIn(std::string_view text);
/// nvcc's arguments without those that name an architecture below `lowest`.
Words withoutArchitecturesBelow(int lowest, const Words& arguments);

}  // namespace memlane::run
