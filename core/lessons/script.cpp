#include "core/lessons/script.h"

#include <fmt/format.h>

#include <charconv>

#include "core/figure/plain_text.h"
#include "core/figure/view.h"
#include "core/rules/catalog.h"
#include "core/trace/input_file.h"

namespace memlane::lessons {
namespace {

using figure::trimmed;

constexpr std::size_t kLargestScript = std::size_t{1} << 20U;
constexpr std::string_view kMarker = "//:";

enum class Branch : std::uint8_t { Both, Wrong, Right };

/// The first two words of a preprocessor line, such as "ifdef" and "FIXED".
std::pair<std::string_view, std::string_view> directiveOf(std::string_view line) {
  if (!line.starts_with('#')) return {};
  line = trimmed(line.substr(1, line.find('/') - 1));
  const std::size_t space = std::min(line.find_first_of(" \t"), line.size());
  return {line.substr(0, space), trimmed(line.substr(space))};
}

std::uint64_t bytesIn(std::string_view text) {
  std::uint32_t number = 0;
  const char* const end = std::from_chars(text.begin(), text.end(), number).ptr;
  const std::size_t unit = end + 1 == text.end() ? std::string_view("KMG").find(*end) : std::string_view::npos;
  if (number == 0 || unit == std::string_view::npos) throw std::invalid_argument("Memory takes a size such as 1M");
  return std::uint64_t{number} << (10 * (unit + 1));
}

class Parser {
 public:
  void addLine(std::string_view line, std::uint32_t number) {
    number_ = number;
    const std::string_view words = trimmed(line);
    if (words.starts_with(kMarker)) return addComment(trimmed(words.substr(kMarker.size())));
    continued_ = nullptr;
    lastCue_ = nullptr;
    if (followDirective(words)) return;
    for (const Branch branch : {Branch::Wrong, Branch::Right}) {
      Program& program = programOf(branch);
      if ((branch_ != Branch::Both && branch_ != branch) || (program.text.empty() && words.empty())) continue;
      if (branch_ == Branch::Right) program.changedLines.push_back(nextLineOf(branch));
      program.text.append(line) += '\n';
      ++lineCounts_.at(branch == Branch::Right ? 1 : 0);
    }
  }

  Script finish() {
    if (branch_ != Branch::Both) throw std::invalid_argument("the test of FIXED has no #endif");
    if (script_.lesson.title.empty()) throw std::invalid_argument("a lesson needs a line such as //: Title: Pitch");
    if (!hasCorrection_ && !programOf(Branch::Right).cues.empty())
      throw std::invalid_argument("a caption is for the fixed version, but there is no #ifdef FIXED");
    if (!hasCorrection_) script_.programs.pop_back();
    if (std::ranges::any_of(script_.programs, [](const Program& program) { return program.cues.empty(); }))
      throw std::invalid_argument("each version of a lesson needs a caption");
    return std::move(script_);
  }

 private:
  Program& programOf(Branch branch) { return script_.programs.at(branch == Branch::Right ? 1 : 0); }
  [[nodiscard]] std::uint32_t nextLineOf(Branch branch) const {
    return lineCounts_.at(branch == Branch::Right ? 1 : 0) + 1;
  }

  /// True if the line belongs to a test of FIXED.
  bool followDirective(std::string_view line) {
    const auto [name, operand] = directiveOf(line);
    if (branch_ == Branch::Both) {
      if (operand != "FIXED" || (name != "ifdef" && name != "ifndef")) return false;
      branch_ = name == "ifdef" ? Branch::Right : Branch::Wrong;
      return hasCorrection_ = true;
    }
    if (name.starts_with("if")) ++nesting_;
    if (nesting_ > 0) {
      nesting_ -= name == "endif" ? 1 : 0;
      return false;
    }
    if (name == "else") branch_ = branch_ == Branch::Wrong ? Branch::Right : Branch::Wrong;
    if (name == "endif") branch_ = Branch::Both;
    return name == "else" || name == "endif";
  }

  void addComment(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string_view key = colon == std::string_view::npos ? "" : text.substr(0, colon);
    const std::string_view value = trimmed(text.substr(colon + 1));
    if (key == "Title" || key == "About") {
      continued_ = &((key == "Title" ? script_.lesson.title : script_.lesson.summary) = value);
    } else if (key == "Ask" || key == "Say" || key == "Fixed") {
      addCue(value, key == "Fixed" ? Branch::Right : branch_).asks = key == "Ask";
    } else if (key == "Rules" || key == "Memory" || key == "Show") {
      continued_ = nullptr;
      addSetting(key, value);
    } else if (continued_ != nullptr) {
      continued_->append(" ").append(text);
    } else {
      addCue(text, branch_);
    }
  }

  void addSetting(std::string_view key, std::string_view value) {
    if (key == "Memory") {
      script_.deviceMemory = bytesIn(value);
    } else if (key == "Rules") {
      script_.lesson.rules = figure::itemsOf(value);
      for (const std::string& rule : script_.lesson.rules) {
        if (rules::findRule(rule) == nullptr) throw std::invalid_argument("there is no rule called " + rule);
      }
    } else if (lastCue_ == nullptr) {
      throw std::invalid_argument("Show belongs beneath a caption");
    } else if (const auto picture = figure::pictureNamed(value)) {
      lastCue_->picture = *picture;
    } else {
      lastCue_->blocks = figure::itemsOf(value);
    }
  }

  Caption& addCue(std::string_view text, Branch branch) {
    lastCue_ =
        &programOf(branch).cues.emplace_back(Cue{{.text = std::string(text)}, nextLineOf(branch), number_}).caption;
    continued_ = &lastCue_->text;
    return *lastCue_;
  }

  Script script_{.programs = std::vector<Program>(2)};
  std::array<std::uint32_t, 2> lineCounts_{};
  Branch branch_ = Branch::Both;
  int nesting_ = 0;  ///< of other conditionals within the test of FIXED
  bool hasCorrection_ = false;
  std::uint32_t number_ = 0;
  std::string* continued_ = nullptr;  ///< the text that a comment with no key goes on with
  Caption* lastCue_ = nullptr;
};

}  // namespace

Script readScript(const std::filesystem::path& path) {
  const std::string contents = trace::readFile(path, kLargestScript);
  Parser parser;
  std::uint32_t number = 0;
  try {
    figure::refuseUtf16(contents);
    for (const std::string_view line : figure::linesOf(contents)) parser.addLine(line, ++number);
    return parser.finish();
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}:{}: {}", path.string(), std::max(number, 1U), error.what()));
  }
}

}  // namespace memlane::lessons
