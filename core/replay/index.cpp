// Builds the index from a trace's records.
#include "core/replay/index.h"

#include <set>
#include <utility>

#include "core/replay/builtin_types.h"
#include "core/replay/record_repair.h"

namespace memlane::replay {
namespace {

/// Moves a symbol whose place on a GPU was never learnt to addresses that nothing real can have.
constexpr Address kUnplacedSymbol = Address{1} << 62;

constexpr std::size_t kCachedChunks = 1024;

template <class Record>
constexpr bool kLiesInStep = std::is_same_v<Record, trace::Call> || std::is_same_v<Record, trace::Result> ||
                             std::is_same_v<Record, trace::KernelEffects>;

template <class Action>
bool isOfKind(const trace::Call& call, MemoryKind kind) {
  const auto* action = std::get_if<Action>(&call.action);
  return action != nullptr && action->kind == kind;
}

bool canFree(MemoryKind function, MemoryKind block) {
  return function == block || (function == MemoryKind::Device && block == MemoryKind::Managed);
}

}  // namespace

/// Takes the records in one pass and follows the blocks in a second, since a call's result, a kernel's effects and a
/// symbol's address can all come long after the call.
class History::Index::Builder {
 public:
  explicit Builder(Index& index) : index_(index) {}

  void add(trace::Run run) { index_.run = std::move(run); }
  void add(trace::Type&& type) { index_.types.try_emplace(type.id, std::move(type)); }
  void add(trace::Stack&& stack) { index_.stacks.try_emplace(stack.id, std::move(stack)); }
  void add(trace::Kernel&& kernel) { index_.kernels.try_emplace(kernel.id, std::move(kernel)); }
  void add(trace::Globals globals) { std::ranges::move(globals.variables, std::back_inserter(index_.globals)); }
  void add(trace::DeviceInfo device) { index_.device = std::move(device); }
  void add(trace::Symbol symbol) { symbols_[symbol.hostAddress] = std::move(symbol); }
  void add(const trace::Output& output) { index_.output += output.text; }
  void add(trace::Ending ending) { index_.ending = std::move(ending); }
  void add(trace::Annotation annotation) { annotations_.emplace_back(nextStep(), std::move(annotation)); }

  void add(trace::Source source) {
    if (index_.sources.size() == trace::kMostSources) {
      throw trace::FormatError("it is past the limit of " + std::to_string(trace::kMostSources) + " sources");
    }
    index_.sources.push_back(std::move(source));
  }

  void add(trace::Snapshot snapshot) {
    snapshots_.push_back(snapshot);
    // What deferred work wrote is also the outcome of the wait that it finished in.
    const Step* latest = find(lastCall_);
    if (snapshot.call == lastCall_ || snapshot.phase != Phase::After || latest == nullptr) return;
    snapshot.call = lastCall_;
    if (latest->as<trace::Order>() != nullptr) snapshots_.push_back(snapshot);
  }

  void add(trace::Remark remark) {
    if (remarks_.insert(remark.text).second) index_.remarks.push_back(std::move(remark.text));
  }

  void add(trace::Call call) {
    if (call.id <= lastCall_) throw trace::FormatError("its calls are out of order");
    lastCall_ = call.id;
    const auto stack = index_.stacks.find(call.stack);
    const bool byUser = stack != index_.stacks.end() && !stack->second.frames.empty();
    const bool onHeap =
        isOfKind<trace::Allocate>(call, MemoryKind::Heap) || isOfKind<trace::Free>(call, MemoryKind::Heap);
    if (onHeap && !byUser) {
      index_.budget.take(sizeof(Step));
      hidden_.try_emplace(lastCall_, nextStep(), Step{std::move(call)});
    } else {
      index_.steps.add(std::move(call));
    }
  }

  void add(trace::Result result) {
    if (const StepIndex at = result.address != 0 ? index_.steps.find(result.call) : kNoStep;
        at != kNoStep && at + 1 < nextStep()) {
      returnedAfter_[at] = nextStep() - 1;
    }
    if (Step* step = find(std::exchange(result.call, 0))) step->result = std::move(result);
  }
  void add(trace::KernelEffects effects) {
    if (Step* step = find(std::exchange(effects.call, 0))) step->effects = std::move(effects);
  }
  void add(trace::KernelFault fault) {
    if (Step* step = find(std::exchange(fault.call, 0))) step->faults.push_back(std::move(fault));
  }

  void finish() {
    repairTypes(index_.types);
    index_.steps.settle();
    addSymbols();
    for (Step& step : index_.steps.distinct()) placeSymbolSide(step);
    auto hidden = hidden_.begin();
    for (StepIndex at = 0; at <= nextStep(); ++at) {
      for (; hidden != hidden_.end() && hidden->second.first == at; ++hidden) {
        followBlocks(hidden->second.second, kNoStep, before(at));
      }
      if (at == nextStep()) break;

      followBlocks(index_.steps[at], at, after(at));
      for (; !postponed_.empty() && postponed_.begin()->first == at; postponed_.erase(postponed_.begin())) {
        followBlocks(index_.steps[postponed_.begin()->second], postponed_.begin()->second, after(at));
      }
      addWrites(at);
    }
    for (auto& [step, annotation] : annotations_) {
      if (const Allocation* block = index_.latestAllocationAt(annotation.address, before(step))) {
        index_.allocations[block - index_.allocations.data()].annotation = std::move(annotation);
      }
    }
    for (const trace::Snapshot& snapshot : snapshots_) place(snapshot);
  }

