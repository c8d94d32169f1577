#pragma once

#include "core/run/build/plan.h"
#include "core/run/project/recipe.h"

namespace memlane::run {

/// The user's build command, and what has been learnt by running it, now or in an earlier run.
class WatchedBuild {
 public:
  /// Throws RequestError for a command that only a shell could run.
  WatchedBuild(const std::string& command, const BuildContext& context);

  /// Throws BuildError or Stopped.
  void run();
  /// Runs it with `files` made to look out of date, which shows how they are made. Those that it does not make are
  /// known from then on to have come ready-made.
  void remake(const std::vector<std::filesystem::path>& files);

  /// How `file`, a real path, came to be as it is now; its tool is None if it came ready-made.
  [[nodiscard]] std::optional<Recipe> recipeFor(const std::filesystem::path& file) const;
  /// What the wrapper had to say.
  [[nodiscard]] const std::string& notes() const { return notes_; }

 private:
  void learn(const std::string& recipes);
  void remember(const std::filesystem::path& file, const Recipe& recipe) const;

  std::vector<Words> commands_;
  const BuildContext* context_;
  std::string notes_;
};

}  // namespace memlane::run
