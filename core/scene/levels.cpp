#include "core/scene/levels.h"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <cstring>

namespace memlane::scene {
namespace {

constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t kColourDepth = 4;
constexpr std::uint8_t kOpaque = 255;

template <class Value>
float load(const std::uint8_t* bytes) {
  Value value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<float>(value);
}

/// Reads the first scalar of an element.
auto loaderFor(const replay::History& history, const Form& form) -> float (*)(const std::uint8_t*) {
  const auto field = replay::fieldAt(history, form.element, 0);
  const trace::Type& type = history.type(field ? field->type : 0);
  const bool isSigned = type.kind == trace::TypeKind::Signed;
  const bool isReal = type.kind == trace::TypeKind::Float;
  switch (std::min(type.size, form.elementSize)) {
    case 2: return isSigned ? load<std::int16_t> : load<std::uint16_t>;
    case 4: return isReal ? load<float> : isSigned ? load<std::int32_t> : load<std::uint32_t>;
    case 8: return isReal ? load<double> : isSigned ? load<std::int64_t> : load<std::uint64_t>;
    default: return isSigned ? load<std::int8_t> : load<std::uint8_t>;
  }
}

bool isFilled(const replay::History& history, replay::When when, Range block) {
  const std::vector<replay::Write> writes = history.writesTo(block, when, 1);
  return !writes.empty() && history.step(writes.front().step).as<trace::Fill>() != nullptr &&
         writes.front().region.rowCount() == 1 && writes.front().region.span().contains(block);
}

replay::Contents contentsOf(const replay::History& history, replay::When when, Range block, const Form& form,
                            const Levels::Run& run) {
  return history.read({block.address + (run.first * form.elementSize), run.count * form.elementSize}, when);
}

bool isPadding(const Form& form, std::uint64_t element) {
  return form.padded() && element * form.elementSize % form.pitch >= form.width;
}

}  // namespace

std::optional<Channels> channelsOf(const replay::History& history, const Form& form) {
  if (form.elementSize != 3 && form.elementSize != 4) return std::nullopt;
  for (std::uint64_t offset = 0; offset < form.elementSize; ++offset) {
    const auto field = replay::fieldAt(history, form.element, offset);
    const trace::Type& type = history.type(field ? field->type : 0);
    if (type.size != 1 || type.kind != trace::TypeKind::Unsigned) return std::nullopt;
  }
  const std::vector<trace::Member>& members = history.type(form.element).members;
  const auto named = [&](char initial) {
    return std::ranges::find_if(members, [&](const trace::Member& member) {
      return !member.name.empty() && std::tolower(static_cast<unsigned char>(member.name.front())) == initial &&
             member.offset < form.elementSize;
    });
  };
  const std::array colours{named('r'), named('g'), named('b')};
  if (std::ranges::count(colours, members.end()) > 0) return Channels{0, 1, 2};
  return Channels{colours[0]->offset, colours[1]->offset, colours[2]->offset};
}

Levels::Levels(const replay::History& history, replay::When when, Range block, const Form& form,
               const std::optional<Channels>& channels)
    : uniform_(channels ? kColourDepth : 1, HeatMap::kNoLevel) {
  const std::uint64_t size = form.elementSize;
  const bool filled = isFilled(history, when, block);
  for (const Range part : filled ? std::vector{Range{block.address, size}} : history.recorded(block, when)) {
    const std::uint64_t first = (part.address - block.address + size - 1) / size;
    const std::uint64_t end = (part.end() - block.address) / size;
    if (first < end) runs_.push_back({first, end - first});
  }
  channels ? addColours(history, when, block, form, *channels) : addNumbers(history, when, block, form);
  if (filled && !runs_.empty()) uniform_ = runs_.front().levels;
}

/// A fourth channel is left out: programs often leave it zero, which would hide the picture.
void Levels::addColours(const replay::History& history, replay::When when, Range block, const Form& form,
                        const Channels& channels) {
  for (Run& run : runs_) {
    const replay::Contents contents = contentsOf(history, when, block, form, run);
    run.levels.assign(run.count * kColourDepth, HeatMap::kNoLevel);
    for (std::uint64_t i = 0; i < run.count; ++i) {
      const std::uint64_t pixel = i * form.elementSize;
      const auto known = [&](std::size_t at) { return contents.states[pixel + at] == replay::ByteState::Known; };
      if (isPadding(form, run.first + i) || !std::ranges::all_of(channels, known)) continue;
      *std::ranges::transform(channels, &run.levels[i * kColourDepth], [&](std::size_t at) {
         return contents.bytes[pixel + at];
       }).out = kOpaque;
    }
  }
}

void Levels::addNumbers(const replay::History& history, replay::When when, Range block, const Form& form) {
  const std::uint64_t size = form.elementSize;
  const auto loader = loaderFor(history, form);
  std::vector<std::vector<float>> values;
  float least = std::numeric_limits<float>::infinity();
  float greatest = -least;
  for (const Run& run : runs_) {
    const replay::Contents contents = contentsOf(history, when, block, form, run);
    std::vector<float>& numbers = values.emplace_back(run.count, kUnknown);
    for (std::uint64_t i = 0; i < numbers.size(); ++i) {
      if (isPadding(form, run.first + i) || contents.states[i * size] != replay::ByteState::Known) continue;
      numbers[i] = loader(&contents.bytes[i * size]);
      if (!std::isfinite(numbers[i])) continue;
      least = std::min(least, numbers[i]);
      greatest = std::max(greatest, numbers[i]);
    }
  }
  if (least == greatest) rangeText_ = fmt::format("all {:g}", least);
  if (least < greatest) rangeText_ = fmt::format("{:g} to {:g}", least, greatest);
  const double scale = greatest > least ? 254 / (static_cast<double>(greatest) - least) : 0;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    for (const double number : values[run]) {
      runs_[run].levels.push_back(std::isfinite(number) ? static_cast<std::uint8_t>(1 + ((number - least) * scale))
                                                        : HeatMap::kNoLevel);
    }
  }
}

}  // namespace memlane::scene
