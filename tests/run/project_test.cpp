#include <gmock/gmock.h>

#include "core/run/build/command.h"
#include "core/run/build/toolkit.h"
#include "tests/run/workspace.h"

namespace memlane::run {
namespace {

using testing::HasSubstr;

void writeSources(const Workspace& workspace) {
  workspace.write("src/scale.h", "void scale(int* values, int count);\nint total(const int* values, int count);\n");
  workspace.write("src/total.cpp", R"(#include "scale.h"
int total(const int* values, int count) { return count == 0 ? 0 : *values + total(values + 1, count - 1); }
)");
  workspace.write("src/scale.cu", R"(#include "scale.h"
__global__ void multiply(int* values) { values[threadIdx.x] *= FACTOR; }
void scale(int* values, int count) {
  int* onDevice;
  cudaMalloc(&onDevice, count * sizeof(int));
  cudaMemcpy(onDevice, values, count * sizeof(int), cudaMemcpyHostToDevice);
  multiply<<<1, count>>>(onDevice);
  cudaMemcpy(values, onDevice, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(onDevice);
}
)");
  workspace.write("main.cpp", R"(#include <cstdio>
#include "scale.h"
int main(int count, char** words) {
  int values[3] = {1, 2, 3};
  if (count > 1) scale(values, 3);
  std::printf("%s %d", count > 1 ? words[1] : "plain", total(values, 3));
}
)");
}

CommandResult runPlainly(const Workspace& workspace, const Words& words) {
  return runCommand({words, workspace.path()});
}

/// Built at -O0 whatever the project asks for, so the frames have their variables.
void expectNamedFrames(const Recorded& run) {
  const std::vector<trace::Frame> frames = run.all<trace::Stack>().at(0).frames;
  ASSERT_EQ(frames.size(), 2U);
  EXPECT_EQ(run.where(frames[0].location), "src/scale.cu:5");
  EXPECT_EQ(frames[0].variables.size(), 3U);
  EXPECT_EQ(run.where(frames[1].location), "main.cpp:5");
}

TEST(Project, AMakefileThatIsUpToDateAlreadyKeepsItsOwnFiles) {
  const Workspace workspace;
  writeSources(workspace);
  const Toolkit toolkit = Toolkit::require();
  workspace.write("Makefile",
                  "CUDA_HOME = " + toolkit.root().string() + "\nCUDA_LIB = " + toolkit.folder("lib").string() + R"(
app: main.o libwork.a
	g++ -O3 -o $@ main.o -L. -lwork -L$(CUDA_LIB) -Wl,-rpath,$(CUDA_LIB) -lcudart
libwork.a: src/scale.o src/total.o
	ar rcs $@ $?
src/scale.o: src/scale.cu
	cd src && $(CUDA_HOME)/bin/nvcc -O3 -arch=sm_75 -DFACTOR=10 -c scale.cu
%.o: %.cpp
	g++ -O3 -Wall -Werror -Isrc -c $< -o $@
)");
  ASSERT_TRUE(runPlainly(workspace, {"make"}).succeeded);
  const std::string ownObject = workspace.read("main.o");
  const Request request{.program = "./app", .buildCommand = "make", .arguments = {"input.txt"}};

  const Recorded first = workspace.record(request);
  ASSERT_EQ(first.output, "input.txt 60") << first.ending.reason;
  expectNamedFrames(first);
  EXPECT_EQ(workspace.read("main.o"), ownObject);
  EXPECT_EQ(workspace.read("app").find("memlane-emulator"), std::string::npos);
  EXPECT_EQ(runPlainly(workspace, {"./app"}).output, "plain 6");
  EXPECT_TRUE(runPlainly(workspace, {"make", "--question"}).succeeded);

  const auto linked = last_write_time(workspace.path() / "app");
  EXPECT_FALSE(workspace.record(request).compiled);
  EXPECT_EQ(last_write_time(workspace.path() / "app"), linked);

  workspace.write("src/total.cpp", "int total(const int* values, int) { return values[2]; }\n");
  EXPECT_EQ(workspace.record(request).output, "input.txt 30");
}

TEST(Project, CMakeWithASeparatelyCompiledLibrary) {
  const Workspace workspace;
  writeSources(workspace);
  workspace.write("src/seven.h", "extern __device__ int seven[1];\n");
  workspace.write("src/seven.cu", "__device__ int seven[1] = {7};\n");
  workspace.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(course CXX CUDA)
add_library(work STATIC src/scale.cu src/seven.cu src/total.cpp)
set_target_properties(work PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(work PRIVATE FACTOR=seven[0])
target_compile_options(work PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--pre-include=seven.h>")
target_include_directories(work PUBLIC src)
add_executable(app main.cpp)
target_link_libraries(app work)
)");
  const Recorded run =
      workspace.record({.program = "build/app",
                        .buildCommand = "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build",
                        .arguments = {"x"}});
  ASSERT_EQ(run.output, "x 42") << run.ending.reason;
  expectNamedFrames(run);
  EXPECT_EQ(runPlainly(workspace, {"build/app"}).output, "plain 6");
}

TEST(Project, AnOldMakefileBuildsAndItsPrebuiltObjectIsUntouched) {
  const Workspace workspace;
  workspace.write("given.c", "int answer(void) { return 9; }\n");
  ASSERT_TRUE(runPlainly(workspace, {"gcc", "-c", "given.c"}).succeeded);
  const auto made = last_write_time(workspace.path() / "given.o");
  workspace.write("main.c", "int answer(void);\nint main(void) { return answer(); }\n");
  workspace.write("Makefile", R"(NVCC = /opt/absent/cuda-6.5/bin/nvcc -arch sm_20
a.out: main.o
	$(NVCC) main.o given.o -L/opt/absent/cuda-6.5/lib64 -lcudart
main.o: main.c
	cd . && $(NVCC) -c main.c
)");
  const Recorded run = workspace.record({.program = "a.out", .buildCommand = "make"});
  EXPECT_EQ(run.ending.exit, 9) << run.ending.reason;
  EXPECT_THAT(run.buildOutput, HasSubstr("older -arch flags were left out"));
  EXPECT_EQ(last_write_time(workspace.path() / "given.o"), made);
}

TEST(Project, FailuresNameTheirCause) {
  const Workspace workspace;
  const Recorded run = workspace.record({.program = "app", .buildCommand = "make"});
  EXPECT_EQ(run.ending.outcome, trace::Outcome::BuildFailed);
  EXPECT_THAT(run.ending.reason, HasSubstr("make"));
  const auto refusal = [&](const std::string& command, const std::string& words) {
    EXPECT_THAT([&] { std::ignore = workspace.record({.program = "app", .buildCommand = command}); },
                testing::ThrowsMessage<RequestError>(HasSubstr(words)));
  };
  refusal("true", "did not make app");
  refusal("touch app", "ran no compiler");
  refusal("make | tee log", "uses no shell");
}

}  // namespace
}  // namespace memlane::run
