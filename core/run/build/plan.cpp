#include "core/run/build/plan.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <system_error>

#include "core/run/build/cuda_libraries.h"
#include "core/run/run.h"

namespace memlane::run {

namespace {

namespace fs = std::filesystem;

bool isPrebuilt(const fs::path& file) {
  return file.extension() == ".o" || file.extension() == ".a" ||
         file.filename().string().find(".so") != std::string::npos;
}

/// As `memlane run src/*` names.
bool isHeader(const fs::path& file) {
  return file.extension() == ".h" || file.extension() == ".hpp" || file.extension() == ".cuh";
}

}  // namespace

std::optional<Language> languageOf(const std::string& input, const Flags& flags) {
  static const std::map<std::string, Language> kLanguages = {
      {".cu", Language::Cuda}, {".cpp", Language::Cpp}, {".cc", Language::Cpp}, {".cxx", Language::Cpp},
      {".c++", Language::Cpp}, {".C", Language::Cpp},   {".c", Language::C},
  };
  std::string extension = flags.language.empty() ? fs::path(input).extension().string() : "." + flags.language;
  if (!kLanguages.contains(extension)) boost::to_lower(extension);
  const auto found = kLanguages.find(extension);
  return found == kLanguages.end() ? std::nullopt : std::optional(found->second);
}

std::optional<fs::path> findLibrary(const std::string& name, const Words& folders) {
  const Words files = name.starts_with(':') ? Words{name.substr(1)} : Words{"lib" + name + ".so", "lib" + name + ".a"};
  for (const fs::path folder : folders) {
    for (const std::string& file : files) {
      if (std::error_code ignored; exists(folder / file, ignored)) return folder / file;
    }
  }
  return std::nullopt;
}

Plan planSources(const Words& sourcesAndFlags, const fs::path& folder) {
  Plan plan;
  const Words words = expandResponseFiles(sourcesAndFlags, folder);
  const Flags flags = parseFlags(words, Dialect::Nvcc);
  if (flags.goal != Flags::Goal::Program) {
    throw RequestError("memlane builds a whole program and runs it; leave out flags such as -c, -dc and -ptx");
  }
  for (const std::string& input : flags.inputs) {
    const fs::path file = folder / input;
    const auto place = std::ranges::find(words, input);
    const bool followsFlag = place != words.begin() && place != words.end() && place[-1].starts_with("--") &&
                             std::ranges::count(flags.forNvcc, place[-1]) > 0;
    if (followsFlag && !languageOf(input, flags) && !isPrebuilt(file)) {
      throw RequestError("memlane knows no option " + place[-1] + " that takes a value (see --help)");
    }
    if (::access(file.c_str(), R_OK) != 0) {
      const std::string cause = std::generic_category().message(errno);
      const bool mayBeArgument = !plan.units.empty() && !languageOf(input, flags) && !isPrebuilt(file);
      throw RequestError(fmt::format("cannot read {}: {}{}", input, cause,
                                     mayBeArgument ? "; the program's own arguments go after --" : ""));
    }
    if (is_directory(file)) throw RequestError(input + " is a folder; name its sources, or use --build");
    if (const auto language = languageOf(input, flags)) {
      plan.units.push_back({folder, input, *language, flags});
    } else if (isPrebuilt(file)) {
      plan.prebuilt.push_back(file);
    } else if (!isHeader(file)) {
      throw RequestError(input +
                         " is no source (.cu, .cpp, .c), object or library; the program's own arguments go after --");
    }
  }
  if (plan.units.empty()) throw RequestError("no source to build");

  plan.link = flags;
  for (std::string& libraryFolder : plan.link.libraryFolders) libraryFolder = folder / libraryFolder;
  std::erase_if(plan.link.libraries, [&](const std::string& name) {
    const auto file = isCudaLibrary(name) ? std::nullopt : findLibrary(name, plan.link.libraryFolders);
    if (file) plan.prebuilt.push_back(*file);
    return file.has_value();
  });
  return plan;
}

}  // namespace memlane::run
