#include "core/emulator/memory/address_space.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <random>

namespace memlane::emulator {
namespace {

using layout::Range;
using ::testing::ElementsAre;
using trace::MemoryKind;

constexpr std::uint64_t kCapacity = 64U << 20U;

class DeviceMemory : public ::testing::Test {
 public:
  Address allocate(std::uint64_t size, MemoryKind kind = MemoryKind::Device) {
    return memory.allocate(kind, size)->range.address;
  }

  AddressSpace memory{kCapacity};
};

TEST_F(DeviceMemory, PlacesBlocksAsAGpuDoes) {
  const Address first = allocate(1);
  EXPECT_EQ(allocate(513), first + 512);
  EXPECT_EQ(allocate(5000), first + 512 + 1024);
  EXPECT_EQ(memory.used(), 512 + 1024 + 5120U);

  memory.fill({first, 1}, 9);
  memory.release(*memory.find(first));
  EXPECT_EQ(memory.findFreed(first)->range, (Range{first, 1}));
  EXPECT_EQ(allocate(2), first);
  EXPECT_FALSE(memory.findFreed(first));
  EXPECT_EQ(*memory.find(first)->bytes, 0);
}

TEST_F(DeviceMemory, OnlyDeviceBlocksCountAgainstTheCapacity) {
  EXPECT_EQ(memory.allocate(MemoryKind::Device, kCapacity + 1), nullptr);
  EXPECT_EQ(memory.allocate(MemoryKind::Pinned, ~std::uint64_t{0}), nullptr);
  EXPECT_NE(memory.allocate(MemoryKind::Device, kCapacity), nullptr);
  EXPECT_EQ(memory.allocate(MemoryKind::Device, 1), nullptr);
  EXPECT_NE(memory.allocate(MemoryKind::Pinned, kCapacity), nullptr);
}

TEST_F(DeviceMemory, TheHostFaultsOnDeviceAddressesAlone) {
  *reinterpret_cast<volatile char*>(allocate(1, MemoryKind::Managed)) = 1;
  const Address device = allocate(1);
  EXPECT_TRUE(memory.isDeviceAddress(device + 4096));
  EXPECT_DEATH(*reinterpret_cast<volatile char*>(device) = 1, "");
}

TEST_F(DeviceMemory, HostRangesAreRegisteredOnce) {
  std::array<std::uint8_t, 16> own{};
  const auto start = reinterpret_cast<Address>(own.data());
  EXPECT_NE(memory.registerHost({start + 4, 8}), nullptr);
  EXPECT_EQ(memory.registerHost({start, 5}), nullptr);
  EXPECT_NE(memory.registerHost({start, 4}), nullptr);
  EXPECT_THAT(memory.unwritten({start, 16}), ElementsAre());
}

TEST_F(DeviceMemory, WrittenBytesFollowFillsAndCopies) {
  constexpr std::uint64_t kSize = 9000;
  std::mt19937 random(1);
  const Address block = allocate(kSize);
  std::vector<char> written(kSize);
  for (int round = 0; round < 300; ++round) {
    const std::uint64_t size = random() % (round % 10 == 0 ? kSize : 200);
    const std::uint64_t to = random() % (kSize - size);
    const std::uint64_t from = random() % (kSize - size);
    std::vector<char> moved(written.begin() + from, written.begin() + from + size);
    if (random() % 3 == 0) {
      memory.fill({block + to, size}, 1);
      moved.assign(size, 1);
    } else {
      memory.copy(block + to, block + from, size);
    }
    std::ranges::copy(moved, written.begin() + to);

    std::vector<char> reported(kSize, 1);
    for (const Range gap : memory.unwritten({block - 10, kSize + 20})) {
      std::fill_n(reported.begin() + (gap.address - block), gap.size, 0);
    }
    ASSERT_EQ(reported, written) << round;
  }
}

TEST_F(DeviceMemory, ABlockThatWasWhollyWrittenCanBeUnwrittenAgain) {
  const Address full = allocate(100);
  memory.fill({full, 100}, 1);
  memory.copy(full + 10, allocate(5), 5);
  EXPECT_THAT(memory.unwritten({full, 100}), ElementsAre(Range{full + 10, 5}));
}

TEST(LimitedAddressSpace, ShrinksTheCapacity) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer needs terabytes of addresses";
#endif
  const auto allocateWithinLimit = [] {
    const rlimit limit{1U << 30U, 1U << 30U};
    setrlimit(RLIMIT_AS, &limit);
    AddressSpace memory(std::uint64_t{80} << 30U);
    _exit(memory.capacity() < limit.rlim_cur && memory.allocate(MemoryKind::Device, memory.capacity()) != nullptr ? 0
                                                                                                                  : 1);
  };
  EXPECT_EXIT(allocateWithinLimit(), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace memlane::emulator
