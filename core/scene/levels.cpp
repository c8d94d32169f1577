#include "core/scene/levels.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace memlane::scene {
namespace {

constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();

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

}  // namespace

Levels::Levels(const replay::History& history, replay::When when, Range block, const Form& form) {
  const std::uint64_t size = form.elementSize;
  const auto loader = loaderFor(history, form);
  const bool filled = isFilled(history, when, block);
  std::vector<std::vector<float>> values;
  float least = std::numeric_limits<float>::infinity();
  float greatest = -least;
  for (const Range part : filled ? std::vector{Range{block.address, size}} : history.recorded(block, when)) {
    const std::uint64_t first = (part.address - block.address + size - 1) / size;
    const std::uint64_t end = (part.end() - block.address) / size;
    if (end <= first) continue;
    const replay::Contents contents = history.read({block.address + (first * size), (end - first) * size}, when);
    runs_.push_back({first});
    std::vector<float>& numbers = values.emplace_back(end - first, kUnknown);
    for (std::uint64_t i = 0; i < numbers.size(); ++i) {
      const bool isPadding = form.padded() && (first + i) * size % form.pitch >= form.width;
      if (isPadding || contents.states[i * size] != replay::ByteState::Known) continue;
      numbers[i] = loader(&contents.bytes[i * size]);
      if (!std::isfinite(numbers[i])) continue;
      least = std::min(least, numbers[i]);
      greatest = std::max(greatest, numbers[i]);
    }
  }
  if (least > greatest) return;
  rangeText_ = least == greatest ? fmt::format("all {:g}", least) : fmt::format("{:g} to {:g}", least, greatest);
  const double scale = greatest > least ? 254 / (static_cast<double>(greatest) - least) : 0;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    for (const double number : values[run]) {
      runs_[run].levels.push_back(std::isfinite(number) ? static_cast<std::uint8_t>(1 + ((number - least) * scale))
                                                        : HeatMap::kNoLevel);
    }
  }
  if (filled) uniform_ = 1;
}

}  // namespace memlane::scene
