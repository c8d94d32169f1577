#include "tests/record/recording.h"

namespace memlane::record {
namespace {

using namespace testing;
using trace::Access;
using trace::HostAccess;
using Kind = HostAccess::Kind;

struct Doubt {
  const char* scenario;
  Kind kind;
  Access access;
  std::int64_t offset;     ///< from the block that the subject shows
  const char* cause = "";  ///< the call's name
};

/// With a hook for each access, and with the inline checks of optimised code.
constexpr std::array kSubjects{SUBJECT, INLINE_SUBJECT};

Recording recordAs(const char* subject, const char* scenario) {
  auto options = Recording::optionsFor(scenario);
  options.command[0] = subject;
  return Recording(options);
}

class DoubtfulAccess : public TestWithParam<std::tuple<Doubt, const char*>> {};

TEST_P(DoubtfulAccess, IsRecordedOnce) {
  const auto& [expected, subject] = GetParam();
  const Recording run = recordAs(subject, expected.scenario);
  const auto accesses = run.actions<HostAccess>();
  ASSERT_THAT(accesses, SizeIs(1));
  const HostAccess& access = accesses[0];
  EXPECT_EQ(access.kind, expected.kind);
  EXPECT_EQ(access.access, expected.access);
  EXPECT_EQ(access.range, (layout::Range{run.shown("block") + expected.offset, 4}));
  EXPECT_EQ(access.cause == 0 ? "" : run.calls.at(access.cause - 1).name, expected.cause);
  EXPECT_EQ(access.block, access.cause == 0 ? run.shown("block") : 0);
  EXPECT_THAT(run.results, Contains(Pair(_, Field(&trace::Result::address, run.shown("block")))));
  EXPECT_TRUE(run.captured(run.calls.back()));
  EXPECT_EQ(run.result.exit, 0);
}

INSTANTIATE_TEST_SUITE_P(HostAccess, DoubtfulAccess,
                         Combine(Values(Doubt{"pastHeapBlock", Kind::OutsideBlock, Access::Write, 40},
                                        Doubt{"beforeHeapBlock", Kind::OutsideBlock, Access::Read, -4},
                                        Doubt{"pastPinnedBlock", Kind::OutsideBlock, Access::Write, 40},
                                        Doubt{"freedAfterMany", Kind::Freed, Access::Read, 200},
                                        Doubt{"freedManaged", Kind::Freed, Access::Read, 8},
                                        Doubt{"unwrittenRead", Kind::Unwritten, Access::Read, 128, "copy"},
                                        Doubt{"readBeforeSync", Kind::Pending, Access::Read, 0, "copy"},
                                        Doubt{"writeInALaterPass", Kind::Pending, Access::Write, 12000, "launch"},
                                        Doubt{"waitOnOtherStream", Kind::Pending, Access::Read, 0, "launch"},
                                        Doubt{"writeBeforeKernelEnds", Kind::Pending, Access::Write, 0, "launch"}),
                                 ValuesIn(kSubjects)),
                         [](const auto& each) {
                           return std::get<0>(each.param).scenario + std::to_string(each.index % 2);
                         });

TEST(HostAccess, ABadIndexComesWithItsArraysType) {
  EXPECT_THAT(Recording("badIndex").actions<HostAccess>(),
              ElementsAre(AllOf(Field(&HostAccess::kind, Kind::BadIndex), Field(&HostAccess::index, -2),
                                Field(&HostAccess::arrayType, "float [5]"))));
}

TEST(HostAccess, CorrectProgramsRaiseNoDoubt) {
  for (const char* scenario : {"unwrittenOverwritten", "wellSynchronised", "busyHeap"}) {
    for (const char* subject : kSubjects) {
      const Recording run = recordAs(subject, scenario);
      EXPECT_THAT(run.actions<HostAccess>(), IsEmpty()) << scenario;
      EXPECT_EQ(run.result.exit, 0) << scenario;
    }
  }
}

}  // namespace
}  // namespace memlane::record
