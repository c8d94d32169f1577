#include "core/symbols/resolver.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/run/build/command.h"
#include "core/run/installation.h"
#include "core/symbols/elf_file.h"
#include "core/symbols/file_text.h"
#include "tests/run/workspace.h"

namespace memlane::symbols {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using trace::Call;
using trace::Stack;

class Scopes : public testing::Test {
 public:
  void record(const std::string& optimisation = "-O0") {
    workspace.write("scopes.cu", fileText(MEMLANE_SCOPES).value_or(""));
    run = workspace.record({.sourcesAndFlags = {"scopes.cu", optimisation}});
    ASSERT_EQ(run.ending.exit, 0) << run.ending.reason;
    types = run.all<trace::Type>();
  }

  [[nodiscard]] Stack stackOf(const Call& call) const { return run.all<Stack>().at(call.stack - 1); }

  /// The stack of a LOOK_AT, and the address that it was given.
  [[nodiscard]] std::pair<Stack, Address> lookAt(std::uint64_t place) const {
    for (const Call& call : run.all<Call>()) {
      const auto* copy = std::get_if<trace::Copy>(&call.action);
      if (copy != nullptr && copy->source.width == place) return {stackOf(call), copy->source.address};
    }
    throw std::out_of_range("no such place");
  }

  [[nodiscard]] std::vector<std::string> frames(const Stack& stack) const {
    std::vector<std::string> lines;
    lines.reserve(stack.frames.size());
    for (const trace::Frame& frame : stack.frames) lines.push_back(frame.function + " " + run.where(frame.location));
    return lines;
  }

  /// As "int count", with " here" after the one at `address`.
  template <class Named>
  [[nodiscard]] std::vector<std::string> declarations(const std::vector<Named>& items, Address address = 0) const {
    std::vector<std::string> lines;
    for (const Named& item : items) {
      lines.push_back(types.at(item.type - 1).name + " " + item.name);
      if constexpr (requires { item.address; }) lines.back() += item.address == address ? " here" : "";
    }
    return lines;
  }

  [[nodiscard]] trace::Type type(const std::string& name) const {
    return types.at(std::ranges::find(types, name, &trace::Type::name) - types.begin());
  }

  [[nodiscard]] std::vector<std::string> variablesAt(std::uint64_t place) const {
    const auto [stack, address] = lookAt(place);
    return declarations(stack.frames.at(0).variables, address);
  }

  [[nodiscard]] std::vector<std::string> launchFrames() const {
    std::vector<std::string> lines;
    for (const Call& call : run.all<Call>()) {
      if (std::holds_alternative<trace::Launch>(call.action)) run::append(lines, frames(stackOf(call)));
    }
    return lines;
  }

