#include "core/figure/view.h"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "core/figure/plain_text.h"

namespace memlane::figure {
namespace {

using Text = std::string_view;

template <class Number>
bool readNumber(Text text, Number least, Number most, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && number >= least && number <= most;
}

bool readFlag(Text text, bool& flag) {
  flag = text == "yes";
  return flag || text == "no";
}

bool readText(Text text, std::string& into) { return !(into = text).empty(); }

bool readSize(View& view, Text text) {
  constexpr int kLeast = 240;
  constexpr int kMost = 8192;
  const std::size_t times = text.find('x');
  int width = 0;
  int height = 0;
  if (times == Text::npos || !readNumber(text.substr(0, times), kLeast, kMost, width) ||
      !readNumber(text.substr(times + 1), kLeast, kMost, height)) {
    return false;
  }
  view.pixels = {static_cast<double>(width), static_cast<double>(height)};
  view.layout.aspect = view.pixels->width / view.pixels->height;
  return true;
}

bool readCallout(View& view, Text text) {
  const std::size_t colon = text.find(": ");
  if (colon == Text::npos) return false;
  view.layout.callouts.push_back({std::string(text.substr(0, colon)), std::string(trimmed(text.substr(colon + 1)))});
  return true;
}

bool readShapes(View& view, Text text) {
  constexpr std::uint64_t kMostColumns = std::uint64_t{1} << 40U;
  view.shapes.clear();
  for (const std::string& item : itemsOf(text)) {
    const std::size_t sign = item.rfind('=');
    if (sign == Text::npos) return false;
    scene::Reshaping& shape =
        view.shapes.emplace_back(scene::Reshaping{std::string(trimmed(Text(item).substr(0, sign)))});
    if (!readNumber<std::uint64_t>(trimmed(Text(item).substr(sign + 1)), 1, kMostColumns, shape.columns)) return false;
  }
  return !view.shapes.empty();
}

constexpr auto kSettings = std::to_array<Setting>({
    {"step", "N|N..M|finding|all|line:N|NAME#N", "Which step; NAME is a call's or a kernel's",
     [](View& view, Text text) { return readText(text, view.step); }},
    {"beside", "TRACE", "A second run to compare with; the step may then be \"STEP beside STEP\"",
     [](View& view, Text text) { return readText(text, view.beside); }},
    {"time", "0..1", "From before the step to after it",
     [](View& view, Text text) { return readNumber(text, 0.0, 1.0, view.time); }},
    {"picture", "lanes|map|plot", "Host and device lanes, device memory to scale, or memory in use",
     [](View& view, Text text) { return (view.picture = pictureNamed(text)).has_value(); }},
    {"blocks", "NAME,...", "Show only these; &NAME is a pointer itself",
     [](View& view, Text text) { return !(view.blocks = itemsOf(text)).empty(); }},
    {"columns", "NAME=N,...", "Draw these blocks with N elements to a row", readShapes},
    {"select", "NAME,...", "Outline these values",
     [](View& view, Text text) { return !(view.layout.selection = itemsOf(text)).empty(); }},
    {"title", "TEXT", "A title of your own", [](View& view, Text text) { return readText(text, view.layout.title); }},
    {"callout", "NAME: TEXT", "A numbered remark on a block; may be repeated", readCallout},
    {"source", "0..200", "How many source lines to show",
     [](View& view, Text text) { return readNumber<std::size_t>(text, 0, 200, view.layout.sourceLines.emplace()); }},
    {"no-finding", "", "Leave the finding's text out",
     [](View& view, Text text) {
       bool hides = false;
       const bool isFlag = readFlag(text, hides);
       view.layout.showsFinding = !hides;
       return isFlag;
     }},
    {"crop", "", "Only the picture, as narrow as it goes",
     [](View& view, Text text) { return readFlag(text, view.layout.cropped); }},
    {"worksheet", "", "The questions, with their programs and no answers",
     [](View& view, Text text) { return readFlag(text, view.isWorksheet); }},
    {"theme", "light|dark|print|contrast", "Print is for greyscale, contrast for projectors",
     [](View& view, Text text) { return readText(text, view.theme); }},
    {"width", "480..4000", "The width to lay out for; 1200, or 820 for a lesson",
     [](View& view, Text text) { return readNumber(text, 480.0, 4000.0, view.layout.width.emplace()); }},
    {"scale", "0.1..8", "A PNG's pixels to a unit of width; 2 by default",
     [](View& view, Text text) { return readNumber(text, 0.1, 8.0, view.scale); }},
    {"size", "WIDTHxHEIGHT", "A slide of exactly this many pixels, each 240 to 8192", readSize},
    {"transparent", "", "Leave the background of a PNG or SVG out",
     [](View& view, Text text) { return readFlag(text, view.transparent); }},
});

std::vector<std::pair<std::size_t, Slide>> slidesOf(const Deck& deck, const View& view, bool wantsAll,
                                                    std::size_t most) {
  if (deck.size() == 0) throw std::invalid_argument("this run has no steps to draw");
  std::vector<std::pair<std::size_t, Slide>> slides;
  if (view.isWorksheet) {
    for (Slide& question : deck.questions()) slides.emplace_back(slides.size() + 1, std::move(question));
    if (slides.empty()) throw std::invalid_argument("there is no question to put on a worksheet");
    return slides;
  }
  std::vector<std::size_t> indices{deck.keySlide()};
  const Text step = Text(view.step).substr(0, view.step.find(kBeside));
  if (wantsAll || !step.empty()) indices = step.empty() ? deck.outline() : deck.named(step);
  if (indices.size() > most) {
    throw std::invalid_argument(
        fmt::format("that is {} steps, and this format takes at most {}; choose some, as with --step {}..{}",
                    indices.size(), most, indices.front() + 1, indices.front() + most));
  }
  for (const std::size_t index : indices) slides.emplace_back(index + 1, deck.at(index));
  return slides;
}

void requireBlock(const std::string& title, const std::vector<std::pair<std::size_t, Slide>>& slides) {
  for (const auto& [number, slide] : slides) {
    const scene::Stage stage(*slide.recording, slide.step);
    const auto hasTitle = [&](const replay::Block& block) { return stage.titleOf(block) == title; };
    if (std::ranges::any_of(stage.moment(trace::Phase::After).blocks(), hasTitle)) return;
  }
  throw std::invalid_argument("there is no block called " + title);
}

/// The second half of a comparison; null if there is none.
std::shared_ptr<const Slide> slideBeside(const Deck& deck, const View& view) {
  const std::size_t mark = view.step.find(kBeside);
  std::shared_ptr<const Slide> own = deck.at(0).beside;
  if (view.beside.empty() && mark == Text::npos) return own;
  if (view.beside.empty() && !own)
    throw std::invalid_argument("this view compares two runs; name the second trace with --beside");
  const Deck other(view.beside.empty() ? own->recording : scene::Recording::open(view.beside));
  if (other.size() == 0) throw std::invalid_argument("the second run has no steps to draw");
  if (mark == Text::npos) return std::make_shared<Slide>(other.at(other.keySlide()));
  const std::vector<std::size_t> steps = other.named(view.step.substr(mark + kBeside.size()));
  if (steps.size() != 1) throw std::invalid_argument("the second run is drawn at one step, not at all of them");
  return std::make_shared<Slide>(other.at(steps.front()));
}

}  // namespace

std::span<const Setting> settings() { return kSettings; }

void View::set(std::string_view name, std::string_view value) {
  const auto* setting = std::ranges::find(kSettings, name, &Setting::name);
  if (setting == kSettings.end()) throw std::invalid_argument(fmt::format("there is no setting called {}", name));
  if (!setting->apply(*this, value)) {
    throw std::invalid_argument(
        fmt::format("{} takes {}, not \"{}\"", name, setting->value.empty() ? "yes or no" : setting->value, value));
  }
}

void View::read(std::string_view text) {
  refuseUtf16(text);
  int number = 0;
  for (const std::string_view whole : linesOf(text)) {
    const std::string_view line = trimmed(whole);
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    try {
      const std::size_t colon = line.find(':');
      if (colon == Text::npos) throw std::invalid_argument("a setting is written as \"name: value\"");
      set(trimmed(line.substr(0, colon)), trimmed(line.substr(colon + 1)));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("line {} of the view: {}", number, error.what()));
    }
  }
}

