// Runs checked twins on the emulated device, which here stands in for a GPU: what it finds by itself is ignored.
#pragma once

#include <gmock/gmock.h>

#include "core/gpu_checks/host/checker.h"
#include "core/gpu_checks/instrument/instrument.h"
#include "core/record/address.h"
#include "core/trace/codec.h"
#include "tests/kernel/device.h"

namespace memlane::testing {

inline const std::string& withTwins(const std::string& name) {
  static std::map<std::string, std::string> texts;
  const std::string& ptx = compiledKernels(name + ".optimized");
  if (!texts.contains(name)) texts[name] = ptx + gpu_checks::checkedTwins(ptx, contentsOf(HOOKS));
  return texts[name];
}

class EmulatedGpu : public gpu_checks::Gpu {
 public:
  explicit EmulatedGpu(Device& device) : device_(&device) {}

  std::optional<layout::Range> grow(std::uint64_t size) override {
    if (size > room) return std::nullopt;
    room -= size;
    device_->allocate(1);  // so that no lease spans two blocks
    return layout::Range{device_->allocate(size), size};
  }
  gpu_checks::FaultLog* createLog() override {
    const emulator::Block* block = device_->memory.allocate(trace::MemoryKind::Pinned, sizeof(gpu_checks::FaultLog));
    return record::pointerTo<gpu_checks::FaultLog>(block->range.address);
  }
  void upload(Address destination, std::span<const std::byte> bytes) override {
    device_->memory.write(destination, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  }
  void clear(layout::Range range) override { device_->memory.fill(range, 0); }
  void mark(Address words, const gpu_checks::Rows& rows) override {
    const std::pair arguments(words, rows);
    device_->processor.run({.kernel = device_->module.kernel(gpu_checks::kMarkingKernel),
                            .grid = {2, 1, 1},
                            .block = {32, 1, 1},
                            .arguments = {reinterpret_cast<const std::uint8_t*>(&arguments), sizeof arguments}});
  }
  bool download(Address source, std::span<std::byte> bytes) override {
    device_->memory.read(source, {reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()});
    return true;
  }

  std::uint64_t room = 64 * record::kMiB;

 private:
  Device* device_;
};

/// With the kernels of tests/kernel/kernels/checks.cu.
class Twins : public ::testing::Test {
 public:
  using Kind = trace::KernelFault::Kind;
  using Findings = gpu_checks::Findings;

  Address allocate(std::uint64_t size, emulator::Rows rows = {}) {
    const Address address = device.allocate(size, rows);
    blocks.add({{address, size, rows.width, rows.pitch}}, true);
    return address;
  }
  template <class T>
  Address upload(const std::vector<T>& values) {
    const Address address = device.upload(values);
    blocks.add({{address, values.size() * sizeof(T)}}, false);
    return address;
  }
  /// 128 of them fill a block's 512 bytes, so that the next block follows with no gap.
  Address zeros(std::size_t count = 128) { return upload(std::vector<int>(count)); }
  /// Of 64 ints, only the first `count` are written.
  Address partly(std::uint64_t count) {
    const Address address = allocate(256);
    device.memory.fill({address, 4 * count}, 1);
    blocks.written({address, 4 * count});
    return address;
  }

  gpu_checks::Description describe(const std::string& kernel) {
    const layout::Range range = device.module.variable(kernel + std::string(gpu_checks::kDescriptionSuffix))->range;
    return trace::Decoder(device.download<std::uint8_t>(range.address, range.size)).next<gpu_checks::Description>();
  }

  Findings run(const std::string& name, unsigned blockCount, unsigned threads,
               const std::vector<std::uint64_t>& arguments, std::uint32_t sharedBytes = 0) {
    const auto kernel = std::make_shared<gpu_checks::Description>(describe(name));
    const emulator::Kernel& twin = *device.module.kernel(name + std::string(gpu_checks::kTwinSuffix));
    trace::Launch shape{0, {blockCount, 1, 1}, {threads, 1, 1}, sharedBytes};
    trace::Bytes bytes(twin.argumentBytes);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto* first = reinterpret_cast<const std::uint8_t*>(&arguments[i]);
      std::ranges::copy(shape.arguments.emplace_back(first, first + twin.parameters[i].size),
                        &bytes[twin.parameters[i].offset]);
    }
    const auto shared = gpu_checks::SharedPlan::of(*kernel, sharedBytes, true);
    const gpu_checks::CheckedLaunch launch = checker.prepare(kernel, shape, shared, true).value();
    std::memcpy(&bytes[twin.parameters.back().offset], &launch.parameter, twin.parameters.back().size);
    const emulator::LaunchResult result = device.processor.run({&twin, shape.grid, shape.block, shared.bytes, bytes});
    EXPECT_NE(result.error, emulator::KernelError::Unsupported) << result.unsupported.what;
    using gpu_checks::Ending;
    const Ending failure =
        result.error == emulator::KernelError::IllegalAddress ? Ending::IllegalAddress : Ending::Failed;
    return checker.judge(launch, result.error == emulator::KernelError::None ? Ending::Completed : failure);
  }

  std::vector<layout::Range> unwritten(layout::Range range) {
    std::vector<layout::Range> ranges;
    blocks.visitUnwritten(range, [&](layout::Range gap) { ranges.push_back(gap); });
    return ranges;
  }

  static void expectSilent(const Findings& findings) {
    EXPECT_TRUE(findings.effects.has_value());
    for (const trace::RawKernelFault& raw : findings.faults) {
      ADD_FAILURE() << "a fault of kind " << static_cast<int>(raw.fault.kind) << " on line " << raw.chain.at(0).line;
    }
  }

  static trace::KernelFault onlyFault(const Findings& findings, Kind kind) {
    EXPECT_EQ(findings.faults.size(), 1U);
    const trace::KernelFault fault = findings.faults.at(0).fault;
    EXPECT_EQ(fault.kind, kind);
    return fault;
  }

  Device device{withTwins("checks")};
  EmulatedGpu gpu{device};
  gpu_checks::Blocks blocks;
  gpu_checks::Checker checker{gpu, blocks};
};

}  // namespace memlane::testing
