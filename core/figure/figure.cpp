#include "core/figure/figure.h"

#include <fmt/format.h>

#include <cmath>

#include "core/figure/charts.h"
#include "core/figure/comparison.h"
#include "core/figure/finding_panel.h"
#include "core/figure/listing.h"
#include "core/scene/page.h"

namespace memlane::figure {
namespace {

using namespace scene;

constexpr double kRunWidth = 1200;
constexpr double kLessonWidth = 820;
constexpr double kPageMargin = 22;
constexpr double kSlideMargin = 8;
constexpr double kTallestLanes = 540;
constexpr double kChartHeight = 230;
constexpr double kTextInset = 6;
// Text should be a fortieth of a slide's height. The smallest font is so in the first, and the next one in the second.
constexpr double kSlideHeight = 440;
constexpr double kTallestLegibleSlide = 480;

/// Stacks parts from the top down.
struct Flow {
  Shapes& shapes;
  Point next;

  void add(const Scene& part, double gap) {
    if (part.size.height == 0) return;
    append(shapes, part.shapes, next);
    next.y += part.size.height + gap;
  }
};

void addParagraph(Scene& to, std::string_view text, Font font, Tone tone, const Measurer& measurer) {
  to.size.height +=
      measurer.paragraph(to.shapes, {kTextInset, to.size.height, to.size.width - kTextInset, 0}, text, font, tone);
}

Shapes badgeOf(std::size_t number, Point centre, const Measurer& measurer) {
  return {Panel{Rect{centre.x, centre.y, 0, 0}.grown(9), Tone::Text, Fill::Strong, Stroke::None, Pattern::None, 9},
          measurer.label(centre + Point{0.5, 0.5}, std::to_string(number), Font::SmallBold, Tone::Card, Align::Centre)};
}

Scene ruledLines(std::size_t count, double width) {
  constexpr double kSpacing = 32;
  Scene lines;
  for (std::size_t i = 0; i < count; ++i) {
    lines.size.height += kSpacing;
    lines.shapes.emplace_back(Line{{{0, lines.size.height}, {width, lines.size.height}}, Tone::Faint});
  }
  return lines;
}

std::size_t cellsIn(const Diagram& diagram) {
  std::size_t count = 0;
  for (const Box& box : diagram.arrangement().boxes) count += box.cells.size();
  return count;
}

}  // namespace

Figure::Figure(Slide slide, const Layout& layout, const Measurer& measurer)
    : slide_(std::move(slide)),
      measurer_(&measurer),
      own_(captionOf(Stage(*slide_.recording, slide_.step, true))),
      isSlide_(layout.aspect.has_value()) {
  if (slide_.beside) {
    layOutSides(layout);
    return;
  }
  if (slide_.deviceAlone) only_ = fewDeviceBlocksOf(slide_);
  for (const std::string& name : slide_.blocks)
    only_.push_back(bytesNamed(*slide_.recording, slide_.step, name).address);
  for (const std::string& name : layout.selection)
    selection_.push_back(bytesNamed(*slide_.recording, slide_.step, name));
  isSlide_ ? layOutSlide(layout) : layOutPage(layout);
  pinCallouts(layout);
  std::vector<std::string> words{layout.title, slide_.question, slide_.caption};
  if (!slide_.asks) words.push_back(diagram_ ? descriptionOf(*diagram_) : own_.title);
  for (const Callout& callout : layout.callouts) words.push_back(callout.block + ": " + callout.text);
  std::erase(words, "");
  frame_.description = fmt::format("{}", fmt::join(words, " "));
}

void Figure::layOutSides(const Layout& layout) {
  const double margin = layout.cropped || layout.aspect ? kSlideMargin : kPageMargin;
  const double top = layout.title.empty() ? 0 : margin + lineHeight(Font::Title);
  std::vector<std::string> words{layout.title};
  for (const std::shared_ptr<const Figure>& side :
       sidesOf(slide_, layout, layout.width.value_or(kRunWidth), *measurer_)) {
    sides_.emplace_back(Point{frame_.size.width, top}, side);
    frame_.size = {frame_.size.width + side->size().width, std::max(frame_.size.height, top + side->size().height)};
    words.push_back(side->frame_.description);
  }
  if (!layout.title.empty()) {
    const std::string title = measurer_->elide(layout.title, Font::Title, frame_.size.width - (2 * margin));
    frame_.shapes.emplace_back(
        measurer_->label({margin + kTextInset, (margin + top) / 2}, title, Font::Title, Tone::Text));
  }
  std::erase(words, "");
  frame_.description = fmt::format("{}", fmt::join(words, " "));
}

Size Figure::layOutPicture(Size room, bool fillsRoom) {
  if (slide_.picture != Picture::Lanes) {
    room.height = fillsRoom ? std::max(room.height, kChartHeight) : kChartHeight;
    chart_ = (slide_.picture == Picture::Map ? deviceMapOf : memoryPlotOf)(slide_, room, *measurer_);
    return room;
  }
  const View view{.room = room,
                  .fillsRoom = fillsRoom,
                  .stableAddresses = true,
                  .only = only_,
                  .hidesOutcome = slide_.asks,
                  .shapes = slide_.shapes,
                  .mostItems = mostItems_,
                  .mayShrink = !isSlide_};
  diagram_ = std::make_shared<Diagram>(slide_.recording, slide_.step, view, *measurer_);
  return diagram_->size();
}

Size Figure::cropPicture(Size room) {
  constexpr double kCloseEnough = 16;
  if (const Size size = layOutPicture(room, false); !diagram_) return size;
  std::shared_ptr<const Diagram> best = diagram_;
  for (double tooNarrow = 200, enough = room.width; enough - tooNarrow > kCloseEnough;) {
    const double width = std::floor((tooNarrow + enough) / 2);
    const bool fits = layOutPicture({width, room.height}, false).width <= width && cellsIn(*diagram_) >= cellsIn(*best);
    (fits ? enough : tooNarrow) = width;
    if (fits) best = diagram_;
  }
  diagram_ = best;
  return diagram_->size();
}

Scene Figure::heading(const Layout& layout, double width) const {
  Scene part{{width, 0}};
  const auto add = [&](std::string_view text, Font font, Tone tone) {
    addParagraph(part, text, font, tone, *measurer_);
  };
  const rules::Finding* mistake = layout.showsFinding ? slide_.mistake() : nullptr;
  if (layout.cropped) {
    add(layout.title, Font::Heading, Tone::Text);
  } else if (!slide_.caption.empty()) {
    if (!layout.aspect || !layout.title.empty())
      add(layout.title.empty() ? slide_.topic : layout.title, Font::Title, Tone::Text);
    if (!layout.aspect) add(slide_.question, Font::Heading, Tone::Host);
    add(slide_.caption, Font::Heading, slide_.asks ? Tone::Host : Tone::Text);
  } else if (layout.aspect) {
    add(layout.title.empty() ? own_.title : layout.title, Font::Heading, Tone::Text);
    add(mistake != nullptr ? mistake->message : own_.subtitle, Font::Body,
        mistake != nullptr ? Tone::Wrong : Tone::Muted);
  } else {
    part.shapes = headingOf({layout.title.empty() ? own_.title : layout.title, own_.subtitle}, width, *measurer_);
    part.size.height = kHeadingHeight - 8;
  }
  return part;
}

Scene Figure::callouts(const Layout& layout, double width) const {
  constexpr double kIndent = 32;
  Scene part{{width, 0}};
  for (std::size_t i = 0; i < layout.callouts.size(); ++i) {
    append(part.shapes, badgeOf(i + 1, {kTextInset + 9, part.size.height + 9}, *measurer_));
    part.size.height += 4 + measurer_->paragraph(part.shapes, {kIndent, part.size.height, width - kIndent, 0},
                                                 layout.callouts[i].text, Font::Body, Tone::Text);
  }
  return part;
}

void Figure::pinCallouts(const Layout& layout) {
  for (std::size_t i = 0; i < layout.callouts.size(); ++i) {
    const Address byte = bytesNamed(*slide_.recording, slide_.step, layout.callouts[i].block).address;
    const Box* box = diagram_ ? boxAt(diagram_->arrangement(), byte) : nullptr;
    if (box == nullptr)
      throw std::invalid_argument(layout.callouts[i].block + " has a callout, but is not in the picture");
    append(frame_.shapes, badgeOf(i + 1, corner_ + Point{box->grid.x - 12, box->bounds.y + 8}, *measurer_));
  }
}

std::string Figure::footer(bool isBrief) const {
  const Recording& recording = *slide_.recording;
  const std::string position = fmt::format("step {} of {}", slide_.step + 1, recording.history.stepCount());
  std::vector<std::string> parts{recording.deviceName(), recording.history.ending() ? "" : "trace cut short"};
  if (isBrief) {
    parts.push_back(slide_.topic.empty() ? position : slide_.topic);
    if (const std::size_t count = recording.diagnosis.unchecked.size(); count > 0)
      parts.push_back(rules::counted(count, "rule") + " not checked");
  } else {
    parts.insert(parts.end(),
                 {position, recording.placeOf(recording.history.location(slide_.step)), recording.uncheckedText()});
  }
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " · "));
}