std::vector<std::pair<std::size_t, Figure>> figuresOf(const Deck& deck, const View& view, bool wantsAll,
                                                      std::size_t most, const scene::Measurer& measurer) {
  Layout layout = view.layout;
  if (view.isWorksheet) {
    layout.sourceLines = layout.sourceLines.value_or(40);
    layout.answerLines = 4;
  }
  std::vector<std::pair<std::size_t, Figure>> figures;
  auto slides = slidesOf(deck, view, wantsAll, most);
  for (const scene::Reshaping& shape : view.shapes) requireBlock(shape.block, slides);
  const std::shared_ptr<const Slide> beside = slideBeside(deck, view);
  for (auto& [number, slide] : slides) {
    slide.beside = beside;
    slide.picture = view.picture.value_or(slide.picture);
    if (!view.blocks.empty()) slide.blocks = view.blocks;
    if (!view.shapes.empty()) slide.shapes = view.shapes;
    figures.emplace_back(number, Figure(std::move(slide), layout, measurer));
  }
  return figures;
}

std::optional<Picture> pictureNamed(std::string_view name) {
  constexpr std::array<Text, 3> kNames{"lanes", "map", "plot"};
  const auto* found = std::ranges::find(kNames, name);
  return found != kNames.end() ? std::optional(static_cast<Picture>(found - kNames.begin())) : std::nullopt;
}

}  // namespace memlane::figure
