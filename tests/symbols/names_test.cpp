#include "core/symbols/names.h"

#include <gmock/gmock.h>

#include "core/symbols/declarations.h"

namespace memlane::symbols {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Names, FunctionsLoseTheirSignatures) {
  EXPECT_EQ(functionName("_Z5scaleIfEvPT_i"), "scale");
  EXPECT_EQ(functionName("_ZN12_GLOBAL__N_14blurEPFviE"), "blur");
  EXPECT_EQ(functionName("_ZNSt6vectorIfSaIfEE6resizeEm"), "std::vector::resize");
  EXPECT_EQ(functionName("_Z4eachIZZ4mainENKUlvE_clEvEUlfE_EviT_"), "each");
  EXPECT_EQ(functionName("_Znam"), "operator new[]");
  EXPECT_EQ(functionName("_ZN3AddclEii"), "Add::operator()");
  EXPECT_EQ(functionName("__nv_static_24__c270201a_5_u1_cu__Z1kPi__Z1tIiEvPT_i"), "t");
  EXPECT_EQ(functionName("f"), "f");
}

TEST(Names, VariablesLoseTheirFunctions) {
  EXPECT_EQ(variableName("_ZZ10countBandsPKiiPiE10blockBands"), "blockBands");
  EXPECT_EQ(variableName("_ZZ1kvE4tile_0"), "tile");
  EXPECT_EQ(variableName("_ZN7physics7gravityE"), "physics::gravity");
  EXPECT_EQ(variableName("i"), "i");
}

TEST(Names, TypesAreSpelledAsUsersDo) {
  EXPECT_EQ(tidied("std::vector<std::vector<long int, std::allocator<long int> >, std::allocator<std::vector<long int, "
                   "std::allocator<long int> > > >"),
            "std::vector<std::vector<long>>");
  EXPECT_EQ(tidied("std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"), "std::string");
  EXPECT_EQ(tidied("thrust::THRUST_300001_SM_800_NS::device_ptr<long long unsigned int>"),
            "thrust::device_ptr<unsigned long long>");
}

TEST(Declarations, GiveTheNamesOfParameters) {
  constexpr std::string_view kText = R"(void blur(int decoy);
__global__ void __launch_bounds__(256, 2)
blur(const float* __restrict__ in,  // source, (unpadded)
     float (*rows)[N + 1], unsigned int, ns::Pair<int, float> pair, struct Cell,
     int (*pick)(int a, int b), /* x, */ size_t pitch = sizeof(float), Cell cells[]) {})";
  EXPECT_THAT(parameterNames(kText, 2, "blur"), ElementsAre("in", "rows", "", "pair", "", "pick", "pitch", "cells"));
  EXPECT_THAT(parameterNames("void k() {}", 1, "k"), IsEmpty());
  EXPECT_THAT(parameterNames("void k(int a", 9, "k"), IsEmpty());
}

}  // namespace
}  // namespace memlane::symbols
