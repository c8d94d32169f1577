#include <gmock/gmock.h>

#include <cstring>

#include "core/lab/mistakes.h"
#include "core/lab/placed_matrix.h"
#include "core/matrix/file.h"
#include "core/run/run.h"
#include "tests/lab/outcome.h"

namespace memlane::lab {
namespace {

using layout::Kind;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using trace::DeviceKind;

class OnEachDevice : public ::testing::TestWithParam<DeviceKind> {
 protected:
  void SetUp() override {
    if (GetParam() == DeviceKind::Gpu && chooseDevice(run::DeviceChoice::Auto) != DeviceKind::Gpu) {
      GTEST_SKIP() << "there is no GPU";
    }
    lab_.emplace(Settings{GetParam()});
  }
  Lab& lab() { return *lab_; }
  Outcome run(const Experiment& experiment) { return outcomeOf(*lab_, experiment); }

 private:
  std::optional<Lab> lab_;
};

INSTANTIATE_TEST_SUITE_P(Lab, OnEachDevice, ::testing::Values(DeviceKind::Emulated, DeviceKind::Gpu),
                         [](const auto& info) { return info.param == DeviceKind::Gpu ? "gpu" : "emulated"; });

std::vector<std::string> stepsOf(const replay::History& history) {
  std::vector<std::string> steps(history.stepCount());
  for (replay::StepIndex step = 0; step < history.stepCount(); ++step) steps[step] = history.label(step);
  return steps;
}

/// The float in `range` once the first copy has been made, if it was recorded.
std::optional<float> uploaded(const replay::History& history, layout::Range range) {
  replay::StepIndex step = 0;
  while (history.step(step).as<trace::Copy>() == nullptr) ++step;
  const replay::Contents contents = history.read(range, replay::after(step));
  float value = 0;
  std::memcpy(&value, contents.bytes.data(), sizeof value);
  return contents.known() ? std::optional(value) : std::nullopt;
}

TEST_P(OnEachDevice, EveryPairOfLayoutsComesBackIntactWithNoFinding) {
  int turn = 0;
  for (const auto& host : layout::kinds()) {
    for (const auto& device : layout::kinds()) {
      for (RoundTrip trip : {RoundTrip{.rows = 1, .columns = 1}, RoundTrip{.rows = 5, .columns = 131},
                             RoundTrip{.rows = 3, .columns = 7, .depth = 2}, RoundTrip{.columns = 3, .ragged = true}}) {
        ++turn;
        trip.element = layout::elements()[(turn + (turn / 4)) % layout::elements().size()].element;
        trip.memory = buffers::kHostMemories[turn % 3];
        trip.host = host.kind;
        trip.device = device.kind;
        const Outcome outcome = run(trip);
        EXPECT_TRUE(outcome.reply.cameBackIntact) << host.name << " and " << device.name << ", turn " << turn;
        EXPECT_THAT(outcome.rules, IsEmpty()) << host.name << " and " << device.name << ", turn " << turn;
      }
    }
  }
}

TEST_P(OnEachDevice, EachTraceHoldsItsOwnExperimentAloneAndInFull) {
  const RoundTrip trip;
  for (int edit = 0; edit < 400; ++edit) {
    const Outcome outcome = run(trip);
    ASSERT_THAT(stepsOf(outcome.history),
                ElementsAre("malloc", "cudaMallocPitch", "cudaMemcpy2D", "cudaMemcpy2D", "cudaFree", "free"))
        << "edit " << edit;
    const layout::Range element = PlacedMatrix::onDevice(trip, outcome.reply).bytesOf({2, 3}).at(0);
    ASSERT_EQ(uploaded(outcome.history, element), 2.3F) << "edit " << edit;
  }
}

TEST_P(OnEachDevice, ClassicMistakesAreNamedAndDoNoLastingHarm) {
  const std::map<std::string_view, std::string> expected{
      {"address-as-source", "address-of-pointer"}, {"address-as-destination", "address-of-pointer"},
      {"swapped-pitches", "pitch-mismatch"},       {"height-in-bytes", "pitch-mismatch"},
      {"width-in-elements", "pitch-mismatch"},     {"flat-into-pitched", "pitch-mismatch"},
      {"jagged-as-flat", "jagged-as-flat"},        {"wrong-direction", "copy-direction"}};
  lab().keepSpare();
  for (const Mistake& mistake : mistakes()) {
    const RoundTrip setting = settingFor(mistake, {});
    const Outcome right = run(setting);
    EXPECT_TRUE(right.reply.cameBackIntact && right.rules.empty()) << "before " << mistake.name;
    EXPECT_THAT(run(commit(mistake, setting, right.reply)).rules, ElementsAre(expected.at(mistake.name)))
        << mistake.name;
  }
}

TEST_P(OnEachDevice, AnEditedCallThatIsRightIsSilent) {
  RoundTrip trip;
  trip.call = rightUpload(trip, run(trip).reply);
  EXPECT_EQ(trip.call, (CopyCall{true, Operand::Device, 512, Operand::Host, 20, 20, 6}));
  EXPECT_THAT(run(trip).rules, IsEmpty());
  trip.call = reversed(*trip.call);
  EXPECT_THAT(run(trip).rules, IsEmpty());
}

TEST_P(OnEachDevice, KernelsGiveTheirValuesWithNoFinding) {
  const auto valuesOf = [&](const Experiment& experiment) {
    const Outcome outcome = run(experiment);
    EXPECT_THAT(outcome.rules, IsEmpty());
    const auto values = doublesIn(outcome.reply.values);
    return std::vector(values.begin(), values.end());
  };
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  EXPECT_THAT(valuesOf(diagonalOf(matrix::parse(banner + "3 4 4\n1 1 1\n1 3 9\n1 1 2\n3 3 5\n"))),
              ElementsAre(3, 0, 5));
  EXPECT_THAT(valuesOf(diagonalOf(matrix::parse(banner + "2 2 0\n"))), ElementsAre(0, 0));
  EXPECT_THAT(valuesOf(diagonalOf(matrix::parse(banner + "0 0 0\n"))), IsEmpty());
  EXPECT_THAT(valuesOf(diagonalOf(matrix::parse("1.5-2i 7\n8 3i"))), ElementsAre(1.5, -2, 0, 3));
  for (const char* text : {"2 1\n1 2", "2 1i\n-1i 2"}) {
    EXPECT_THAT(valuesOf(eigenproblemOf(matrix::parse(text))), ElementsAre(DoubleNear(1, 1e-14), DoubleNear(3, 1e-14)));
  }
}

TEST(Lab, ThePitchAlignmentIsAModelAndSaysSo) {
  Lab lab({DeviceKind::Emulated, 32});
  const Outcome outcome = outcomeOf(lab, RoundTrip{});
  EXPECT_EQ(outcome.reply.device.pitch, 32);
  EXPECT_THAT(outcome.history.remarks(), ElementsAre(HasSubstr("model")));
  EXPECT_THROW(Lab({DeviceKind::Gpu, 32}), run::RequestError);
  EXPECT_THROW(Lab({DeviceKind::Emulated, 33}), run::RequestError);
}

TEST(Lab, AnEmulatedRunNeverHasARate) {
  Lab lab({});
  EXPECT_THROW(lab.measureUploadRates(), run::RequestError);
  EXPECT_THAT(uploadRatesIn(outcomeOf(lab, RoundTrip{}).history.remarks()), IsEmpty());
  const auto rates = uploadRatesIn({"Other.", "Measured upload of 4096 x 4000 floats in GB/s, flat, pinned: 53.5"});
  ASSERT_EQ(rates.size(), 1);
  EXPECT_EQ(rates[0].way, "flat, pinned");
  EXPECT_EQ(rates[0].gigabytesPerSecond, 53.5);
}

TEST(Lab, RefusesMatricesPastItsLimits) {
  Lab lab({});
  EXPECT_THAT([&] { outcomeOf(lab, RoundTrip{.rows = 1ULL << 32, .depth = 1ULL << 32}); },
              ThrowsMessage<run::RequestError>(HasSubstr("at most 65536 rows")));
  EXPECT_THAT([&] { outcomeOf(lab, RoundTrip{.columns = 1ULL << 62}); },
              ThrowsMessage<run::RequestError>(HasSubstr("at most 1 GiB")));
}

TEST(PlacedMatrix, SpellsOutTheAddressArithmetic) {
  const auto arithmetic = [](Kind kind, const RoundTrip& trip, layout::Index index) {
    return PlacedMatrix("m", kind, trip.shape(), {512}).arithmetic(index);
  };
  EXPECT_EQ(arithmetic(Kind::Pitched, {}, {2, 3}), "&m[2][3] = base + 2 × 512 + 3 × 4 = base + 1036");
  EXPECT_EQ(arithmetic(Kind::Pitched, {.depth = 2}, {8, 3}),
            "&m[1][2][3] = base + 1 × 3072 + 2 × 512 + 3 × 4 = base + 4108");
  EXPECT_EQ(arithmetic(Kind::ColumnMajor, {}, {2, 3}), "&m[2][3] = base + 3 × 24 + 2 × 4 = base + 80");
  EXPECT_EQ(arithmetic(Kind::Jagged, {}, {2, 3}), "&m[2][3] = m[2] + 3 × 4 = m[2] + 12");
  EXPECT_EQ(arithmetic(Kind::Flattened, {.ragged = true}, {2, 1}), "&m[2][1] = m.values + (9 + 1) × 4 = m.values + 40");
  EXPECT_EQ(arithmetic(Kind::Flattened, {.ragged = true}, {2, 3}), "m[2][3] is not stored");
}

}  // namespace
}  // namespace memlane::lab
