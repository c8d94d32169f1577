#include "core/figure/listing.h"

#include <set>

#include "core/figure/plain_text.h"

namespace memlane::figure {
namespace {

using namespace scene;

constexpr double kInset = 4;
constexpr double kGutter = 46;

/// Indexed by line number, so the first is empty.
std::vector<std::string> numberedLines(std::string_view text) {
  std::vector<std::string> lines(1);
  for (const std::string_view line : linesOf(text)) {
    const std::size_t tabs = std::min(line.find_first_not_of('\t'), line.size());
    lines.emplace_back(4 * tabs, ' ').append(line.substr(tabs));
  }
  return lines;
}

/// A call goes on for as long as its brackets are open.
std::size_t lastLineOfCall(const std::vector<std::string>& lines, std::size_t first) {
  constexpr std::size_t kLongestCall = 4;
  std::ptrdiff_t open = 0;
  for (std::size_t line = first; line < std::min(first + kLongestCall, lines.size()); ++line) {
    open += std::ranges::count(lines[line], '(') - std::ranges::count(lines[line], ')');
    if (open <= 0) return line;
  }
  return first;
}

std::size_t indentOf(const std::string& line) { return line.find_first_not_of(' '); }

std::set<std::size_t> chooseLines(const std::vector<std::string>& lines, std::size_t first, std::size_t last,
                                  const std::vector<std::size_t>& wanted, std::size_t most) {
  std::set<std::size_t> chosen;
  const bool showsAll = most + 1 >= lines.size();
  const auto choose = [&](std::size_t line) {
    if (chosen.size() >= most || line == 0 || line >= lines.size()) return;
    if (showsAll || lines[line].find_first_not_of(" }") != std::string::npos) chosen.insert(line);
  };
  for (std::size_t line = first; line <= last; ++line) choose(line);
  for (const std::size_t line : wanted) choose(line);
  // What leads up to a step says more than what follows it.
  for (std::size_t distance = 1; distance < lines.size() && chosen.size() < most; ++distance) {
    if (distance < first) choose(first - distance);
    if (distance > 2) choose(last + distance - 2);
  }
  for (std::size_t line = lines.size() - 2; showsAll && line < lines.size(); ++line) choose(line);
  return chosen;
}

/// A finding in a kernel lies on another line than its step.
std::size_t faultyLine(const Slide& slide, trace::SourceId source) {
  const rules::Finding* finding = slide.recording->findingAt(slide.step);
  return finding != nullptr && finding->location.source == source ? finding->location.line : 0;
}

/// What explains the step, the most telling first: the faulty line, the changes nearest to it, and a kernel's body.
std::vector<std::size_t> wantedLines(const Slide& slide, trace::Location place, const std::vector<std::string>& lines) {
  std::vector<std::size_t> wanted(slide.changedLines.begin(), slide.changedLines.end());
  std::ranges::stable_sort(wanted, {}, [&](std::size_t line) { return line < place.line ? place.line - line : line; });
  wanted.insert(wanted.begin(), faultyLine(slide, place.source));
  const replay::History& history = slide.recording->history;
  const auto* launch = history.step(slide.step).as<trace::Launch>();
  const trace::Location kernel = launch != nullptr ? history.kernel(launch->kernel).location : trace::Location{};
  std::ptrdiff_t open = 0;
  for (std::size_t line = kernel.line; kernel.source == place.source && line < lines.size(); ++line) {
    wanted.push_back(line);
    open += std::ranges::count(lines[line], '{') - std::ranges::count(lines[line], '}');
    if (open <= 0 && lines[line].find('}') != std::string::npos) break;
  }
  return wanted;
}

/// A label for each row that the line takes. Spaces become distance, which no renderer can collapse.
Shapes codeOf(const std::string& line, std::size_t indent, Rect row, bool wraps, const Measurer& measurer) {
  constexpr std::size_t kMostRows = 3;
  constexpr double kHangingIndent = 28;
  const std::size_t start = indentOf(line);
  if (start == std::string::npos) return {};
  Point at{kGutter + measurer.width(std::string(start - indent, ' '), Font::Code), row.centre().y};
  Shapes labels;
  for (std::string_view rest = std::string_view(line).substr(start); !rest.empty();) {
    const double room = row.right() - at.x - 3;
    const bool isLast = !wraps || labels.size() + 1 == kMostRows || room < 4 * kHangingIndent;
    const std::string text =
        isLast ? measurer.elide(rest, Font::Code, room) : measurer.wrap(rest, Font::Code, room).front();
    labels.emplace_back(measurer.label(at, text, Font::Code, Tone::Text));
    rest = isLast ? std::string_view() : trimmed(rest.substr(text.size()));
    at = at + Point{labels.size() == 1 ? kHangingIndent : 0, kListingLineHeight};
  }
  return labels;
}

void addMark(Shapes& shapes, Rect row, Tone tone, bool isStep, const Measurer& measurer) {
  shapes.emplace_back(Panel{row, tone, Fill::Soft, Stroke::None});
  shapes.emplace_back(measurer.label({kGutter - 9, row.y + (kListingLineHeight / 2)}, isStep ? ">" : "+", Font::Name,
                                     tone, Align::Centre));
}

}  // namespace

Listing listingOf(const Slide& slide, std::size_t mostLines, double width, const Measurer& measurer) {
  const trace::Location place = slide.recording->history.location(slide.step);
  const std::vector<std::string> lines = numberedLines(slide.recording->history.source(place.source).text);
  if (mostLines == 0 || place.line == 0 || place.line >= lines.size()) return {};
  const std::size_t last = lastLineOfCall(lines, place.line);
  const std::size_t faulty = faultyLine(slide, place.source);
  const std::set<std::size_t> chosen =
      chooseLines(lines, place.line, last, wantedLines(slide, place, lines), mostLines);

  std::size_t indent = std::string::npos;
  for (const std::size_t line : chosen) indent = std::min(indent, indentOf(lines[line]));
  Listing listing;
  Shapes shapes;
  const bool isMistake = slide.mistake() != nullptr;
  const Tone stepTone = isMistake ? Tone::Wrong : Tone::Moving;
  Rect row{2, kInset, width - 3, kListingLineHeight};
  Shapes breaks;  // where lines are left out
  std::size_t previous = 0;
  for (const std::size_t line : chosen) {
    const bool isChanged = std::ranges::count(slide.changedLines, line) > 0;
    const bool isMarked = (line >= place.line && line <= last) || (isMistake && line == faulty);
    const double y = row.centre().y;
    if (line != previous + 1 && previous != 0 && lines[line - 1].find_first_not_of(" }") != std::string::npos)
      breaks.emplace_back(Line{{{row.x, row.y}, {row.right(), row.y}}, Tone::Faint, Stroke::Dotted});
    previous = line;
    if (line == place.line) listing.markedY = row.y;
    // The statement is what the slide is about, and a listing with room for the whole program is there to be read.
    const Shapes code = codeOf(lines[line], indent, row, isMarked || mostLines >= lines.size(), measurer);
    const double height = kListingLineHeight * static_cast<double>(std::max<std::size_t>(code.size(), 1));
    if (isChanged || isMarked)
      addMark(shapes, {row.x, row.y, row.width, height}, isChanged ? Tone::Device : stepTone, isMarked, measurer);
    shapes.emplace_back(measurer.label({kGutter - 17, y}, std::to_string(line), Font::Code, Tone::Muted, Align::Right));
    append(shapes, code);
    row.y += height;
  }
  listing.scene = {{width, row.y + kInset}, {Panel{.rect = {0, 0, width, row.y + kInset}, .radius = 6}}};
  append(listing.scene.shapes, shapes);
  append(listing.scene.shapes, breaks);
  return listing;
}

}  // namespace memlane::figure
