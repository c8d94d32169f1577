// Each of the recorder's data structures against a plain model, on seeded random input.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "core/record/arena.h"
#include "core/record/heap_table.h"
#include "core/record/ordering.h"
#include "core/record/range_set.h"
#include "core/record/ring.h"
#include "core/record/sampling.h"
#include "core/record/shadow.h"
#include "core/trace/codec.h"

namespace memlane::record {
namespace {

using trace::Bytes;

class Parts : public testing::Test {
 protected:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

 private:
  std::mt19937_64 random_{1};
};

struct alignas(64) SmallRing {
  std::array<std::uint8_t, kHeaderSize + 100> memory{};
};

TEST_F(Parts, RingCarriesMessagesOfAnyLengthInOrder) {
  SmallRing ring;
  std::vector<Bytes> sent;
  std::vector<Bytes> received;
  RingReader reader(ring.memory);
  const auto drain = [&] {
    return reader.drain([&](auto message) { received.emplace_back(message.begin(), message.end()); });
  };
  RingWriter writer(ring.memory, drain);
  for (int i = 0; i < 2000; ++i) {
    Bytes& message = sent.emplace_back(below(i % 10 == 0 ? 500 : 40));
    std::ranges::generate(message, [&] { return below(256); });
    ASSERT_TRUE(writer.write(message));
    if (below(4) == 0) drain();
  }
  drain();
  EXPECT_EQ(received, sent);
}

TEST_F(Parts, RingReaderStaysWithinAnyGarbage) {
  for (int i = 0; i < 2000; ++i) {
    SmallRing ring;
    std::generate(ring.memory.begin() + kHeaderSize, ring.memory.end(), [&] { return below(4) == 0 ? below(40) : 0; });
    const std::uint64_t written = reinterpret_cast<RingHeader*>(ring.memory.data())->written = below(150);
    std::size_t total = 0;
    try {
      RingReader(ring.memory).drain([&](auto message) { total += message.size(); });
      EXPECT_LE(written, 100);
    } catch (const trace::FormatError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("damaged"));
    }
    EXPECT_LE(total, written);
  }
}

TEST_F(Parts, ArenaBlocksAreAlignedAndKeepTheirBytes) {
  static Arena arena;
  std::array<std::span<std::uint8_t>, 64> blocks;
  const auto holds = [](auto block, std::size_t value) {
    return block.empty() ||
           (block.front() == value && std::memcmp(block.data(), block.data() + 1, block.size() - 1) == 0);
  };
  for (int i = 0; i < 5000; ++i) {
    const std::size_t index = below(blocks.size());
    auto& block = blocks[index];
    ASSERT_TRUE(holds(block, index));
    const std::size_t size = below(std::uint64_t{1} << below(23));
    const std::size_t alignment = std::size_t{1} << below(13);
    void* fresh = nullptr;
    if (block.data() != nullptr && i % 3 == 0) {
      fresh = arena.resize(block.data(), size);
      ASSERT_TRUE(holds(std::span(static_cast<std::uint8_t*>(fresh), std::min(size, block.size())), index));
    } else {
      if (block.data() != nullptr) arena.release(block.data());
      fresh = i % 2 == 0 ? arena.allocateZeroed(size) : arena.allocate(size, alignment);
      ASSERT_TRUE(i % 2 == 0 ? holds(std::span(static_cast<std::uint8_t*>(fresh), size), 0)
                             : addressOf(fresh) % alignment == 0);
    }
    ASSERT_TRUE(arena.owns(fresh) && Arena::usableSize(fresh) >= size);
    block = {static_cast<std::uint8_t*>(fresh), size};
    std::memset(fresh, static_cast<int>(index), size);
  }
  EXPECT_FALSE(arena.owns(&blocks));
  EXPECT_EQ(arena.allocate(~std::size_t{0}), nullptr);
}

TEST_F(Parts, HeapTableKnowsTheLatestBlockAtEachAddress) {
  HeapTable table;
  std::vector<Range> model;
  for (int i = 0; i < 3000; ++i) {
    const Range range{16 * (1 + below(2000)), 1 + below(i % 50 == 0 ? 9000 : 100)};
    table.add(range);
    std::erase_if(model, [&](Range old) { return old.overlaps(range); });
    model.push_back(range);
    const Address address = below(40000);
    const auto expected = std::ranges::find_if(model, [&](Range each) { return each.contains(address); });
    const HeapBlock* found = table.find(address);
    ASSERT_EQ(found != nullptr ? found->range() : Range{}, expected != model.end() ? *expected : Range{});
  }
}

TEST_F(Parts, ShadowKeepsABitForEachByteAcrossItsLeaves) {
  static Shadow shadow;
  constexpr Address kFirst = (256 * kMiB) - 100;
  std::array<bool, 300> model{};
  for (int i = 0; i < 3000; ++i) {
    const Range range{below(200), below(50)};
    i % 4 == 0 ? shadow.set({kFirst + range.address, range.size}) : shadow.clear({kFirst + range.address, range.size});
    std::fill_n(&model[range.address], range.size, i % 4 == 0);
    const Range probe{below(200), below(50)};
    const auto expected =
        static_cast<Address>(std::find(&model[probe.address], &model[probe.end()], true) - model.data());
    ASSERT_EQ(shadow.firstSet({kFirst + probe.address, probe.size}).value_or(kFirst + probe.end()), kFirst + expected);
  }
}

TEST_F(Parts, RangeSetSaysWhatEachChangeChanged) {
  RangeSet set;
  std::array<bool, 150> model{};
  for (int i = 0; i < 3000; ++i) {
    const Range range{below(100), below(50)};
    const bool adds = i % 2 == 0;
    auto reported = model;
    for (const Range& part : adds ? set.add(range) : set.remove(range)) {
      for (Address byte = part.address; byte < part.end(); ++byte) reported[byte] = !reported[byte];
    }
    std::fill_n(&model[range.address], range.size, adds);
    ASSERT_EQ(reported, model);
  }
}

TEST_F(Parts, SamplesAreBoundedAndHoldBothEnds) {
  for (int i = 0; i < 2000; ++i) {
    Region region{4096, 1 + below(std::uint64_t{1} << below(30)), 1 + below(std::uint64_t{1} << below(20))};
    region.pitch = region.width + below(512);
    const auto pieces = sampleOf(region, 64 * kKiB);
    std::uint64_t total = 0;
    for (const Range& piece : pieces) {
      ASSERT_TRUE(region.span().contains(piece));
      total += piece.size;
    }
    ASSERT_LE(total, 64 * kKiB);
    ASSERT_EQ(between(pieces.front().address, pieces.back().end()), region.span());
  }
}

/// For each stream and event, the very set of calls that come before it.
struct OrderModel {
  using Calls = std::set<trace::CallId>;

