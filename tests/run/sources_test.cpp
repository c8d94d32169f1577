#include <gmock/gmock.h>

#include <future>

#include "core/run/build/build.h"
#include "core/symbols/elf_file.h"
#include "core/symbols/file_text.h"
#include "tests/run/workspace.h"

namespace memlane::run {
namespace {

using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::Not;
using trace::Outcome;

constexpr std::string_view kPrintsValue = R"(#include <stdio.h>
#include "value.h"
int main(void) { printf("%d", VALUE + EXTRA); return 0; }
)";

TEST(Sources, AwkwardNamesAndEncodingsChangeNothing) {
  const Workspace workspace("my 'work' $(touch ran) д");
  const std::string source = "a \"b\" `touch ran`/é $HOME,x.cu";
  workspace.write("inc $(touch ran)/greeting.h", "#define GREETING \"hello\"\n");
  workspace.write("a \"b\" `touch ran`/kernel.h", "__global__ void store(int* cell) {\r\n  cell[1] = 1;\r\n}\r\n");
  workspace.write(source,
                  "\xef\xbb\xbf#include <cstdio>\r\n#include <greeting.h>\r\n#include \"kernel.h\"\r\n// caf\xe9\r\n"
                  "int main(int, char** words) {\r\n  int* cell;\r\n  cudaMalloc(&cell, 4);\r\n"
                  "  printf(\"%s|%s|%s|%s\", __FILE__, GREETING, NAME, words[1]);\r\n"
                  "  store<<<1, 1>>>(cell);\r\n  cudaDeviceSynchronize();\r\n}\r\n");
  const Recorded run = workspace.record(
      {.sourcesAndFlags = {source, "-I", "inc $(touch ran)", "-DNAME=\"a, $(touch ran)\""}, .arguments = {"$(x) y"}});

  EXPECT_EQ(run.output, source + "|hello|a, $(touch ran)|$(x) y") << run.ending.reason;
  EXPECT_FALSE(exists(workspace.path() / "ran"));
  EXPECT_EQ(run.all<trace::Source>().at(0).text, workspace.read(source));
  EXPECT_EQ(run.where(run.all<trace::Stack>().at(0).frames.at(0).location), source + ":7");
  EXPECT_EQ(run.where(run.all<trace::KernelFault>().at(0).location), "a \"b\" `touch ran`/kernel.h:2");
  EXPECT_THROW(std::ignore = workspace.record({.sourcesAndFlags = {source, "-Xptxas", "$(touch ran)"}}), RequestError);
}

TEST(Sources, AreCompiledAgainOnlyWhenAnInputChanges) {
  const Workspace workspace;
  const Workspace elsewhere;
  workspace.forgetBuilds();
  for (const Workspace* each : {&workspace, &elsewhere}) {
    each->write("main.c", kPrintsValue);
    each->write("include/value.h", "#define VALUE 10\n");
  }
  const auto run = [](const Workspace& where, const std::string& extra) {
    const Recorded recorded = where.record({.sourcesAndFlags = {"main.c", "-Iinclude", "-DEXTRA=" + extra}});
    return recorded.output + (recorded.compiled ? " compiled" : " cached");
  };
  EXPECT_EQ(run(workspace, "1"), "11 compiled");
  EXPECT_EQ(run(workspace, "1"), "11 cached");
  EXPECT_EQ(run(elsewhere, "1"), "11 cached");
  EXPECT_EQ(run(workspace, "2"), "12 compiled");
  workspace.write("include/value.h", "#define VALUE 20\n");
  EXPECT_EQ(run(workspace, "2"), "22 compiled");
  workspace.write("value.h", "#define VALUE 30\n");
  EXPECT_EQ(run(workspace, "2"), "32 compiled");
}

TEST(Sources, RunsAtOnceShareAnEmptyCache) {
  const Workspace workspace;
  workspace.forgetBuilds();
  workspace.write("main.c", kPrintsValue);
  workspace.write("value.h", "int stored = 4;\n#define VALUE stored\n");
  std::array<std::future<Recorded>, 3> runs;
  for (auto& run : runs) {
    run = std::async(std::launch::async, [&] { return workspace.record({.sourcesAndFlags = {"main.c", "-DEXTRA"}}); });
  }
  for (auto& run : runs) {
    const Recorded recorded = run.get();
    EXPECT_EQ(recorded.output, "5");
    EXPECT_EQ(recorded.all<trace::Globals>().size(), 1U);
  }
}

TEST(Sources, AFailedBuildLeavesATraceWithTheCompilersWords) {
  const Workspace workspace;
  workspace.write("old code.cu", "int main() {\n  cudaThreadSynchronise();\n  texture<float> image;\n}\n");
  const Recorded run = workspace.record({.sourcesAndFlags = {"old code.cu"}});
  EXPECT_EQ(run.ending.outcome, Outcome::BuildFailed);
  EXPECT_THAT(run.ending.reason, testing::StartsWith("old code.cu(2): error: identifier \"cudaThreadSynchronise\""));
  EXPECT_THAT(run.ending.reason, HasSubstr("cudaCreateTextureObject"));
  EXPECT_THAT(run.ending.reason, Not(HasSubstr("/tmp")));
  EXPECT_EQ(run.where(run.ending.location), "old code.cu:2");
  EXPECT_TRUE(std::holds_alternative<trace::Run>(run.records.front()));
  EXPECT_TRUE(std::holds_alternative<trace::Ending>(run.records.back()));
}

TEST(Sources, ALinkErrorNamesTheUsersLine) {
  const Workspace workspace;
  workspace.write("main.cpp", "int absent();\nint main() { return absent(); }\n");
  const std::string reason = workspace.record({.sourcesAndFlags = {"main.cpp"}}).ending.reason;
  EXPECT_THAT(reason, HasSubstr("\nmain.cpp:2"));
  EXPECT_THAT(reason, HasSubstr("absent()"));
}

TEST(Sources, ABuildCanBeStopped) {
  const Workspace workspace;
  workspace.write("stopped.cu", "int main() {}\n");
  const std::stop_source stop;
  const Recorded run = workspace.record({.sourcesAndFlags = {"stopped.cu"},
                                         .stop = stop.get_token(),
                                         .onActivity = [&](const Activity& /*activity*/) { stop.request_stop(); }});
  EXPECT_EQ(run.ending.outcome, Outcome::Interrupted);
}

void writeRelocatableProgram(const Workspace& workspace) {
  workspace.write("twice.cu", "__device__ int offset = 2;\n__device__ int twice(int x) { return 2 * x; }\n");
  workspace.write("show.c", "#include <stdio.h>\nvoid show(int new) { printf(\"%d\", new); }\n");
  workspace.write("main.cu", R"(#include <cuda.h>
extern __device__ int offset;
__device__ int twice(int x);
extern "C" void show(int value);
__global__ void compute(int* cell) { *cell = twice(20) + offset; }
int main(int count, char**) {
  int* cell;
  cudaMallocManaged(&cell, sizeof *cell);
  compute<<<1, 1>>>(cell);
  cudaDeviceSynchronize();
  show(*cell);
  if (count > 1) cuLinkDestroy(nullptr);
}
)");
}

TEST(Sources, LinkAcrossFilesAndStopOnlyAtACallThatNeedsAGpu) {
  const Workspace workspace;
  writeRelocatableProgram(workspace);
  Request request{.sourcesAndFlags = {"-rdc=true", "main.cu", "twice.cu", "show.c", "-lcuda", "-lcudart"}};
  const Recorded whole = workspace.record(request);
  EXPECT_EQ(whole.output, "42") << whole.ending.reason;
  EXPECT_EQ(whole.ending.exit, 0);

  request.arguments = {"more"};
  const Recorded stopped = workspace.record(request);
  EXPECT_EQ(stopped.ending.outcome, Outcome::Unsupported);
  EXPECT_THAT(stopped.ending.reason, HasSubstr("cuLinkDestroy"));
  EXPECT_EQ(stopped.where(stopped.ending.location), "main.cu:12");
}

TEST(Sources, MayHaveAnExtensionInCapitalsAndCarriageReturnsAlone) {
  const Workspace workspace;
  workspace.write("OLD.CU", "int main() {\r  int* block;\r  cudaMalloc(&block, 4);\r  cudaFree(&block);\r}\r");
  EXPECT_THAT(workspace.shell("memlane run --device emulated OLD.CU"), HasSubstr("4 |   cudaFree(&block);\n"));
}

TEST(Sources, GetCheckedTwinsForAGpuThatReachIntoOtherFiles) {
  const Workspace workspace;
  workspace.write("say \"hi\".cu", R"(__device__ void put(float* row, int column);
    extern "C" __global__ void fill(float* row) { __shared__ float own[8]; put(own, 1); put(row, own[1]); }
    int main() { fill<<<1, 1>>>(nullptr); })");
  workspace.write("put.cu", "__device__ void put(float* row, int column) { row[column] = 1; }");
  const Cache cache;
  const Plan plan = planSources({"say \"hi\".cu", "put.cu", "-rdc=true", "-Xfatbin=-compress=false"}, workspace.path());
  const BuildContext context{Toolkit::require(), &cache, {trace::DeviceKind::Gpu, "sm_90"}, workspace.path()};
  const Built built = build(plan, context);
  EXPECT_EQ(built.warnings, "");
  const std::string program = symbols::fileText(built.program).value();
  EXPECT_TRUE(program.find("fill$checked1") != std::string::npos) << "the twin of put is missing";
  build(plan, context, [](const std::string& source) { ADD_FAILURE() << source << " was compiled again"; });
}

TEST(Sources, LinkForAGpuWithTheRealRuntimeAndTheLibrariesThatTheyCall) {
  const Workspace workspace;
  writeRelocatableProgram(workspace);
  const Cache cache;
  const Plan plan = planSources({"-rdc=true", "main.cu", "twice.cu", "show.c"}, workspace.path());
  const Built built = build(plan, {Toolkit::require(), &cache, {trace::DeviceKind::Gpu, "sm_90"}, workspace.path()});
  using symbols::ElfSymbol;
  const auto symbols = symbols::ElfFile(built.program).symbols();
  EXPECT_THAT(symbols, Contains(testing::AllOf(Field(&ElfSymbol::name, "cudaMallocManaged"),
                                               Field(&ElfSymbol::isDefined, true))));
  EXPECT_THAT(symbols,
              Contains(testing::AllOf(Field(&ElfSymbol::name, "cuLinkDestroy"), Field(&ElfSymbol::isDefined, false))));
}

}  // namespace
}  // namespace memlane::run