 private:
  [[nodiscard]] StepIndex nextStep() const { return index_.steps.size(); }

  Step* find(trace::CallId call) {
    if (const StepIndex step = index_.steps.find(call); step != kNoStep) return &index_.steps.edit(step);
    const auto hidden = hidden_.find(call);
    return hidden == hidden_.end() ? nullptr : &hidden->second.second;
  }

  void addAllocation(Allocation allocation) {
    index_.allocationsByRange.add(allocation.range, allocation.from, index_.allocations.size());
    index_.allocations.push_back(std::move(allocation));
  }

  void addSymbols() {
    for (const auto& [standIn, symbol] : symbols_) {
      const Address address = symbol.deviceAddress != 0 ? symbol.deviceAddress : standIn | kUnplacedSymbol;
      addAllocation({.kind = symbol.kind, .range = {address, symbol.size}, .symbol = symbol});
    }
    index_.symbolCount = symbols_.size();
  }

  void placeSymbolSide(Step& step) const {
    auto* copy = std::get_if<trace::Copy>(&step.call.action);
    if (copy == nullptr || !(copy->toSymbol || copy->fromSymbol)) return;
    Address& address = copy->toSymbol ? copy->destination.address : copy->source.address;
    const Allocation* block = index_.symbolStandingAt(address);
    if (block != nullptr && block->symbol->hostAddress == address) address = block->range.address + copy->symbolOffset;
  }

  void followBlocks(const Step& step, StepIndex at, When when) {
    if (step.failed()) return;
    if (const auto* allocate = step.as<trace::Allocate>(); allocate != nullptr && step.result) {
      open(*allocate, *step.result, at, when);
    } else if (const auto* free = step.as<trace::Free>()) {
      const auto block = live_.find(free->address);
      if (block != live_.end() && canFree(free->kind, index_.allocations[block->second].kind)) close(block, at, when);
    } else if (const auto* order = step.as<trace::Order>();
               order != nullptr && order->kind == trace::Order::Kind::Reset) {
      for (auto block = live_.begin(); block != live_.end();) {
        block = index_.allocations[block->second].kind == MemoryKind::Heap ? std::next(block) : close(block, at, when);
      }
    }
  }

  void open(const trace::Allocate& request, const trace::Result& result, StepIndex at, When when) {
    if (result.address == 0 || request.kind == MemoryKind::Registered) return;
    const std::uint64_t pitch = std::max(request.pitched ? result.pitch : 0, request.width);
    const Region rows{result.address, request.width, request.height, request.depth, pitch, pitch * request.height};
    const Range range{result.address, Region{0, pitch, request.height, request.depth}.byteCount()};
    if (!canExist(range)) return;
    // While the call was under way, another thread may have freed the block whose place it was given.
    if (const auto returned = returnedAfter_.extract(at); returned && overlapsLiveBlock(range)) {
      postponed_.emplace(returned.mapped(), at);
      return;
    }
    // A library may have freed an earlier block here unseen.
    for (auto stale = live_.lower_bound(range.address); stale != live_.end() && range.contains(stale->first);) {
      stale = close(stale, kNoStep, when);
    }
    live_[range.address] = index_.allocations.size();
    addAllocation({request.kind, range, request.pitched ? std::optional(rows) : std::nullopt, at, kNoStep, when});
  }

  [[nodiscard]] bool overlapsLiveBlock(Range range) const {
    const auto beyond = live_.lower_bound(range.end());
    return beyond != live_.begin() && index_.allocations[std::prev(beyond)->second].range.overlaps(range);
  }

  using LiveBlocks = std::map<Address, std::size_t>;

  LiveBlocks::iterator close(LiveBlocks::iterator block, StepIndex at, When when) {
    index_.allocations[block->second].freed = at;
    index_.allocations[block->second].until = when;
    return live_.erase(block);
  }

  void addWrites(StepIndex at) {
    for (std::uint32_t place = 0; const Write& write : index_.writesOf(at)) {
      index_.writes.add(write.region.span(), after(at), place++);
    }
    const Step& step = index_.steps[at];
    if (step.as<trace::Launch>() != nullptr && !step.failed() && !step.effects) index_.opaqueLaunches.push_back(at);
  }

  void place(const trace::Snapshot& snapshot) {
    const When when{index_.steps.find(snapshot.call), snapshot.phase};
    if (when.step == kNoStep) return;
    const Allocation* block = index_.latestAllocationAt(snapshot.range.address, when);
    if (block != nullptr && isDevice(block->kind) && block->liveAt(when)) {
      index_.deviceSnapshots.add(snapshot.range, when, snapshot.chunk);
    } else {
      index_.hostSnapshots[when.step].push_back(snapshot);
      if (when.phase == Phase::Before) index_.steps.edit(when.step).captured = true;
    }
  }