void Figure::layOutPage(const Layout& layout) {
  const double margin = layout.cropped ? kSlideMargin : kPageMargin;
  const Size room{layout.width.value_or(slide_.topic.empty() ? kRunWidth : kLessonWidth) - (2 * margin), kTallestLanes};
  const Size size = layout.cropped ? cropPicture(room) : layOutPicture(room, false);
  const std::size_t lines = layout.sourceLines.value_or(slide_.caption.empty() || layout.cropped ? 0 : 6);
  Flow flow{frame_.shapes, {margin, margin}};
  flow.add(heading(layout, size.width), 8);
  corner_ = flow.next;
  flow.add({size}, layout.cropped ? 6 : 0);
  if (diagram_ && !layout.cropped)
    flow.add({{size.width, kLegendHeight}, legendOf(keysOf(picture(1)), size.width, *measurer_)}, 6);
  if (!diagram_) flow.next.y += 10;
  flow.add(callouts(layout, size.width), 6);
  flow.add(listingOf(slide_, lines, size.width, *measurer_).scene, 10);
  const rules::Finding* finding = slide_.recording->findingAt(slide_.step);
  if (finding != nullptr && layout.showsFinding && slide_.caption.empty() && !layout.cropped)
    flow.add(findingPanelOf(*slide_.recording, *finding, size.width, *measurer_), 10);
  flow.add(ruledLines(layout.answerLines, size.width), 14);
  Scene last{{size.width, 0}};
  addParagraph(last, layout.cropped ? slide_.recording->deviceName() : footer(false), Font::Small, Tone::Muted,
               *measurer_);
  flow.add(last, 0);
  frame_.size = {std::ceil(size.width + (2 * margin)), std::ceil(flow.next.y + (margin / 2))};
}

