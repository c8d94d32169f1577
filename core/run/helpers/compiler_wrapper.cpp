// Called as WRAPPER TOOL NAME ARGUMENTS: writes down the call, and then becomes the tool.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "core/record/drain/child.h"
#include "core/run/build/command.h"
#include "core/run/build/toolkit.h"
#include "core/run/project/recipe.h"

namespace memlane::run {
namespace {

void writeDown(const Recipe& recipe) {
  const std::string text = recipe.text();
  const int file = ::open(environmentVariable(kRecipesVariable).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  // One write, so that parallel compilers do not mix theirs.
  if (::write(file, text.c_str(), text.size() + 1) < 0) std::perror("memlane cannot follow this build");
}

/// Course projects name the GPUs of their day, which a newer nvcc refuses.
Words withoutRetiredArchitectures(const std::filesystem::path& nvcc, const Words& arguments) {
  if (parseFlags(arguments, Dialect::Nvcc).architecture == 0) return arguments;
  const std::vector<int> known = Toolkit(nvcc).architectures();
  Words kept = known.empty() ? arguments : withoutArchitecturesBelow(known.front(), arguments);
  if (kept != arguments) {
    std::fprintf(stderr, "memlane: this nvcc builds for sm_%d and later, so older -arch flags were left out\n",
                 known.front());
  }
  return kept;
}

int wrap(const std::filesystem::path& program, const std::string& name, Words arguments) {
  ::unsetenv(kWrapperVariable);  // the tools that this one starts are its own affair
  const std::filesystem::path folder = std::filesystem::current_path();
  const Recipe recipe{program, folder, expandResponseFiles(arguments, folder)};
  if (recipe.tool() == Tool::Nvcc) arguments = withoutRetiredArchitectures(program, arguments);
  writeDown(recipe);
  // nvcc finds its toolkit by its name, which may be that of a missing one.
  arguments.insert(arguments.begin(), recipe.tool() == Tool::Nvcc ? program.string() : name);
  ::execv(program.c_str(), record::pointersTo(arguments).data());
  std::perror(program.c_str());
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace memlane::run

int main(int count, char** words) try {
  return count < 3 ? EXIT_FAILURE : memlane::run::wrap(words[1], words[2], {words + 3, words + count});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
