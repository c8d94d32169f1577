#include "core/lessons/numbers.h"

#include <fmt/format.h>

#include "core/figure/plain_text.h"
#include "core/replay/moment.h"
#include "core/scene/wording.h"

namespace memlane::lessons {
namespace {

using Value = std::optional<std::string>;

Value bytesOf(const replay::Step& step) {
  if (const auto* copy = step.as<trace::Copy>()) return scene::bytesText(copy->source.byteCount());
  if (const auto* fill = step.as<trace::Fill>()) return scene::bytesText(fill->destination.byteCount());
  if (const auto* allocate = step.as<trace::Allocate>())
    return scene::bytesText(layout::Region{0, allocate->width, allocate->height, allocate->depth}.byteCount());
  if (!step.effects || !step.effects->exact) return std::nullopt;
  std::uint64_t read = 0;
  for (const layout::Range range : step.effects->read) read += range.size;
  return scene::bytesText(read);
}

/// A GPU fetches global memory in aligned sectors of 32 bytes.
Value sectorsOf(const replay::Step& step) {
  constexpr std::uint64_t kSector = 32;
  if (!step.effects || !step.effects->exact) return std::nullopt;
  std::uint64_t count = 0;
  std::uint64_t next = 0;
  for (const layout::Range range : step.effects->read) {
    const std::uint64_t first = std::max(range.address / kSector, next);
    next = (range.end() + kSector - 1) / kSector;
    count += next - first;
  }
  return rules::counted(count, "sector");
}

/// As in C, "*name" is what a pointer leads to; here that is the whole block.
Value sizeOf(std::string_view name, const replay::Moment& moment) {
  const bool isPointedTo = name.starts_with('*');
  for (const replay::Block& block : moment.blocks()) {
    if (block.name == name.substr(isPointedTo ? 1 : 0) && (block.variable == nullptr) == isPointedTo)
      return scene::bytesText(block.range.size);
  }
  return std::nullopt;
}

Value valueOf(std::string_view path, const replay::Moment& moment) {
  constexpr std::uint64_t kFarthest = 1U << 16U;
  const replay::History& history = moment.history();
  for (const replay::Block& block : moment.blocks()) {
    if (block.name.empty() || !path.starts_with(block.name)) continue;
    for (Address byte = block.range.address; byte < block.range.address + std::min(block.range.size, kFarthest);
         ++byte) {
      const std::optional<replay::Field> field = moment.fieldAt(byte);
      if (!field || field->path != path) continue;
      const replay::Contents contents = history.read({byte, history.type(field->type).size}, moment.when());
      return contents.known() ? Value(scene::cellText(history, field->type, contents.bytes)) : std::nullopt;
    }
  }
  return std::nullopt;
}

Value evaluate(std::string_view name, const replay::Moment& moment) {
  constexpr std::string_view kSizeof = "sizeof ";
  const replay::History& history = moment.history();
  if (name == "bytes") return bytesOf(history.step(moment.when().step));
  if (name == "sectors") return sectorsOf(history.step(moment.when().step));
  if (name == "memory") return scene::bytesText(history.device().capacity);
  if (name == "output") return history.output().empty() ? std::nullopt : Value(figure::trimmed(history.output()));
  return name.starts_with(kSizeof) ? sizeOf(name.substr(kSizeof.size()), moment) : valueOf(name, moment);
}

}  // namespace

std::string withNumbers(const Caption& caption, const replay::History& history) {
  const replay::Moment moment(history, caption.asks ? replay::before(caption.step) : replay::after(caption.step));
  std::string text = caption.text;
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open)) {
    const std::size_t close = text.find('}', open);
    if (close == std::string::npos) break;
    const std::string name = text.substr(open + 1, close - open - 1);
    const Value value = evaluate(name, moment);
    if (!value) {
      throw std::invalid_argument(
          fmt::format("{{{}}} has no value at step {}, {}", name, caption.step + 1, history.label(caption.step)));
    }
    text.replace(open, close + 1 - open, *value);
    open += value->size();
  }
  return text;
}

}  // namespace memlane::lessons