/// Leaves out what matters least: the lightest kinds all at once, and then an item at a time. False if all that is left
/// is needed.
bool Figure::leaveSomeOut() {
  if (!diagram_) return false;
  std::vector<Weight> weights;
  for (const Box& box : diagram_->arrangement().boxes) weights.push_back(box.item->weight);
  // One side of a comparison still has to show its layout: a table, and two of its rows.
  if (weights.size() <= (slide_.deviceAlone ? 3 : 1)) return false;
  const auto [lightest, heaviest] = std::ranges::minmax(weights);
  if (lightest >= Weight::Vital && heaviest != Weight::Gauge) return false;
  const std::size_t going = lightest <= Weight::Scalar ? std::ranges::count(weights, lightest) : 1;
  mostItems_ = std::max<std::size_t>(weights.size() - going, 1);
  return true;
}

/// Returns the height that the picture has to spare, or nothing if the slide came out larger than `size`.
std::optional<double> Figure::trySlide(const Layout& layout, Size size, std::size_t sourceLines, bool fills) {
  constexpr double kGap = 5;
  constexpr double kLeastRoom = 120;
  const double width = size.width - (2 * kSlideMargin);
  Scene below{{width, 0}};
  Flow under{below.shapes, {}};
  under.add(callouts(layout, width), 0);
  under.add(listingOf(slide_, sourceLines, width, *measurer_).scene, 2);
  below.size.height = under.next.y;
  addParagraph(below, measurer_->elide(footer(true), Font::Small, width - kTextInset), Font::Small, Tone::Muted,
               *measurer_);

  frame_.shapes.clear();
  Flow flow{frame_.shapes, {kSlideMargin, kGap}};
  Scene words = heading(layout, width);
  words.size.height = std::max(words.size.height, 2 * lineHeight(Font::Heading));  // so that the picture keeps still
  flow.add(words, kGap);
  corner_ = flow.next;
  const Size room{width, std::max(size.height - corner_.y - kGap - below.size.height - 2, kLeastRoom)};
  const Size taken = layOutPicture(room, fills);
  flow.add({taken}, kGap);
  flow.add(below, 2);
  frame_.size = {taken.width + (2 * kSlideMargin), flow.next.y};
  return taken.width <= width && flow.next.y <= size.height ? std::optional(room.height - taken.height) : std::nullopt;
}

