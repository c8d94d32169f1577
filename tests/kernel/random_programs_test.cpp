// Random flow graphs, most of them irreducible, run by the emulator and by a plain evaluator of one thread at a time.
// They exercise every pass of the optimiser, and the parting and joining of lanes.
#include <gmock/gmock.h>

#include <random>

#include "tests/kernel/device.h"

namespace memlane::testing {
namespace {

constexpr unsigned kRegisters = 8;
constexpr unsigned kCells = 4;
constexpr unsigned kThreads = 40;
constexpr unsigned kMostJumpsBack = 12;

struct Step {
  enum Kind : std::uint8_t {
    Move,
    Constant,
    Add,
    Multiply,
    Select,
    Store,
    Load,
    LoadIndexed,
    Call,
    Branch,
    Jump,
    Count
  };
  Kind kind;
  unsigned d, a, b;
  unsigned number;  ///< a constant, or the step to go to
};

std::vector<Step> randomSteps(std::mt19937& random) {
  std::vector<Step> steps(5 + random() % 40);
  const unsigned kinds = random() % 2 == 0 ? Step::Count : Step::Jump;
  const bool indexes = random() % 3 == 0;  // which keeps the cells out of registers
  for (Step& step : steps) {
    const auto below = [&](std::size_t limit) { return static_cast<unsigned>(random() % limit); };
    step = {static_cast<Step::Kind>(below(kinds)), below(kRegisters), below(kRegisters), below(kRegisters),
            below(steps.size())};
    if (step.kind == Step::LoadIndexed && !indexes) step.kind = Step::Move;
  }
  return steps;
}

std::string ptxOf(const Step& step, std::size_t index) {
  const std::string d = "%r" + std::to_string(step.d);
  const std::string a = "%r" + std::to_string(step.a);
  const std::string b = "%r" + std::to_string(step.b);
  const std::string number = std::to_string(step.number);
  const std::string cell = "[cells+" + std::to_string(4 * (step.number % kCells)) + "]";
  const std::string less = "setp.ge.u32 q, " + a + ", " + b + "; not.pred p, q; ";
  switch (step.kind) {
    case Step::Move: return "mov.b32 " + d + ", " + a;
    case Step::Constant: return "mov.b32 " + d + ", " + number;
    case Step::Add: return "add.s32 " + d + ", " + a + ", " + b;
    case Step::Multiply: return "mul.lo.s32 " + d + ", " + a + ", " + b;
    case Step::Select: return less + "@p sub.s32 " + d + ", " + b + ", " + a;
    case Step::Store: return "st.local.u32 " + cell + ", " + a;
    case Step::Load: return "ld.local.u32 " + d + ", " + cell;
    case Step::LoadIndexed:
      return "and.b32 t, " + a + ", 3; mov.u64 w, cells; mad.wide.u32 w, t, 4, w; ld.u32 " + d + ", [w]";
    case Step::Call:
      return "{ .param .b32 in; .param .b32 out; st.param.b32 [in], " + a +
             "; call (out), collatz, (in); ld.param.b32 " + d + ", [out]; }";
    default: break;
  }
  if (step.number <= index) {
    return less + "@!p bra L" + std::to_string(index + 1) +
           "; sub.s32 fuel, fuel, 1; setp.gt.s32 p, fuel, 0; @p bra L" + number;
  }
  return (step.kind == Step::Branch ? less + "@p " : "") + "bra L" + number;
}

std::string ptxOf(const std::vector<Step>& steps) {
  std::string text = R"(
    .func (.param .b32 out) collatz(.param .b32 in) {
      .reg .b32 x, odd; .reg .pred p;
      ld.param.b32 x, [in]; and.b32 odd, x, 1; setp.eq.b32 p, odd, 1; @p bra Odd;
      shr.u32 x, x, 1; st.param.b32 [out], x; ret;
      Odd: mad.lo.s32 x, x, 3, 1; st.param.b32 [out], x; ret;
    }
    .entry random(.param .u64 results) {
      .reg .b32 %r<8>, t, fuel; .reg .b64 w; .reg .pred p, q; .local .align 4 .b8 cells[16];
      mov.u32 %r0, %tid.x; xor.b32 %r1, %r0, 21; mov.u32 fuel, )" +
                     std::to_string(kMostJumpsBack) + ";\n";
  for (std::size_t i = 0; i < steps.size(); ++i) text += "L" + std::to_string(i) + ": " + ptxOf(steps[i], i) + ";\n";
  return text + "L" + std::to_string(steps.size()) + R"(:
      ld.param.u64 w, [results]; mov.u32 t, %tid.x; mad.wide.u32 w, t, 16, w; st.v4.u32 [w], {%r0, %r1, %r2, %r3};
    })";
}

void evaluate(const std::vector<Step>& steps, unsigned thread, std::vector<unsigned>& results) {
  std::array<unsigned, kRegisters> registers{thread, thread ^ 21U};
  std::array<unsigned, kCells> cells{};
  int fuel = kMostJumpsBack;
  for (std::size_t next = 0; next < steps.size();) {
    const Step& step = steps[next++];
    const unsigned a = registers[step.a];
    const unsigned b = registers[step.b];
    unsigned& d = registers[step.d];
    switch (step.kind) {
      case Step::Move: d = a; break;
      case Step::Constant: d = step.number; break;
      case Step::Add: d = a + b; break;
      case Step::Multiply: d = a * b; break;
      case Step::Select: d = a < b ? b - a : d; break;
      case Step::Store: cells[step.number % kCells] = a; break;
      case Step::Load: d = cells[step.number % kCells]; break;
      case Step::LoadIndexed: d = cells[a % kCells]; break;
      case Step::Call: d = a % 2 == 1 ? 3 * a + 1 : a / 2; break;
      default:
        if (step.number < next ? a < b && --fuel > 0 : a < b || step.kind == Step::Jump) next = step.number;
    }
  }
  results.insert(results.end(), registers.begin(), registers.begin() + 4);
}

TEST(RandomPrograms, GiveWhatEachThreadWouldAlone) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const std::vector<Step> steps = randomSteps(random);
    const std::string ptx = ptxOf(steps);
    std::vector<unsigned> expected;
    for (unsigned thread = 0; thread < kThreads; ++thread) evaluate(steps, thread, expected);

    Device device(ptx);
    const Address results = device.allocate(expected.size() * sizeof(unsigned));
    const emulator::LaunchResult result = device.run("random", 1, kThreads, {results});
    ASSERT_EQ(result.error, emulator::KernelError::None) << result.unsupported.what;
    ASSERT_TRUE(result.faults.empty()) << ptx;
    ASSERT_EQ(device.download<unsigned>(results, expected.size()), expected) << ptx;
  }
}

}  // namespace
}  // namespace memlane::testing
