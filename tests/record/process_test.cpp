#include <csignal>
#include <fstream>
#include <thread>

#include "tests/record/recording.h"

namespace memlane::record {
namespace {

using namespace testing;
using namespace std::chrono_literals;
using trace::Outcome;

run::ProcessOptions optionsToRun(std::vector<std::string> command) {
  auto options = Recording::optionsFor("");
  options.command = std::move(command);
  return options;
}

/// Waits for that. A process that has ended has no mappings, even before it is reaped.
bool ends(Address process) {
  for (int tries = 0; tries < 2000; ++tries, std::this_thread::sleep_for(5ms)) {
    if (std::ifstream("/proc/" + std::to_string(process) + "/maps").peek() == EOF) return true;
  }
  return false;
}

TEST(Process, PassesArgumentsFolderAndEnvironmentAsTheyAre) {
  auto options = optionsToRun({"sh", "-c", R"(echo "$1|$GREETING|$PWD"; exit 7)", "sh", "a 'b' $c"});
  options.folder = "/usr";
  options.environment["GREETING"] = "hello";
  const Recording run(options);
  EXPECT_EQ(run.output, "a 'b' $c|hello|/usr\n");
  EXPECT_EQ(run.result.exit, 7);
  EXPECT_THAT(run.calls, IsEmpty());
}

TEST(Process, NamesAProgramThatCannotStart) {
  EXPECT_THAT([] { Recording(optionsToRun({"./no such program"})); },
              ThrowsMessage<std::system_error>(HasSubstr("./no such program: No such file")));
}

TEST(Process, CarriesAFloodOfInputAndOutput) {
  auto options = optionsToRun({"cat"});
  options.input = std::string(3'000'000, 'x');
  EXPECT_TRUE(Recording(options).output == options.input);
}

TEST(Process, AnOpenInputKeepsTheProgramWaiting) {
  run::InputPipe input;
  auto options = optionsToRun({"cat"});
  options.inputPipe = &input;
  const std::jthread feeder([&] {
    std::this_thread::sleep_for(50ms);
    input.write("late");
    input.close();
  });
  EXPECT_EQ(Recording(options).output, "late");
}

TEST(Process, TheRecordersPathMayHaveSpaces) {
  const auto folder = std::filesystem::path(TempDir()) / ("a b:c" + std::to_string(getpid()));
  std::filesystem::create_directories(folder);
  auto options = Recording::optionsFor("roundTrip");
  options.recorder = folder / "libmemlane-record.so";
  std::filesystem::copy_file(RECORDER, options.recorder);
  const Recording run(options);
  std::filesystem::remove_all(folder);
  EXPECT_THAT(run.output, Not(HasSubstr("ERROR")));
  EXPECT_THAT(run.callsNamed("copy"), SizeIs(2));
}

TEST(Process, AnEndlessProgramIsKilledAtTheTimeout) {
  auto options = Recording::optionsFor("endless");
  options.timeout = 100ms;
  const run::ProcessResult result = Recording(options).result;
  EXPECT_EQ(result.outcome, Outcome::Timeout);
  EXPECT_FALSE(result.exit || result.signal);
}

TEST(Process, AnEndlessLoopOnTheHostSaysWhereItIs) {
  auto options = Recording::optionsFor("endlessBeforeCuda");
  options.timeout = 500ms;
  const Recording run(options);
  ASSERT_THAT(run.calls, ElementsAre(Field(&trace::Call::name, "new"), Field(&trace::Call::name, "stopped")));
  EXPECT_TRUE(run.captured(run.calls.back()));
  EXPECT_EQ(run.output, "started");
}

TEST(Process, AKernelShowsProgressAndIsAskedToStopFirst) {
  std::stop_source stop;
  auto options = Recording::optionsFor("longKernel");
  options.stop = stop.get_token();
  options.onProgress = [&](const run::Progress& progress) {
    if (progress == run::Progress{1, 3, 10}) stop.request_stop();
  };
  const Recording run(options);
  EXPECT_EQ(run.result.outcome, Outcome::Interrupted);
  EXPECT_THAT(run.remarks, ElementsAre("stopped here"));
}

TEST(Process, ControlCStopsOnlyTheProgram) {
  auto options = Recording::optionsFor("endless");
  options.catchesInterrupts = true;
  options.onRecord = [](trace::RawRecord&& record) {
    if (std::holds_alternative<trace::Result>(record)) raise(SIGTERM);
  };
  const Recording run(options);
  EXPECT_EQ(run.result.outcome, Outcome::Interrupted);
  EXPECT_THAT(run.callsNamed("call"), SizeIs(1));
}

TEST(Process, AScriptsProgramIsTheOneRecorded) {
  const Recording run(optionsToRun({"sh", "-c", R"(ls / >/dev/null; "$0" roundTrip; true)", SUBJECT}));
  EXPECT_THAT(run.calls, SizeIs(5));
  EXPECT_THAT(run.remarks, IsEmpty());
}

TEST(Process, EachThatUsesCudaHasRecordsOfItsOwn) {
  const Recording run("forkBeforeCuda");
  EXPECT_THAT(run.callsNamed("call"), SizeIs(1));
  ASSERT_THAT(run.others, SizeIs(2));
  for (int index = 1; const Records& other : run.others) {
    EXPECT_THAT(other.callsNamed("call"), SizeIs(1));
    EXPECT_THAT(other.callsNamed("malloc"), SizeIs(1)) << "what came before the fork is part of each";
    EXPECT_EQ(other.result.exit, index++);
  }
}

TEST(Process, AChildOfARecordedProcessStartsAfresh) {
  const Recording run("forkAfterCuda");
  EXPECT_THAT(run.callsNamed("copy"), SizeIs(2));
  ASSERT_THAT(run.others, SizeIs(1));
  const Records& child = run.others.front();
  EXPECT_THAT(child.remarks, ElementsAre(HasSubstr("forked after CUDA had started")));
  EXPECT_THAT(child.callsNamed("copy"), SizeIs(1));
  EXPECT_THAT(child.actions<trace::Copy>(), IsEmpty()) << "its blocks are the parent's";
  EXPECT_EQ(child.result.signal, SIGSEGV);
}

TEST(Process, AScriptDoesNotHideItsProgramsCrash) {
  const Recording run(optionsToRun({"sh", "-c", R"("$0" aborts; true)", SUBJECT}));
  EXPECT_EQ(run.result.signal, SIGABRT);
}

TEST(Process, RankZeroIsTheMainOneWheneverItStarts) {
  const Recording run(
      optionsToRun({"sh", "-c", R"(PMI_RANK=7 "$0" killed; PMI_RANK=0 "$0" roundTrip; exit 4)", SUBJECT}));
  EXPECT_THAT(run.calls, SizeIs(5));
  ASSERT_THAT(run.others, SizeIs(1));
  EXPECT_EQ(run.others.front().process.rank, 7);
  EXPECT_EQ(run.others.front().process.name, SUBJECT);
  EXPECT_THAT(run.others.front().remarks, ElementsAre(HasSubstr("ended from outside")));
  EXPECT_EQ(run.others.front().result.exit, 4);
}

TEST(Process, EachSaysWhereItWasStopped) {
  auto options = optionsToRun({"sh", "-c", R"("$0" endless & "$0" endless; wait)", SUBJECT});
  std::stop_source stop;
  options.stop = stop.get_token();
  options.onOtherProcess = [&](const run::Process& /*process*/) { return stop.request_stop(), run::Listener(); };
  const Recording run(options);
  EXPECT_EQ(run.calls.back().name, "stopped");
  ASSERT_THAT(run.others, SizeIs(1));
  EXPECT_EQ(run.others.front().calls.back().name, "stopped");
  EXPECT_EQ(run.others.front().result.outcome, Outcome::Interrupted);
}

TEST(Process, ThoseThatNobodyListensToAreCounted) {
  auto options = Recording::optionsFor("forkBeforeCuda");
  std::vector<std::string> remarks;
  options.onRecord = [&](trace::RawRecord&& record) {
    if (const auto* remark = std::get_if<trace::Remark>(&record)) remarks.push_back(remark->text);
  };
  run::runProcess(options);
  EXPECT_THAT(remarks, ElementsAre(HasSubstr("2 other processes were not recorded")));
}

TEST(Process, LeavesNoProcessBehind) { EXPECT_TRUE(ends(Recording("leavesDaemon").shown("daemon"))); }

TEST(Process, LeavesNoneBehindThatTheRecorderCouldNotEnter) {
  EXPECT_TRUE(ends(Recording(optionsToRun({"sh", "-c", "env -u LD_PRELOAD sleep 100 & sleep 0.1; echo daemon=$!"}))
                       .shown("daemon")));
}

TEST(Process, AWreckedRingIsReported) {
  const Recording run("wrecksRing");
  EXPECT_EQ(run.result.exit, 0);
  EXPECT_THAT(run.remarks, ElementsAre(HasSubstr("wrote over memlane's own memory")));
}

TEST(Recorder, BringsNoLibraryIntoTheProgram) {
  std::istringstream lines(Recording(optionsToRun({READELF, "--dynamic", RECORDER})).output);
  std::vector<std::string> needed;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("(NEEDED)") != std::string::npos) needed.push_back(line.substr(line.find('[')));
  }
  EXPECT_THAT(needed,
              AllOf(Contains("[libc.so.6]"), IsSubsetOf({"[libc.so.6]", "[libgcc_s.so.1]", "[ld-linux-x86-64.so.2]"})));
}

}  // namespace
}  // namespace memlane::record
