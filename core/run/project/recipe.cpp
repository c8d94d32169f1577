#include "core/run/project/recipe.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

/// ar takes its operation, then the archive, then the members.
Flags archiverFlags(const Words& arguments) {
  Flags flags{.goal = Flags::Goal::Other};
  std::string operation;
  for (const std::string& argument : arguments) {
    if (argument.starts_with("--")) continue;
    if (argument.starts_with('-') || operation.empty()) {
      operation += argument;
    } else if (flags.output.empty()) {
      flags.output = argument;
    } else {
      flags.inputs.push_back(argument);
    }
  }
  if (operation.find_first_of("qr") != std::string::npos) flags.goal = Flags::Goal::Library;
  return flags;
}

}  // namespace

Flags Recipe::flags() const {
  if (tool() == Tool::Archiver) return archiverFlags(arguments);
  return parseFlags(arguments, tool() == Tool::Nvcc ? Dialect::Nvcc : Dialect::Host);
}

std::map<fs::path, std::string> Recipe::products() const {
  const Flags parsed = flags();
  std::map<fs::path, std::string> made;
  if (parsed.goal == Flags::Goal::Other || parsed.inputs.empty()) return made;
  const auto add = [&](const fs::path& usualName, const std::string& source) {
    const fs::path file = parsed.output.empty() ? parsed.outputFolder / usualName : fs::path(parsed.output);
    std::error_code ignored;
    made[weakly_canonical(folder / file, ignored)] = source;
  };
  if (parsed.goal == Flags::Goal::Objects) {
    for (const std::string& source : parsed.inputs) add(fs::path(source).filename().replace_extension(".o"), source);
  } else {
    add(parsed.goal == Flags::Goal::DeviceLink ? "a_dlink.o" : "a.out", "");
  }
  return made;
}

std::string Recipe::text() const { return joinQuoted(Words{program, folder}) + joinQuoted(arguments); }

Recipe Recipe::fromText(std::string_view text) {
  const Words words = splitQuoted(text);
  if (words.size() < 2) return {};
  return {words[0], words[1], {words.begin() + 2, words.end()}};
}

}  // namespace memlane::run
