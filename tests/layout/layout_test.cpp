#include "core/layout/layout.h"

#include <gtest/gtest.h>

#include <map>

#include "core/layout/transfer.h"
#include "tests/layout/random_shape.h"

namespace memlane::layout {
namespace {

using Owners = std::map<std::pair<std::size_t, std::uint64_t>, Index>;

Owners ownersOfBytes(const Layout& layout) {
  Owners owners;
  for (std::uint64_t cell = 0; cell < layout.rowCount() * layout.shape().columns; ++cell) {
    const Index index{cell / layout.shape().columns, cell % layout.shape().columns};
    for (std::size_t piece = 0; piece < layout.pieces().size(); ++piece) {
      const auto place = layout.placeOf(index, piece);
      for (std::uint64_t byte = 0; place && byte < layout.pieces()[piece].size; ++byte) {
        EXPECT_TRUE(owners.emplace(std::pair{place->part, place->offset + byte}, index).second) << "elements overlap";
      }
    }
  }
  return owners;
}

TEST(Layout, IndexAndAddressAgreeAndElementsNeverOverlap) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    const Shape shape = randomShape(random);
    const Layout layout(kinds()[trial % kinds().size()].kind, shape, (shape.columns * 24) + (random() % 9));
    Owners owners = ownersOfBytes(layout);
    for (std::size_t part = 0; part < layout.partCount(); ++part) {
      for (std::uint64_t offset = 0; offset < layout.part(part).size(); ++offset) {
        const auto owner = owners.extract({part, offset});
        ASSERT_EQ(layout.indexAt({part, offset}), owner ? std::optional(owner.mapped()) : std::nullopt) << trial;
      }
    }
    ASSERT_TRUE(owners.empty()) << "an element lies outside its block in trial " << trial;
  }
}

TEST(Layout, PlacesElementsAsTheTextbookFormulasDo) {
  const Shape floats{Element::Float, 6, 5};
  EXPECT_EQ(Layout(Kind::Flat, floats).placeOf({2, 3}), (Place{0, 52}));
  EXPECT_EQ(Layout(Kind::ColumnMajor, floats).placeOf({2, 3}), (Place{0, 80}));
  EXPECT_EQ(Layout(Kind::Pitched, floats, 512).placeOf({2, 3}), (Place{0, 1036}));
  EXPECT_EQ(Layout(Kind::Pitched, {Element::Float, 6, 5, 2}, 512).placeOf({8, 3}), (Place{0, 3072 + 1036}));
  EXPECT_EQ(Layout(Kind::Jagged, floats).placeOf({2, 3}), (Place{3, 12}));
  EXPECT_EQ(Layout(Kind::Aos, {Element::Particle, 6, 5}).placeOf({2, 3}), (Place{0, 312}));
  EXPECT_EQ(Layout(Kind::Soa, {Element::Particle, 6, 5}).placeOf({2, 3}, 1), (Place{1, 104}));

  const Layout sparse(Kind::Csr, {Element::Double, 2, 4, 1, {0, 1, 3}, {2, 3, 0}});
  EXPECT_EQ(sparse.placeOf({1, 0}), (Place{2, 16}));
  EXPECT_EQ(sparse.placeOf({1, 1}), std::nullopt);
}

TEST(Layout, RefusesSizesThatOverflow) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const auto rowBits = 1 + (random() % 62);
    const Shape shape{Element::UInt8, (1ULL << rowBits) + (random() % 2), (1ULL << (63 - rowBits)) + (random() % 2)};
    EXPECT_THROW(Layout(kinds()[trial % kinds().size()].kind, shape), std::length_error);
  }
  EXPECT_THROW(Layout(Kind::Pitched, {Element::Float, 1ULL << 32, 1}, 1ULL << 32), std::length_error);
  EXPECT_THROW(Layout(Kind::Csr, {Element::UInt8, 1 << 16, 1 << 15}), std::length_error);
}

TEST(Layout, RefusesShapesThatContradictThemselves) {
  EXPECT_THROW(Layout(Kind::Pitched, {Element::Float, 2, 5}, 19), std::invalid_argument);
  EXPECT_THROW(Layout(Kind::Jagged, {Element::Float, 2, 5, 1, {0, 6, 7}}), std::invalid_argument);
  EXPECT_THROW(Layout(Kind::Flattened, {Element::Float, 2, 5, 1, {0, 3, 2}}), std::invalid_argument);
  EXPECT_THROW(Layout(Kind::Csr, {Element::Float, 1, 5, 1, {0, 1}, {5}}), std::invalid_argument);
}

TEST(Transfer, TakesTheFewestCalls) {
  const auto plan = [](Kind to, Kind from, std::uint64_t depth = 1) {
    const Shape shape{Element::Float3, 6, 5, depth};
    return planTransfers(Layout(to, shape, 512), Layout(from, shape, 64));
  };
  EXPECT_EQ(plan(Kind::Flattened, Kind::Flat)->at(0).source, (Region{0, 360}));
  EXPECT_EQ(plan(Kind::Pitched, Kind::Flat)->at(0).dimensions(), 2);
  EXPECT_EQ(plan(Kind::Pitched, Kind::Flat, 2)->at(0).dimensions(), 3);
  EXPECT_EQ(plan(Kind::Jagged, Kind::Pitched)->size(), 6);
  EXPECT_EQ(plan(Kind::Soa, Kind::Soa)->size(), 3);
  EXPECT_FALSE(plan(Kind::Soa, Kind::Aos));
  EXPECT_FALSE(plan(Kind::ColumnMajor, Kind::Flat));
}

}  // namespace
}  // namespace memlane::layout