  Index& index_;
  trace::CallId lastCall_ = 0;
  std::map<trace::CallId, std::pair<StepIndex, Step>> hidden_;  ///< heap calls that are no steps, with the next step
  std::map<Address, trace::Symbol> symbols_;
  std::vector<std::pair<StepIndex, trace::Annotation>> annotations_;
  std::vector<trace::Snapshot> snapshots_;
  std::set<std::string> remarks_;
  LiveBlocks live_;
  std::map<StepIndex, StepIndex> returnedAfter_;   ///< for allocations during which other threads started calls
  std::multimap<StepIndex, StepIndex> postponed_;  ///< the reverse, for those whose block is yet to be opened
};

void History::Index::build() {
  for (const trace::Type& type : builtinTypes()) types.emplace(type.id, type);
  Builder builder(*this);
  reader.readRecords([&](trace::Record&& record) {
    const auto add = [&]<class Held>(Held&& held) {
      budget.take((kLiesInStep<Held> ? 0 : sizeof held) + MemoryBudget::heldBy(held));
      if (repair(held)) builder.add(std::forward<Held>(held));
    };
    std::visit(add, std::move(record));
  });
  if (!run) throw trace::FormatError("it ends within its header");
  builder.finish();
}

const Allocation* History::Index::latestAllocationAt(Address address, When when) const {
  std::optional<std::size_t> latest;
  allocationsByRange.visit({address, 1}, when,
                           [&](Range, auto past) { latest = std::max(latest.value_or(0), past.back().value); });
  return latest ? &allocations[*latest] : nullptr;
}

const Allocation* History::Index::symbolStandingAt(Address address) const {
  const auto symbols = std::span(allocations).first(symbolCount);
  const auto standIn = [](const Allocation& block) { return block.symbol->hostAddress; };
  const auto next = std::ranges::upper_bound(symbols, address, {}, standIn);
  if (next == symbols.begin()) return nullptr;
  const Allocation& block = *std::prev(next);
  // A __managed__ variable's stand-in is a pointer to it.
  const std::uint64_t size = block.kind == MemoryKind::Managed ? sizeof(Address) : block.range.size;
  return Range{standIn(block), size}.contains(address) ? &block : nullptr;
}

std::vector<Write> History::Index::writesOf(StepIndex index) const {
  const Step& step = steps[index];
  std::vector<Write> found;
  const auto add = [&](const Region& region, bool certain) {
    if (!region.empty()) found.push_back({index, region, certain});
  };
  if (const auto* allocate = step.as<trace::Allocate>(); allocate != nullptr && allocate->holder != 0) {
    add({allocate->holder, sizeof(Address)}, step.succeeded());
  }
  if (step.failed()) return found;
  if (const auto* copy = step.as<trace::Copy>()) add(copy->destination, step.succeeded());
  if (const auto* fill = step.as<trace::Fill>()) add(fill->destination, step.succeeded());
  if (const auto* library = step.as<trace::LibraryCall>()) {
    for (const trace::Operand& operand : library->operands) {
      if (operand.access != trace::Access::Read) add(operand.region, step.succeeded());
    }
  }
  if (step.effects && step.as<trace::Launch>() != nullptr) {
    for (std::uint32_t place = 0; place < step.effects->written.size(); ++place) {
      found.push_back(writeAt({after(index), place}));
    }
  } else if (const auto* launch = step.as<trace::Launch>()) {
    for (const Address pointer : wordsOf(*launch)) {
      const Allocation* block = latestAllocationAt(pointer, before(index));
      if (block != nullptr && block->liveAt(before(index)) && !isPageable(block->kind)) {
        add({block->range.address, block->range.size}, false);
      }
    }
  }
  return found;
}

Write History::Index::writeAt(const RangeIndex<std::uint32_t>::Entry& entry) const {
  const Step& step = steps[entry.when.step];
  // A kernel can have thousands, which need not all be listed to get one.
  if (!step.effects || step.as<trace::Launch>() == nullptr) return writesOf(entry.when.step)[entry.value];
  const Range range = step.effects->written[entry.value];
  return {entry.when.step, {range.address, range.size}, step.effects->exact};
}

StepIndex History::Index::lastOpaqueLaunch(When when) const {
  const auto next = std::ranges::upper_bound(opaqueLaunches, when, {}, after);
  return next == opaqueLaunches.begin() ? kNoStep : *std::prev(next);
}

std::shared_ptr<const trace::Bytes> History::Index::chunk(trace::ChunkId id) const {
  const std::scoped_lock lock(chunkMutex_);
  if (recentChunks_.size() >= kCachedChunks) recentChunks_.clear();
  auto& bytes = recentChunks_[id];
  if (!bytes) bytes = std::make_shared<trace::Bytes>(reader.chunk(id));
  return bytes;
}

}  // namespace memlane::replay