  Calls& tail(trace::StreamId stream) {
    for (trace::StreamId other = 0; other < streams.size(); ++other) {
      if (other != stream && (stream == 0 || other == 0)) streams[stream].merge(Calls(streams[other]));
    }
    return streams[stream];
  }
  void apply(trace::StreamId stream, trace::Order order) {
    using Kind = trace::Order::Kind;
    Calls& before = tail(stream);
    if (order.kind == Kind::RecordEvent) events[order.event] = before;
    if (order.kind == Kind::StreamWaitsForEvent) before.merge(Calls(events[order.event]));
    if (order.kind == Kind::WaitForStream) std::erase_if(pending, [&](auto call) { return before.contains(call); });
    if (order.kind == Kind::WaitForEvent)
      std::erase_if(pending, [&](auto call) { return events[order.event].contains(call); });
  }

  std::array<Calls, 5> streams;
  std::array<Calls, 3> events;
  Calls pending;
};

TEST_F(Parts, OrderingLeavesPendingJustWhatNoWaitCovers) {
  for (int program = 0; program < 200; ++program) {
    Ordering ordering;
    OrderModel model;
    for (trace::CallId call = 1; call < 40; ++call) {
      const trace::StreamId stream = below(model.streams.size());
      if (below(2) == 0) {
        ordering.enqueue(call, stream);
        ordering.addUse({call, stream});
        model.tail(stream).insert(call);
        model.pending.insert(call);
      } else {
        const trace::Order order{static_cast<trace::Order::Kind>(1 + below(4)), below(model.events.size())};
        ordering.apply(call, stream, order);
        model.apply(stream, order);
      }
      OrderModel::Calls pending;
      for (const PendingUse& use : ordering.uses()) pending.insert(use.call);
      ASSERT_EQ(pending, model.pending);
    }
  }
}

}  // namespace
}  // namespace memlane::record
