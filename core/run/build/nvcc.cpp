#include "core/run/build/nvcc.h"

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "core/run/build/compiler_messages.h"
#include "core/run/run.h"
#include "core/symbols/source_files.h"
#include "core/trace/output_file.h"

namespace memlane::run {

NvccCall::NvccCall(const BuildContext& context, const Flags& flags)
    : command_{{context.toolkit.nvcc(), "-forward-unknown-to-host-compiler", "-Wno-deprecated-gpu-targets"},
               context.folder,
               {{"TMPDIR", folder_.path()}},
               context.stopped},
      forHost_(flags.forHost) {
  if (!flags.hostCompiler.empty()) addForNvcc({"-ccbin", flags.hostCompiler});
  addForNvcc(flags.forNvcc);
}

std::string NvccCall::stage(const std::string& name, std::string_view contents) const {
  const std::filesystem::path path = staged(name);
  create_directories(path.parent_path());
  trace::writeFile(path, contents);
  return path;
}

const Command& NvccCall::complete() {
  addForNvcc({"-Xcompiler", "@" + stage("host-flags", joinQuoted(forHost_))});
  for (std::string& argument : std::span(command_.words).subspan(1)) {
    std::ranges::replace(argument, ' ', ',');  // as in -Xptxas "-v -O3"
    if (!isShellSafe(argument)) throw RequestError("nvcc would hand '" + argument + "' to a shell, so it is refused");
  }
  return command_;
}

std::vector<Command> NvccCall::steps() {
  constexpr std::string_view kPrompt = "#$ ";
  Command listing = complete();
  listing.words.emplace_back("--dryrun");
  const CommandResult result = runCommand(listing);
  if (!result.succeeded) throw BuildError(inUsersTerms(result.output));
  std::vector<Command> steps;
  Command step = command_;
  std::istringstream lines(result.output);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kPrompt)) continue;
    line.erase(0, kPrompt.size());
    if (const std::size_t sign = line.find('='); sign < line.find_first_of(" /\"")) {
      step.environment[line.substr(0, sign)] = line.substr(sign + 1);
    } else if (!line.starts_with("rm ")) {
      step.words = splitQuoted(line);
      boost::replace_first(step.words.at(0), "$CICC_PATH", step.environment["CICC_PATH"]);
      steps.push_back(step);
    }
  }
  return steps;
}

std::string NvccCall::run(const Command& command) const {
  const CommandResult result = runCommand(command);
  if (!result.succeeded) throw BuildError(inUsersTerms(result.output));
  return inUsersTerms(result.output);
}

std::string NvccCall::inUsersTerms(const std::string& output) const {
  const std::string stagedPrefix = staged("");
  std::istringstream lines(output);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const bool isSummary = line.find("detected in the compilation of") != std::string::npos;
    if (line.find("from " + stagedPrefix) != std::string::npos || isSummary) continue;
    boost::replace_all(line, stagedPrefix, "");
    boost::replace_all(line, symbols::kStartFolder, "");
    text += line + "\n";
  }
  return withoutRepeats(text);
}

}  // namespace memlane::run
