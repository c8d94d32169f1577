// The bytes in memory at a step, and where they came from.
#include <cstring>

#include "core/replay/index.h"

namespace memlane::replay {
namespace {

/// Past this, the rows of a strided write are taken as one range. That can only make less known, never more.
constexpr std::uint64_t kMostRows = 1 << 16;
/// More than a run records of one block. A damaged trace can claim any amount, by naming one chunk again and again.
constexpr std::uint64_t kMostRecorded = 128 << 20;

/// The parts of `region`'s rows that lie in `range`.
std::vector<Range> rowsWithin(const Region& region, Range range) {
  const Range common = region.span().intersection(range);
  if (common.size == 0) return {};
  if (region.rowCount() == 1 || region.pitch < region.width) return {common};
  const auto rowOf = [&](Address byte) {
    const layout::Position at = region.positionOf(byte);
    return (at.slice * region.height) + std::min(at.row, region.height - 1);
  };
  const std::uint64_t first = rowOf(common.address);
  const std::uint64_t last = std::min(rowOf(common.end() - 1), region.rowCount() - 1);
  if (last < first || last - first > kMostRows) return {common};
  std::vector<Range> rows;
  for (std::uint64_t row = first; row <= last; ++row) {
    if (const Range part = region.row(row).intersection(range); part.size > 0) rows.push_back(part);
  }
  return rows;
}

/// Sorts the ranges and joins those that touch.
std::vector<Range> joined(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::address);
  std::vector<Range> result;
  for (const Range range : ranges) {
    if (!result.empty() && range.address <= result.back().end()) {
      result.back().size = std::max(result.back().end(), range.end()) - result.back().address;
    } else if (range.size > 0) {
      result.push_back(range);
    }
  }
  return result;
}

}  // namespace

bool Contents::known() const {
  return std::ranges::all_of(states, [](ByteState state) { return state == ByteState::Known; });
}

/// Paints what is known of one range, oldest knowledge first.
class History::Reading {
 public:
  Reading(const History& history, Range range, When when)
      : history_(history), index_(*history.index_), range_(range), when_(when) {
    contents_.bytes.resize(range.size);
    contents_.states.resize(range.size, ByteState::NotRecorded);
  }

  Contents finish() && {
    readHost();
    index_.allocationsByRange.visit(range_, when_, [&](Range, auto past) {
      const Allocation& block = index_.allocations[past.back().value];
      if (isDevice(block.kind) && block.liveAt(when_)) readDevice(block);
    });
    return std::move(contents_);
  }

 private:
  /// A snapshot if it has a chunk, and otherwise a write.
  struct Event {
    When when;
    trace::ChunkId chunk = 0;
    Write write;
  };

  void readHost() {
    const auto snapshots = index_.hostSnapshots.find(when_.step);
    if (snapshots == index_.hostSnapshots.end()) return;
    const auto paintPhase = [&](Phase phase) {
      for (const trace::Snapshot& snapshot : snapshots->second) {
        if (snapshot.phase == phase) paintChunk(snapshot.range, snapshot.chunk, range_);
      }
    };
    paintPhase(Phase::Before);
    if (when_.phase == Phase::Before) return;
    for (const Write& write : history_.writesOf(when_.step)) paintWrite(write, range_);
    if (history_.step(when_.step).as<trace::Order>() != nullptr) forgetAwaitedWrites();
    paintPhase(Phase::After);
  }

  /// Work that was queued since the last wait may land in pinned and managed memory during this one.
  void forgetAwaitedWrites() {
    constexpr StepIndex kFurthestBack = 64;
    for (StepIndex back = 1; back <= std::min(when_.step, kFurthestBack); ++back) {
      const Step& step = history_.step(when_.step - back);
      const auto* order = step.as<trace::Order>();
      if (order != nullptr && order->kind == trace::Order::Kind::WaitForDevice) break;
      const auto* copy = step.as<trace::Copy>();
      if (step.as<trace::Allocate>() != nullptr || (copy != nullptr && !copy->async)) continue;
      for (const Write& write : history_.writesOf(when_.step - back)) {
        const Allocation* block = history_.allocationAt(write.region.address, when_);
        if (block != nullptr && !isPageable(block->kind)) paintWrite({write.step, write.region, false}, range_);
      }
    }
  }

  void readDevice(const Allocation& block) {
    const Range part = block.range.intersection(range_);
    const StepIndex opaque = index_.lastOpaqueLaunch(when_);
    const bool mayHaveChanged = opaque != kNoStep && block.kind != MemoryKind::Constant;
    const When since = mayHaveChanged ? std::max(block.from, after(opaque)) : block.from;
    std::vector<Event> events;
    index_.deviceSnapshots.visit(part, when_, [&](Range range, auto past) {
      events.push_back({past.back().when, past.back().value, {.region = {range.address, range.size}}});
    });
    index_.writes.visit(
        part, when_, [&](Range, auto past) { events.push_back({past.back().when, 0, index_.writeAt(past.back())}); });
    std::ranges::sort(events, {}, [](const Event& event) { return std::pair(event.when, event.chunk); });
    for (const Event& event : events) {
      if (event.when < since) continue;
      if (event.chunk != 0) {
        paintChunk(event.write.region.span(), event.chunk, part);
      } else {
        paintWrite(event.write, part);
      }
    }
    for (const Range range : history_.neverWritten(part, when_)) paint(range, ByteState::NeverWritten, 0);
  }

