#include "core/scene/inspection.h"

#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "core/scene/cast.h"

namespace memlane::scene {
namespace {

constexpr std::size_t kMostBytes = 16;
constexpr std::size_t kMostWrites = 6;
constexpr std::uint64_t kLargestInFull = std::uint64_t{32} << 20U;

template <class Value>
Value readAs(const trace::Bytes& bytes) {
  Value value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

std::string expressionAt(const Stage& stage, replay::When when, Address address) {
  const auto field = stage.momentAt(when).fieldAt(address);
  if (field) return field->path;
  const replay::Block* block = stage.momentAt(when).blockAt(address);
  if (block == nullptr) return "outside any block";
  return fmt::format("{} + {}", block->name.empty() ? "block" : block->name, address - block->range.address);
}

void addAddress(Inspection& inspection, const Stage& stage, const replay::Block* block, Range range) {
  inspection.entries.push_back({"Address", fmt::format("0x{:x}", range.address)});
  if (block == nullptr) return;
  const std::uint64_t offset = range.address - block->range.address;
  const Form form = formOf(stage, *block, true);
  std::string sum = fmt::format("{}", offset);
  if (form.hasRows()) {
    const std::uint64_t column = offset % form.pitch;
    sum = column < form.width && column % form.elementSize == 0
              ? fmt::format("{} × {} + {} × {} = {}", offset / form.pitch, form.pitch, column / form.elementSize,
                            form.elementSize, offset)
              : fmt::format("{} × {} + {} = {}", offset / form.pitch, form.pitch, column, offset);
    if (column >= form.width) inspection.name = fmt::format("padding of {}", block->name);
  } else if (offset > 0 && offset % form.elementSize == 0) {
    sum = fmt::format("{} × {} = {}", offset / form.elementSize, form.elementSize, offset);
  }
  inspection.entries.push_back({"Offset", sum});
}

void addReadings(Inspection& inspection, const Stage& stage, const trace::Bytes& bytes) {
  const auto add = [&](const char* label, const auto& value) {
    inspection.entries.push_back({label, fmt::format("{}", value)});
  };
  if (bytes.size() == sizeof(Address)) {
    const auto value = readAs<Address>(bytes);
    const bool leads = stage.stateOf(value, Phase::After) != replay::PointerState::Elsewhere;
    add("As a pointer", fmt::format("0x{:x}, {}", value, leads ? stage.nameOf(value) : "in no block"));
    add("As a double", readAs<double>(bytes));
    add("As a long", readAs<std::int64_t>(bytes));
  } else if (bytes.size() == sizeof(float)) {
    add("As a float", readAs<float>(bytes));
    add("As an int", readAs<std::int32_t>(bytes));
  } else if (bytes.size() == sizeof(short)) {
    add("As a short", readAs<std::int16_t>(bytes));
  } else if (bytes.size() == 1) {
    add("As a number", bytes.front());
  }
}

void addHistory(Inspection& inspection, const Stage& stage, Range range, bool onHost) {
  const replay::History& history = stage.history();
  const std::vector<replay::Write> writes = history.writesTo(range, replay::after(stage.index()), kMostWrites);
  const char* label = onHost ? "Last copied" : "Came from";
  for (const replay::Write& write : writes) {
    std::string origin = history.label(write.step);
    Inspection::Jump jump{write.step, range};
    const auto* copy = history.step(write.step).as<trace::Copy>();
    if (const auto ordinal = copy != nullptr ? copy->destination.ordinalOf(range.address) : std::nullopt) {
      jump.bytes.address = copy->source.addressOfOrdinal(*ordinal);
      origin = expressionAt(stage, replay::before(write.step), jump.bytes.address);
    }
    inspection.entries.push_back({label,
                                  fmt::format("{}{}, by {}", write.certain ? "" : "perhaps ", origin,
                                              stage.lineText(history.location(write.step))),
                                  jump});
    if (const std::string users = usersText(history.step(write.step), range); users.starts_with("written")) {
      inspection.entries.push_back({"", users});
    }
    label = "Before that";
  }
  if (writes.empty()) inspection.entries.push_back({"Came from", onHost ? "the host's own code" : "no recorded step"});
}

}  // namespace

Inspection inspect(const Recording& recording, StepIndex step, Range range) {
  const Stage stage(recording, step);
  const replay::Block* block = stage.blockAt(range.address);
  Inspection inspection{.name = expressionAt(stage, replay::after(step), range.address),
                        .description = bytesText(range.size)};
  if (const auto field = stage.moment(Phase::After).fieldAt(range.address)) {
    inspection.description.insert(0, recording.history.type(field->type).name + ", ");
  }
  inspection.tone = block != nullptr ? toneOf(block->kind) : Tone::Muted;
  if (block != nullptr) inspection.description += fmt::format(", {}", memoryText(block->kind));
  for (const Mark& mark : stage.marks()) {
    if (mark.kind == Mark::Kind::Wrong && touches(mark.region, range)) inspection.tone = Tone::Wrong;
  }

  const replay::Contents contents =
      recording.history.read({range.address, std::min(range.size, kMostBytes)}, replay::after(step));
  for (std::size_t i = 0; i < contents.bytes.size(); ++i) {
    using enum replay::ByteState;
    const char* const unknown = contents.states[i] == NeverWritten ? "··" : "??";
    inspection.bytes.push_back(contents.states[i] == Known ? fmt::format("{:02x}", contents.bytes[i]) : unknown);
  }
  addAddress(inspection, stage, block, range);
  if (contents.known()) {
    addReadings(inspection, stage, contents.bytes);
  } else {
    const bool unwritten = std::ranges::find(contents.states, replay::ByteState::NeverWritten) != contents.states.end();
    inspection.entries.push_back({"Value", unwritten ? "never written" : "not recorded at this step"});
    const bool sampled = !unwritten && block != nullptr && block->allocation != nullptr && stage.step().captured;
    if (sampled && block->range.size <= kLargestInFull) inspection.sampledBlockSize = block->range.size;
  }
  addHistory(inspection, stage, range, block == nullptr || !trace::isDevice(block->kind));
  return inspection;
}

std::optional<Range> lookUp(const Recording& recording, StepIndex step, std::string_view query) {
  const replay::Moment moment(recording.history, replay::after(step));
  const auto valueAt = [&](Address address) {
    const auto field = moment.fieldAt(address);
    return Range{address, field ? std::max<std::uint64_t>(recording.history.type(field->type).size, 1) : 1};
  };
  if (Address address = 0; query.starts_with("0x")) {
    const auto [end, error] = std::from_chars(query.data() + 2, query.data() + query.size(), address, 16);
    const bool found = error == std::errc{} && end == query.data() + query.size() && moment.blockAt(address) != nullptr;
    return found ? std::optional(valueAt(address)) : std::nullopt;
  }
  if (query.starts_with('*')) query.remove_prefix(1);
  std::optional<Range> found;
  for (const replay::Block& block : moment.blocks()) {
    // Where a pointer and its block share a name, the block is what people look for.
    if (block.name == query && (!found || block.allocation != nullptr)) found = valueAt(block.range.address);
  }
  for (const replay::Pointer& pointer : moment.pointers()) {
    if (!found && pointer.name == query) found = valueAt(pointer.location);
  }
  return found;
}

}  // namespace memlane::scene
