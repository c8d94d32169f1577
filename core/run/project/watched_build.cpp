#include "core/run/project/watched_build.h"

#include <wordexp.h>

#include <algorithm>
#include <sstream>

#include "core/run/installation.h"
#include "core/run/run.h"
#include "core/symbols/elf_file.h"
#include "core/symbols/file_text.h"
#include "core/trace/output_file.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

/// With quotes, variables and wildcards as in a shell, but with no way to start a command.
Words wordsOf(const std::string& command) {
  wordexp_t expanded{};
  Words words;
  if (::wordexp(command.c_str(), &expanded, WRDE_NOCMD) == 0) {
    words.assign(expanded.we_wordv, expanded.we_wordv + expanded.we_wordc);
    ::wordfree(&expanded);
  }
  if (words.empty() || words[0] == "cd") {
    throw RequestError(
        "--build takes commands joined by &&, and uses no shell; for more, write --build \"sh -c '...'\"");
  }
  if (words[0].find('=') != std::string::npos) words.insert(words.begin(), "env");
  return words;
}

std::vector<Words> commandsIn(const std::string& text) {
  std::vector<Words> commands;
  std::size_t start = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (quote != 0 ? text[at] == quote : text[at] == '"' || text[at] == '\'') quote = quote != 0 ? '\0' : text[at];
    if (quote != 0 || text.compare(at, 2, "&&") != 0) continue;
    commands.push_back(wordsOf(text.substr(start, at - start)));
    start = ++at + 1;
  }
  commands.push_back(wordsOf(text.substr(start)));
  return commands;
}

/// Lets the build find the toolkit, if it has no other, and lets memlane see every compiler run.
std::map<std::string, std::string> environmentFor(const Toolkit& toolkit, const fs::path& recipes) {
  std::map<std::string, std::string> environment = {
      {kWrapperVariable, installedPart("memlane-compiler-wrapper")},
      {kNvccVariable, toolkit.nvcc()},
      {kRecipesVariable, recipes},
      {"CCACHE_DISABLE", "1"},
  };
  const auto extend = [&](const char* name, const std::string& entry) {
    const std::string list = environmentVariable(name);
    environment[name] = list.empty() ? entry : list + ":" + entry;
  };
  const fs::path watcher = installedPart("libmemlane-watch.so");
  extend("LD_LIBRARY_PATH", watcher.parent_path());  // LD_PRELOAD cannot hold a path with spaces
  extend("LD_PRELOAD", watcher.filename());
  extend("PATH", toolkit.nvcc().parent_path());
  extend("LIBRARY_PATH", toolkit.folder("lib").string() + ":" + (toolkit.folder("lib") / "stubs").string());
  if (toolkit.root() != "/usr") extend("CPATH", toolkit.folder("include"));
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (environmentVariable(name).empty()) environment[name] = toolkit.root();
  }
  return environment;
}

std::string entryFor(const fs::path& file) { return Digest().add(file.native()).addContent(file).name(".made"); }

/// An archive is often filled by several calls, or by one for the members that changed.
void addEarlierMembers(Recipe& recipe, const Recipe& earlier, const fs::path& archive) {
  if (recipe.tool() != Tool::Archiver || earlier.tool() != Tool::Archiver || earlier.folder != recipe.folder) return;
  const Words members = symbols::ElfFile(archive).members();
  for (const std::string& input : earlier.flags().inputs) {
    if (std::ranges::count(members, fs::path(input).filename().string()) > 0 &&
        std::ranges::count(recipe.arguments, input) == 0) {
      recipe.arguments.push_back(input);
    }
  }
}

}  // namespace

WatchedBuild::WatchedBuild(const std::string& command, const BuildContext& context)
    : commands_(commandsIn(command)), context_(&context) {}

void WatchedBuild::run() {
  const TemporaryFolder folder;
  const fs::path recipes = folder.path() / "recipes";
  for (const Words& words : commands_) {
    trace::writeFile(recipes, "");
    const CommandResult result =
        runCommand({words, context_->folder, environmentFor(context_->toolkit, recipes), context_->stopped});
    learn(symbols::fileText(recipes).value_or(""));
    if (!result.succeeded) throw BuildError(result.output.empty() ? words[0] + " failed\n" : result.output);
    std::istringstream lines(result.output);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("memlane: ") && notes_.find(line) == std::string::npos) notes_ += line + "\n";
    }
  }
}

void WatchedBuild::remake(const std::vector<fs::path>& files) {
  const auto longAgo = std::chrono::file_clock::from_sys(std::chrono::sys_seconds(std::chrono::hours(24)));
  std::map<fs::path, fs::file_time_type> times;
  std::error_code ignored;
  for (const fs::path& file : files) {
    times.emplace(file, last_write_time(file, ignored));
    last_write_time(file, longAgo, ignored);
  }
  const auto restoreTimes = [&] {
    for (const auto& [file, time] : times) {
      if (last_write_time(file, ignored) == longAgo) last_write_time(file, time, ignored);
    }
  };
  try {
    run();
  } catch (...) {
    restoreTimes();
    throw;
  }
  restoreTimes();
  for (const fs::path& file : files) {
    if (!recipeFor(file)) remember(file, {});
  }
}

std::optional<Recipe> WatchedBuild::recipeFor(const fs::path& file) const {
  const auto text = context_->cache->read(entryFor(file));
  return text ? std::optional(Recipe::fromText(*text)) : std::nullopt;
}

void WatchedBuild::learn(const std::string& recipes) {
  std::istringstream entries(recipes);
  for (std::string text; std::getline(entries, text, '\0');) {
    Recipe recipe = Recipe::fromText(text);
    for (const auto& [file, source] : recipe.products()) {
      if (recipe.tool() == Tool::Archiver) {
        const std::string latest = Digest().add(file.native()).name(".members");
        addEarlierMembers(recipe, Recipe::fromText(context_->cache->read(latest).value_or("")), file);
        context_->cache->write(latest, recipe.text());
      }
      remember(file, recipe);
    }
  }
}

void WatchedBuild::remember(const fs::path& file, const Recipe& recipe) const {
  context_->cache->write(entryFor(file), recipe.text());
}

}  // namespace memlane::run
