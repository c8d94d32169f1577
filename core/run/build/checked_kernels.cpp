#include "core/run/build/checked_kernels.h"

#include <algorithm>
#include <sstream>

#include "core/gpu_checks/instrument/instrument.h"
#include "core/ptx/lexer.h"
#include "core/run/build/compiler_messages.h"
#include "core/run/installation.h"
#include "core/symbols/file_text.h"
#include "core/trace/output_file.h"

namespace memlane::run {
namespace {

constexpr std::string_view kHooks = "hooks.ptx";

/// The checks have taken the names, and ptxas refuses some that a file may have.
std::string withoutFileNames(const std::string& ptx) {
  constexpr std::string_view kDirective = "\t.file\t";
  std::istringstream lines(ptx);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    text += (line.starts_with(kDirective) ? line.substr(0, line.find('"')) + "\"source\"" : line) + "\n";
  }
  return text;
}

/// Empty for PTX that memlane cannot read. The report then says which kernels ran unchecked.
std::string twinsOf(const std::string& ptx, const gpu_checks::Linking& linking) try {
  return gpu_checks::checkedTwins(ptx, symbols::fileText(installedPart(kHooks)).value_or(""), linking);
} catch (const ptx::ParseError&) {
  return "";
}

}  // namespace

void addChecksToKey(Digest& key) { key.addContent(installedPart(kHooks)).addStamp("/proc/self/exe"); }

CheckedCompilation compileWithChecks(NvccCall& call, const std::string& ptx, bool relocatable,
                                     std::span<const std::string> otherFiles) {
  std::string printed;
  std::string original;
  for (const Command& step : call.steps()) {
    if (step.words[0] == "ptxas") {
      original = symbols::fileText(ptx).value_or("");
      const std::string plain = withoutFileNames(original);
      trace::writeFile(ptx, plain + twinsOf(original, {relocatable, otherFiles}));
      // What it says of the twins is no concern of the user's.
      if (runCommand(step).succeeded) continue;
      trace::writeFile(ptx, plain);
    }
    printed += call.run(step);
  }
  return {withoutRepeats(printed), original};
}

bool gainsFromOtherFiles(const std::string& plainPtx) try {
  return gpu_checks::callsOtherFiles(plainPtx);
} catch (const ptx::ParseError&) {
  return false;
}

}  // namespace memlane::run