  run::Workspace workspace;
  run::Recorded run;
  std::vector<trace::Type> types;
};

TEST_F(Scopes, FramesHoldTheVariablesInScopeAtTheirTrueAddresses) {
  record();
  EXPECT_THAT(frames(lookAt(1).first), ElementsAre("inlined scopes.cu:32", "main scopes.cu:53"));
  EXPECT_THAT(variablesAt(1), ElementsAre("int depth", "short[8] inner here"));
  EXPECT_THAT(variablesAt(2),
              ElementsAre("int rows", "int columns", "std::vector<float>& samples", "double[3][5] grid here"));
  EXPECT_THAT(variablesAt(3), ElementsAre("char[64] line here"));
  EXPECT_THAT(frames(lookAt(5).first), ElementsAre("main::lambda scopes.cu:58", "main scopes.cu:60"));
  EXPECT_THAT(variablesAt(5), ElementsAre("int factor", "float[4] captured here"));
  for (const Stack& stack : run.all<Stack>()) {
    for (const trace::Frame& frame : stack.frames) {
      for (const trace::Variable& variable : frame.variables)
        EXPECT_TRUE(frame.extent.contains(variable.address)) << variable.name;
    }
  }
  EXPECT_EQ(run.all<trace::Source>().size(), 1U);
}

TEST_F(Scopes, GlobalsAndTypesAreTheUsersOwn) {
  record();
  EXPECT_THAT(declarations(run.all<trace::Globals>().at(0).variables, lookAt(4).second),
              testing::UnorderedElementsAre("physics::Body physics::earth", "float[4] weights", "char* target",
                                            "long[2] calls here"));
  const trace::Type body = type("physics::Body");
  EXPECT_THAT(declarations(body.members),
              ElementsAre("physics::Base ", "float3 position", "physics::Body* next", "double*[2] masses"));
  EXPECT_EQ(body.members.at(2).offset, 16U);
  EXPECT_TRUE(types.at(type("double*[2]").target - 1).pointsToConst);
  EXPECT_EQ(type("size_t").kind, trace::TypeKind::Unsigned);
  EXPECT_TRUE(type("std::vector<float>").hidesMembers);
  EXPECT_FALSE(type("float3").hidesMembers);
  for (std::size_t index = 0; index < types.size(); ++index) EXPECT_EQ(types[index].id, index + 1);
}

TEST_F(Scopes, KernelsHaveTheirParametersAndAreLaunchedFromTheUsersLine) {
  record();
  const auto kernels = run.all<trace::Kernel>();
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_EQ(kernels[0].name, "physics::step");
  EXPECT_EQ(run.where(kernels[0].location), "scopes.cu:18");
  EXPECT_THAT(declarations(kernels[0].parameters),
              ElementsAre("physics::Body* bodies", "float (*)[4] forces", "size_t count"));
  EXPECT_EQ(kernels[1].name, "fill<char>");
  EXPECT_THAT(declarations(kernels[1].parameters), ElementsAre("char* cells", "char value"));
  EXPECT_THAT(launchFrames(), ElementsAre("main scopes.cu:62", "main scopes.cu:63"));
}

TEST_F(Scopes, OnlyHeapBlocksMadeForTheUserHaveFrames) {
  record();
  std::vector<std::string> shown;
  for (const Call& call : run.all<Call>()) {
    const auto* allocation = std::get_if<trace::Allocate>(&call.action);
    if (allocation == nullptr || call.stack == 0) continue;
    const Stack stack = stackOf(call);
    if (!stack.frames.empty()) shown.push_back(frames(stack)[0] + " " + stack.library);
  }
  EXPECT_THAT(shown, ElementsAre("main scopes.cu:51 ", "main scopes.cu:52 std::vector"));
}

TEST_F(Scopes, OptimisedCodeKeepsItsLinesAndArrays) {
  record("-O2");
  EXPECT_THAT(frames(lookAt(1).first), ElementsAre("inlined scopes.cu:32", "main scopes.cu:53"));
  EXPECT_THAT(variablesAt(1), Contains("short[8] inner here"));
  EXPECT_THAT(variablesAt(3), Contains("char[64] line here"));
  EXPECT_THAT(launchFrames(), ElementsAre("main scopes.cu:62", "main scopes.cu:63"));
  EXPECT_FALSE(run.all<trace::Run>().at(0).unoptimised);
}

TEST(Resolver, AReadyMadeProgramHasLinesAndColumnsFromAnyFolder) {
  const run::Workspace workspace;
  workspace.write("src/ready.c",
                  "int cudaFree(void*);\nint main(void) {\n  float cells[2];\n    cudaFree(cells);\n}\n");
  const std::string emulator = run::installedPart("libmemlane-emulator.so");
  const run::Words compile = {
      "gcc",    "-gdwarf-5", "ready.c", "-o",       "../ready",
      emulator, "-Xlinker",  "-rpath",  "-Xlinker", std::filesystem::path(emulator).parent_path()};
  ASSERT_TRUE(run::runCommand({compile, workspace.path() / "src"}).succeeded);
  const run::Recorded run = workspace.record({.program = "ready", .programIsEmulated = true});

  EXPECT_TRUE(run.all<trace::Run>().at(0).hasDebugInfo);
  EXPECT_FALSE(run.all<trace::Run>().at(0).checksHostAccesses);
  const trace::Frame frame = run.all<Stack>().at(0).frames.at(0);
  EXPECT_EQ(run.where(frame.location), "src/ready.c:4");
  EXPECT_EQ(frame.location.column, 5U);
  EXPECT_EQ(frame.variables.at(0).address, std::get<trace::Free>(run.all<Call>().at(0).action).address);
}

TEST(Resolver, WithoutDebugInformationFramesHaveANameAndAnExtent) {
  const run::Workspace workspace;
  workspace.write("plain.cpp", "extern \"C\" void cudaFree() {}\nvoid release(int) {}\nint main() {}\n");
  ASSERT_TRUE(run::runCommand({{"g++", "plain.cpp"}, workspace.path()}).succeeded);
  const std::string program = workspace.path() / "a.out";
  EXPECT_FALSE(hasDebugInfo(program));

  constexpr Address kBias = 0x500000000000;
  const std::vector<ElfSymbol> symbols = ElfFile(program).symbols();
  trace::RawStack raw{1};
  Address top = 0x1000;
  for (const char* name : {"cudaFree", "_Z7releasei", "main", "_start"}) {
    raw.frames.push_back({kBias + std::ranges::find(symbols, name, &ElfSymbol::name)->range.address, top + 32, top});
    top += 32;
  }
  run::Recorded resolved;
  Resolver resolver(workspace.path(), [&](const trace::Record& record) { resolved.records.push_back(record); });
  resolver.resolve(trace::RawModule{program, kBias, true});
  resolver.resolve(raw);
  resolver.resolve(Call{1, "cudaFree", 1});

  const Stack stack = resolved.all<Stack>().at(0);
  ASSERT_EQ(stack.frames.size(), 2U);
  EXPECT_EQ(stack.frames[0].function, "release");
  EXPECT_EQ(stack.frames[0].extent, (layout::Range{0x1020, 32}));
  EXPECT_EQ(stack.library, "");
  EXPECT_THAT(resolved.all<trace::Source>(), IsEmpty());
}

}  // namespace
}  // namespace memlane::symbols