  void paint(Range range, ByteState state, std::uint8_t value) {
    const auto offset = static_cast<std::ptrdiff_t>(range.address - range_.address);
    std::fill_n(contents_.bytes.begin() + offset, range.size, value);
    std::fill_n(contents_.states.begin() + offset, range.size, state);
  }

  void paintChunk(Range recorded, trace::ChunkId id, Range within) {
    const Range part = recorded.intersection(within);
    if (part.size == 0) return;
    const auto chunk = index_.chunk(id);
    if (chunk->size() != recorded.size) return;
    paint(part, ByteState::Known, 0);
    std::memcpy(&contents_.bytes[part.address - range_.address], &(*chunk)[part.address - recorded.address], part.size);
  }

  /// A memset's bytes are known without a snapshot, and so are those of an upload whose source was recorded.
  void paintWrite(const Write& write, Range within) {
    const Step& step = history_.step(write.step);
    const auto* fill = step.as<trace::Fill>();
    const auto* copy = step.as<trace::Copy>();
    for (const Range row : rowsWithin(write.region, within)) {
      paint(row, ByteState::NotRecorded, 0);
      if (!write.certain || row.size > write.region.width) continue;
      if (fill != nullptr) paint(row, ByteState::Known, static_cast<std::uint8_t>(fill->value));
      if (copy != nullptr && step.captured) paintUploaded(*copy, write.step, row);
    }
  }

  void paintUploaded(const trace::Copy& copy, StepIndex step, Range row) {
    const auto ordinal = copy.destination.ordinalOf(row.address);
    if (!ordinal) return;
    Reading source(history_, {copy.source.addressOfOrdinal(*ordinal), row.size}, before(step));
    source.readHost();
    const auto offset = static_cast<std::ptrdiff_t>(row.address - range_.address);
    std::ranges::copy(source.contents_.bytes, contents_.bytes.begin() + offset);
    std::ranges::copy(source.contents_.states, contents_.states.begin() + offset);
  }

  const History& history_;
  const Index& index_;
  Range range_;
  When when_;
  Contents contents_;
};

Contents History::read(Range range, When when) const { return Reading(*this, range, when).finish(); }

std::vector<Range> History::recorded(Range range, When when) const {
  std::vector<Range> parts;
  if (const auto host = index_->hostSnapshots.find(when.step); host != index_->hostSnapshots.end()) {
    for (const trace::Snapshot& snapshot : host->second) {
      if (snapshot.phase <= when.phase) parts.push_back(snapshot.range.intersection(range));
    }
  }
  index_->deviceSnapshots.visit(range, when, [&](Range part, auto) { parts.push_back(part.intersection(range)); });
  parts = joined(std::move(parts));
  std::uint64_t left = kMostRecorded;
  for (Range& part : parts) left -= (part.size = std::min(part.size, left));
  std::erase_if(parts, [](Range part) { return part.size == 0; });
  return parts;
}

std::optional<std::uint64_t> History::word(Address address, When when) const {
  const Contents contents = read({address, sizeof(std::uint64_t)}, when);
  if (!contents.known()) return std::nullopt;
  std::uint64_t value = 0;
  std::memcpy(&value, contents.bytes.data(), sizeof value);
  return value;
}

std::vector<Range> History::neverWritten(Range range, When when) const {
  const Allocation* block = allocationAt(range.address, when);
  if (block == nullptr || block->kind != MemoryKind::Device) return {};
  const StepIndex opaque = index_->lastOpaqueLaunch(when);
  if (opaque != kNoStep && after(opaque) > block->from) return {};

  range = range.intersection(block->range);
  std::vector<Range> written;
  index_->writes.visit(range, when, [&](Range span, auto past) {
    if (past.back().when < block->from) return;
    // Earlier writes over the same span may have had other rows.
    const Region region = index_->writeAt(past.back()).region;
    const bool sameRows = past.size() == 1 || index_->writeAt(past.front()).region == region;
    std::ranges::copy(sameRows ? rowsWithin(region, range) : std::vector{span}, std::back_inserter(written));
  });
  written = joined(std::move(written));
  written.push_back({range.end(), 0});
  std::vector<Range> gaps;
  Address next = range.address;
  for (const Range part : written) {
    if (part.address > next) gaps.push_back({next, part.address - next});
    next = std::max(next, part.end());
  }
  return gaps;
}

std::vector<Write> History::writesTo(Range range, When when, std::size_t limit) const {
  const Allocation* block = allocationAt(range.address, when);
  const When since = block != nullptr ? block->from : When();
  std::vector<Write> found;
  index_->writes.visit(range, when, [&](Range, auto past) {
    for (const auto& entry : past.last(std::min(limit, past.size()))) {
      const Write write = index_->writeAt(entry);
      if (entry.when >= since && !rowsWithin(write.region, range).empty()) found.push_back(write);
    }
  });
  std::ranges::stable_sort(found, std::greater(), &Write::step);
  if (found.size() > limit) found.resize(limit);
  return found;
}

}  // namespace memlane::replay
