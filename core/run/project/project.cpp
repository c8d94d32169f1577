// The user's build runs unchanged and makes its own files. memlane follows the recipes back from the program to the
// sources, and builds those again in its cache.
#include "core/run/project/project.h"

#include <algorithm>
#include <set>

#include "core/run/build/cuda_libraries.h"
#include "core/run/project/watched_build.h"
#include "core/run/run.h"
#include "core/symbols/elf_file.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

bool isInside(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

/// "cublas" for libcublas.so.13.
std::string libraryNameOf(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with("lib") ? name.substr(3, name.find('.') - 3) : "";
}

class Planner {
 public:
  Planner(const WatchedBuild& build, const fs::path& program, const fs::path& folder)
      : build_(&build), ownFolders_{folder, program.parent_path()} {
    follow(program, 0);
  }

  Plan plan;
  /// Files of the project whose making has not been seen.
  std::vector<fs::path> unexplained;

 private:
  void follow(const fs::path& file, std::size_t library) {
    if (!followed_.insert(file).second) return;
    const std::optional<Recipe> recipe = build_->recipeFor(file);
    if (!recipe || recipe->tool() == Tool::None) {
      if (!recipe && isOwn(file)) unexplained.push_back(file);
      plan.prebuilt.push_back(file);
      return;
    }
    ownFolders_.insert(recipe->folder);
    const Flags flags = recipe->flags();
    if (flags.goal == Flags::Goal::DeviceLink) return;  // memlane's link does that again
    if (flags.goal == Flags::Goal::Objects) {
      addInput(recipe->products()[file], *recipe, flags, library);
      return;
    }
    // A shared library of the project's goes into the program as a static one does.
    if (flags.goal == Flags::Goal::Library && file.extension() != ".o") library = ++libraries_;
    if (recipe->tool() == Tool::Archiver && symbols::ElfFile(file).members().size() > flags.inputs.size()) {
      unexplained.push_back(file);  // only some of its members have been seen going in
    }
    for (const std::string& input : flags.inputs) addInput(input, *recipe, flags, library);
    addLinkFlags(*recipe, flags);
  }

  void addInput(const std::string& input, const Recipe& recipe, Flags flags, std::size_t library) {
    std::optional<Language> language = languageOf(input, flags);
    if (!language) {
      const fs::path file = weakly_canonical(recipe.folder / input);
      if (isCudaLibrary(libraryNameOf(file)) && !build_->recipeFor(file)) {
        plan.link.libraries.push_back(libraryNameOf(file));
      } else if (flags.goal != Flags::Goal::Objects) {
        follow(file, library);
      } else {  // assembly, or another language
        for (const auto& [object, source] : recipe.products()) plan.prebuilt.push_back(object);
      }
      return;
    }
    if (language == Language::C && recipe.tool() == Tool::CppCompiler && flags.language.empty())
      language = Language::Cpp;
    if (recipe.tool() != Tool::Nvcc) flags.forHost.emplace_back("-U__NVCC__");
    if (recipe.tool() == Tool::Nvcc) plan.nvcc = recipe.program;
    flags.optimisation.clear();  // optimised code has few variables left to name
    // The host linker would pass over a member that only device code refers to.
    if (language == Language::Cuda && flags.relocatable) library = 0;
    plan.units.push_back({recipe.folder, input, *language, std::move(flags), library});
  }

  void addLinkFlags(const Recipe& recipe, const Flags& flags) {
    Flags& link = plan.link;
    Words folders;
    for (const std::string& folder : flags.libraryFolders) folders.push_back(recipe.folder / folder);
    for (const std::string& name : flags.libraries) {
      if (const auto file = isCudaLibrary(name) ? std::nullopt : findLibrary(name, folders)) {
        follow(canonical(*file), 0);
      } else {
        link.libraries.push_back(name);
      }
    }
    append(link.libraryFolders, folders);
    if (flags.goal != Flags::Goal::Program) return;
    link.forLinker = flags.forLinker;
    link.forHost = flags.forHost;
    link.forNvcc = flags.forNvcc;
    link.hostCompiler = flags.hostCompiler;
  }

  [[nodiscard]] bool isOwn(const fs::path& file) const {
    return std::ranges::any_of(ownFolders_,
                               [&](const fs::path& folder) { return folder != "/" && isInside(file, folder); });
  }

  const WatchedBuild* build_;
  std::set<fs::path> ownFolders_;
  std::set<fs::path> followed_;
  std::size_t libraries_ = 0;
};

}  // namespace

Plan planProject(const std::string& command, const std::string& program, const BuildContext& context) {
  WatchedBuild build(command, context);
  build.run();
  if (!is_regular_file(context.folder / program)) throw RequestError("`" + command + "` did not make " + program);
  const fs::path file = canonical(context.folder / program);

  // What was up to date was not seen being made: first the program, then its libraries, then their objects.
  std::set<fs::path> tried;
  Planner planner(build, file, context.folder);
  while (true) {
    std::erase_if(planner.unexplained, [&](const fs::path& input) { return !tried.insert(input).second; });
    if (planner.unexplained.empty()) break;
    build.remake(planner.unexplained);
    planner = Planner(build, file, context.folder);
  }
  if (planner.plan.units.empty()) {
    throw RequestError("`" + command + "` ran no compiler that made " + program +
                       "; name the file that the linker writes, not a copy of it or a script");
  }
  planner.plan.notes = build.notes();
  return planner.plan;
}

}  // namespace memlane::run