void Figure::layOutSlide(const Layout& layout) {
  constexpr int kMostTries = 30;
  constexpr double kGrowth = 20;
  constexpr std::size_t kFewestLines = 3;
  constexpr std::size_t kMostLines = 7;
  const auto sizeAt = [&](double height) { return Size{std::floor(height * *layout.aspect), height}; };
  std::size_t lines = layout.sourceLines.value_or(kFewestLines);
  double height = std::max(kSlideHeight, layout.leastHeight);
  std::optional<double> spare = trySlide(layout, sizeAt(height), lines, false);
  for (int tries = 0; !spare && tries < kMostTries; ++tries) {
    const bool mayChoose = slide_.blocks.empty() && layout.callouts.empty();
    if (height < kTallestLegibleSlide) {
      height = std::min(height + kGrowth, kTallestLegibleSlide);
    } else if (!mayChoose || !leaveSomeOut()) {
      height += std::max(kGrowth, std::floor((frame_.size.height - height) / 3));
    }
    spare = trySlide(layout, sizeAt(height), lines, false);
  }
  if (spare && !layout.sourceLines)
    lines = std::min(kMostLines, lines + static_cast<std::size_t>(std::max(*spare - 16, 0.0) / kListingLineHeight));
  trySlide(layout, sizeAt(height), lines, true);
  enlargesSmallText_ = height > kSlideHeight && height <= kTallestLegibleSlide;
}

Shapes Figure::picture(double time, const Glide& glide) const {
  Shapes shapes = diagram_ ? diagram_->draw(slide_.asks ? 0 : time, selection_, glide) : chart_;
  // A block that has yet to appear must not be in a question's SVG, even unseen.
  std::erase_if(shapes, [](const Shape& shape) {
    const auto* label = std::get_if<Label>(&shape);
    return label != nullptr && label->opacity == 0;
  });
  for (Shape& shape : shapes) {
    auto* label = enlargesSmallText_ ? std::get_if<Label>(&shape) : nullptr;
    if (label == nullptr || label->font != Font::SmallCode) continue;
    const double opacity = label->opacity;
    *label = measurer_->label(label->rect.centre(), label->text, Font::Code, label->tone, Align::Centre);
    label->opacity = opacity;
  }
  return shapes;
}

Scene Figure::at(double time) const { return draw(time, {}); }

Scene Figure::following(const Figure& earlier, double time) const {
  const bool glides = earlier.diagram_ && earlier.slide_.recording == slide_.recording && time < 1;
  return draw(time, glides ? Glide(earlier.diagram_->arrangement(), time * seconds()) : Glide());
}

Scene Figure::draw(double time, const Glide& glide) const {
  Scene scene{frame_.size, {}, frame_.description};
  for (const auto& [corner, side] : sides_) append(scene.shapes, side->at(time).shapes, corner);
  append(scene.shapes, picture(time, glide), corner_);
  append(scene.shapes, frame_.shapes);
  return scene;
}

Scene Figure::pictureAlone() const {
  if (!sides_.empty()) return at();
  const Size inner = diagram_ ? diagram_->size() : Size{size().width - (2 * corner_.x), kChartHeight};
  return {{inner.width + 2, inner.height + 2}, picture(1), frame_.description};
}

double Figure::seconds() const {
  if (!sides_.empty()) return std::max(sides_.front().second->seconds(), sides_.back().second->seconds());
  return slide_.asks || !diagram_ ? 0 : Motion::seconds(slide_.recording->history.step(slide_.step));
}

double Figure::readingSeconds() const {
  constexpr double kLettersASecond = 22;
  const rules::Finding* mistake = slide_.caption.empty() ? slide_.mistake() : nullptr;
  const std::size_t letters = (mistake != nullptr ? mistake->message : slide_.caption).size();
  return (slide_.asks ? 2.5 : 1) + (static_cast<double>(letters) / kLettersASecond);
}

std::vector<Rect> Figure::blocks() const {
  std::vector<Rect> rects;
  for (const auto& [corner, side] : sides_) {
    for (const Rect& rect : side->blocks()) rects.push_back(rect.moved(corner));
  }
  if (!diagram_) return rects;
  std::vector<const Box*> boxes;
  for (const Box& box : diagram_->arrangement().boxes) boxes.push_back(&box);
  std::ranges::stable_sort(boxes, std::greater{},
                           [](const Box* box) { return std::pair(box->item->rank, box->cells.size()); });
  rects.reserve(boxes.size());
  for (const Box* box : boxes) rects.push_back(box->bounds.moved(corner_));
  return rects;
}

}  // namespace memlane::figure
