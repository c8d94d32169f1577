// Traces whose checksums are right and whose contents are not. Each must be reported and drawn, with its finding intact
// where the nonsense lies elsewhere.
#include <gmock/gmock.h>

#include <set>

#include "tests/fuzz/tour.h"
#include "tests/fuzz/trace_parts.h"
#include "tests/support/scratch_folder.h"

namespace memlane::testing {
namespace {

using ::testing::HasSubstr;
using namespace trace;

constexpr std::uint64_t kHuge = ~std::uint64_t{0};

class Nonsense : public ::testing::Test {
 protected:
  template <class Held>
  void changeEach(const std::function<void(Held&)>& change) {
    for (Record& record : parts.records) {
      Call* call = std::get_if<Call>(&record);
      if constexpr (std::is_constructible_v<Action, Held>) {
        if (auto* action = call != nullptr ? std::get_if<Held>(&call->action) : nullptr) change(*action);
      } else if (auto* held = std::get_if<Held>(&record)) {
        change(*held);
      }
    }
  }

  [[nodiscard]] std::string report() const {
    constexpr std::size_t kSteps = 16;
    return tour(scene::Recording::open(MemoryFile(parts.file()).path()), 1, kSteps);
  }

  TraceParts parts = TraceParts::of(contentsOf(RELEASED_TRACE));
};

const auto kKeepsItsFinding = HasSubstr("modes is a table of 3 row pointers");
const auto kIsReported = HasSubstr("on the emulated device");

TEST(CutTrace, OpensAtAnyBytePastItsHeaderAndSaysSo) {
  constexpr std::size_t kHeader = 128;
  const std::string whole = contentsOf(RELEASED_TRACE);
  std::set<replay::StepIndex> lengths;
  for (std::size_t size = kHeader; size < whole.size(); ++size) {
    const MemoryFile cut(std::string_view(whole).substr(0, size));
    const auto history = replay::History::open(cut.path());
    ASSERT_FALSE(history.ending()) << size;
    if (lengths.insert(history.stepCount()).second) {
      EXPECT_THAT(tour(scene::Recording::open(cut.path()), 1, 2), HasSubstr("The trace was cut short")) << size;
    }
  }
  EXPECT_GT(lengths.size(), 1U);
}

TEST_F(Nonsense, TypesThatContainOrPointToThemselves) {
  changeEach<Type>([](Type& type) {
    type.target = type.id;
    type.members.assign(100, {"self", type.id});
  });
  EXPECT_THAT(report(), kIsReported);
}

TEST_F(Nonsense, TypesThatUnfoldIntoTrillionsOfMembers) {
  constexpr TypeId kFirst = 1000;
  constexpr TypeId kLast = kFirst + 10;
  for (TypeId id = kFirst; id <= kLast; ++id) {
    parts.records.emplace_back(
        Type{.id = id, .kind = TypeKind::Struct, .size = 8, .members = std::vector(300, Member{"m", id - 1})});
  }
  changeEach<Type>([&](Type& type) { type.target = kLast; });
  EXPECT_THAT(report(), kIsReported);
}

TEST_F(Nonsense, SizesAsLargeAsANumberGets) {
  changeEach<Allocate>([](Allocate& request) { request.width = request.height = kHuge; });
  changeEach<Copy>([](Copy& copy) { copy.destination.height = copy.source.pitch = kHuge; });
  changeEach<Type>([](Type& type) { type.size = type.count = type.id % 2 == 0 ? kHuge : type.size; });
  EXPECT_THAT(report(), kIsReported);
}

TEST_F(Nonsense, TerabytesThatClaimToBeRecorded) {
  changeEach<Allocate>([](Allocate& request) { request.width = std::uint64_t{1} << 44; });
  changeEach<Snapshot>([](Snapshot& snapshot) { snapshot.range.size = std::uint64_t{1} << 44; });
  EXPECT_THAT(report(), kIsReported);
}

TEST_F(Nonsense, ACopyWithOnlyOneSide) {
  changeEach<Copy>([](Copy& copy) { copy.source.width = 0; });
  EXPECT_THAT(report(), kKeepsItsFinding);
}

TEST_F(Nonsense, BlocksOfTheKindsThatOnlyVariablesAre) {
  changeEach<Allocate>([](Allocate& request) { request.kind = MemoryKind::Stack; });
  parts.records.emplace_back(Symbol{"s", MemoryKind::Global, 0x1000, 0x2000, 8});
  EXPECT_THAT(report(), kIsReported);
}

TEST_F(Nonsense, AnEmptyArgumentAndAFaultHalfOfAllAddressesAway) {
  parts.records.emplace_back(
      Call{.id = 999, .action = Launch{.grid = {1, 1, 1}, .block = {1, 1, 1}, .arguments = {{}}}});
  parts.records.emplace_back(Result{999});
  parts.records.emplace_back(KernelFault{.call = 999, .range = {(Address{1} << 63) + 0x1000, 4}, .block = {0x1000, 8}});
  EXPECT_THAT(report(), kKeepsItsFinding);
}

TEST_F(Nonsense, IdsOfNothing) {
  changeEach<Launch>([](Launch& launch) { launch.kernel = 999; });
  changeEach<Snapshot>([](Snapshot& snapshot) { snapshot.chunk += 999; });
  changeEach<Source>([](Source& source) { source.id = 999; });
  changeEach<Type>([](Type& type) { type.id = type.id % 2 == 0 ? 0 : type.id; });
  parts.records.emplace_back(KernelFault{.call = 1, .location = {999, 999}});
  parts.records.emplace_back(Call{.id = 999, .stack = 999, .action = HostAccess{.cause = 998}});
  EXPECT_THAT(report(), kIsReported);
}

TEST_F(Nonsense, ASymbolWhoseStandInIsAnAllocation) {
  std::vector<Address> blocks;
  changeEach<Result>([&](const Result& result) { blocks.push_back(result.address); });
  for (const Address block : blocks) parts.records.emplace_back(Symbol{"s", MemoryKind::Symbol, block, 0, 8});
  changeEach<Call>([](Call& call) {
    if (std::holds_alternative<Copy>(call.action)) call.action = Launch{};
  });
  EXPECT_THAT(report(), kIsReported);
}

TEST_F(Nonsense, NamesAndLinesThatNeverEnd) {
  const std::string endless(200'000, 'x');
  changeEach<Source>(
      [&](Source& source) { source.text = std::string(29, '\n') + endless + std::string(200'000, '('); });
  changeEach<Call>([&](Call& call) { call.name += endless; });
  changeEach<Type>([&](Type& type) { type.name += endless; });
  changeEach<Stack>([&](Stack& stack) {
    for (Frame& frame : stack.frames) {
      for (Variable& variable : frame.variables) variable.name += endless;
    }
  });
  EXPECT_THAT(report(), HasSubstr("is a table of 3 row pointers"));
}

}  // namespace
}  // namespace memlane::testing
