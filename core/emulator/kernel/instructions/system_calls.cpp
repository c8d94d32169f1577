// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/system_calls.h"

#include "core/emulator/kernel/instructions/device_printf.h"
#include "core/emulator/kernel/instructions/transfers.h"
#include "core/emulator/kernel/run/device_heap.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Kind = trace::KernelFault::Kind;

/// Reads memory on behalf of one lane's printf or assert.
class LaneReader : public PrintfSource {
 public:
  LaneReader(Warp& warp, unsigned lane, Address arguments = 0) : warp_(warp), lane_(lane), next_(arguments) {}

  U64 nextArgument(unsigned size) override {
    const Address address = alignUp(next_, size);
    next_ = address + size;
    U64 value = 0;
    if (const std::span<const std::uint8_t> bytes = bytesFrom(address); bytes.size() >= size) {
      std::memcpy(&value, bytes.data(), size);
    }
    if (kLocalWindow.contains(address)) {
      warp_.block().taints().use(warp_.localTaints(lane_).load(address - kLocalWindow.address, size));
    }
    return value;
  }

  std::string stringAt(Address address) override {
    if (address == 0) return "(null)";
    const std::span<const std::uint8_t> bytes = bytesFrom(address);
    if (bytes.empty()) {
      warp_.block().report(warp_, {Kind::NoBlock, warp_.thread(lane_), trace::Access::Read, {address, 1}, address});
      warp_.block().fail(KernelError::IllegalAddress);
    }
    return {bytes.begin(), std::ranges::find(bytes, 0)};
  }

 private:
  /// Up to the end of the region that holds `address`.
  std::span<const std::uint8_t> bytesFrom(Address address) {
    const std::optional<Region> region = warp_.block().checker().find(warp_, address);
    if (!region || region->freed) return {};
    return std::span(AccessChecker::bytesOf(warp_, *region, lane_), region->bounds.size)
        .subspan(address - region->bounds.begin);
  }

  Warp& warp_;
  unsigned lane_;
  Address next_;
};

using Arguments = std::array<U64, 4>;

U64 print(Warp& warp, unsigned lane, const Arguments& arguments) {
  if (arguments[0] == 0) return ~U64{0};
  LaneReader reader(warp, lane, arguments[1]);
  const Formatted formatted = formatPrintf(reader.stringAt(arguments[0]), reader);
  std::string& output = warp.block().outcome().output;
  if (output.size() < warp.block().grid().options().printfBytes) output += formatted.text;
  return formatted.arguments;
}

U64 allocate(Warp& warp, unsigned /*lane*/, const Arguments& arguments) {
  DeviceHeap* heap = warp.block().grid().regions().heap();
  return heap != nullptr ? heap->allocate(arguments[0]) : 0;
}

U64 release(Warp& warp, unsigned lane, const Arguments& arguments) {
  const Address pointer = arguments[0];
  const Regions& regions = warp.block().grid().regions();
  if (pointer == 0 || (regions.heap() != nullptr && regions.heap()->release(pointer))) return 0;
  const std::optional<Region> region = regions.find(pointer);
  const bool twice = region && region->freed;
  warp.block().report(warp, {twice ? Kind::Freed : Kind::NoBlock,
                             warp.thread(lane),
                             trace::Access::Write,
                             {pointer, 1},
                             pointer,
                             twice ? *region : Region{}});
  warp.block().fail(KernelError::LaunchFailure);
}

std::string bracketed(trace::Dim3 index) {
  return "[" + std::to_string(index.x) + "," + std::to_string(index.y) + "," + std::to_string(index.z) + "]";
}

U64 failAssertion(Warp& warp, unsigned lane, const Arguments& arguments) {
  const auto [condition, file, line, function] = arguments;
  ThreadBlock& block = warp.block();
  LaneReader reader(warp, lane);
  const std::string text = reader.stringAt(condition);
  block.outcome().errorOutput +=
      reader.stringAt(file) + ":" + std::to_string(line) + ": " + reader.stringAt(function) +
      ": block: " + bracketed(block.coordinates()) +
      ", thread: " + bracketed(coordinatesOf(warp.thread(lane), block.grid().launch().block)) + " Assertion `" + text +
      "` failed.\n";
  block.report(warp, {.kind = Kind::Assertion, .thread = warp.thread(lane), .region = {.name = text}});
  return 0;
}

using Service = U64 (*)(Warp& warp, unsigned lane, const Arguments& arguments);

constexpr auto kServices = std::to_array<std::pair<std::string_view, Service>>(
    {{"vprintf", print}, {"malloc", allocate}, {"free", release}, {"__assertfail", failAssertion}});

/// Its `uses` are the arguments.
class SystemCall : public Action {
 public:
  Next run(Warp& warp) const override {
    Lanes<U64> returned{};
    forEachLane(warp.lanes(), [&](unsigned lane) {
      Arguments arguments{};
      for (std::size_t i = 0; i < std::min(uses.size(), arguments.size()); ++i) {
        arguments[i] = warp.frame().value(uses[i], lane);
      }
      returned[lane] = service(warp, lane, arguments);
    });
    if (service == failAssertion) warp.block().fail(KernelError::Assert);
    warp.write(warp.frame(), results[0], &returned, warp.lanes());
    return Next::Continue;
  }

  Service service = nullptr;
};

ptx::Type typeOf(const Decoder& d, const ptx::Operand& variable) {
  return variable.kind == ptx::Operand::Kind::Frame && d.extent(variable).size == 8 ? kB64 : kB32;
}

}  // namespace

bool emitSystemCall(Decoder& d, std::string_view name) {
  const auto* found = std::ranges::find(kServices, name, &decltype(kServices)::value_type::first);
  if (found == kServices.end()) return false;
  SystemCall call;
  call.service = found->second;
  for (const ptx::Operand& argument : d.operands(2)) {
    const ptx::Type type = typeOf(d, argument);
    call.uses.push_back(d.temporary(true));
    emitLoad(d, describeFrameAccess(d, argument, type.bytes()), type, {call.uses.back()});
  }
  const Slot result = d.temporary(true);
  call.results = {result};
  d.act(std::move(call));
  for (const ptx::Operand& returned : d.operands(0)) {
    const ptx::Type type = typeOf(d, returned);
    emitStore(d, describeFrameAccess(d, returned, type.bytes()), type, {d.resize(result, type == kB64, false)});
  }
  return true;
}

}  // namespace memlane::emulator::kernel
