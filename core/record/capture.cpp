// SPDX-License-Identifier: MIT
#include "core/record/capture.h"

#include "core/record/guarded.h"
#include "core/record/steps.h"

namespace memlane::record {
namespace {

constexpr std::uint64_t kWholeBlock = 64 * kKiB;
constexpr std::uint64_t kWholeVariables = 256 * kKiB;  ///< also for tables of pointers
constexpr std::uint64_t kLargestStep = kMiB;           ///< no further block is added past this
constexpr std::size_t kMostBlocks = 256;
constexpr std::size_t kMostDeviceReads = 128;  ///< each costs a transfer on a GPU
constexpr std::uint64_t kRedZone = 128;        ///< a function that calls none keeps variables below its stack pointer
constexpr std::uint64_t kPieceOverhead = 32;

constexpr bool mayBePointer(Address word) { return word >= kPage && word < (Address{1} << 47); }

}  // namespace

Capture::Capture(Session& session, Budget& budget)
    : session_(session),
      budget_(budget),
      wholeBlock_(budget.scaled(kWholeBlock)),
      deviceVersion_(session.recordedBlocks.version()) {}

void Capture::addHostState(const Site& site) {
  addStack(site);
  if (session_.executable.isUsersOwn) addVariables(session_.executable.globals);
  for (const Range& symbol : session_.blocks.smallSymbols()) add(regionOf(symbol));
  const std::size_t mostBlocks = budget_.scaled(kMostBlocks);
  const auto followAll = [&] {
    for (; !pointers_.empty() && seenBlocks_.size() < mostBlocks && size_ < budget_.scaled(kLargestStep);
         pointers_.pop_front()) {
      follow(pointers_.front());
    }
  };
  followAll();
  // Blocks whose pointers were lost are part of the picture too.
  pointers_.assign(session_.newestHeapBlocks.rbegin(), session_.newestHeapBlocks.rend());
  for (const auto& [address, block] : session_.blocks.shared()) {
    if (pointers_.size() >= mostBlocks) break;
    pointers_.push_back(address);
  }
  followAll();
}

void Capture::addStack(const Site& site) {
  const auto& frames = site.stack.frames;
  auto frame = std::ranges::find_if(frames, [this](auto& each) { return session_.executable.image.contains(each.pc); });
  if (frame == frames.end() || !session_.executable.isUsersOwn) frame = frames.begin();
  if (frame == frames.end()) return;
  // Small frames are joined, and each huge one is sampled by itself so that its ends are kept.
  Range joined = frame == frames.begin() ? Range{frame->rsp - kRedZone, kRedZone} : Range{frame->rsp, 0};
  for (; frame != frames.end() && size_ < kLargestStep; ++frame) {
    const Range extent = between(frame->rsp, frame->base != 0 ? frame->base : frame->rsp + kWord);
    if (extent.address != joined.end() || joined.size + extent.size > kWholeVariables) {
      addVariables(std::exchange(joined, {extent.address, 0}));
    }
    joined.size += extent.size;
  }
  addVariables(joined);
}

void Capture::add(const Region& region) {
  if (region.empty()) return;
  const Range span = region.span();
  std::vector<Range> pieces = sampleOf(region, wholeBlock_);
  const auto addAround = [&](Range block) {
    if (block.contains(span) && (block.size <= wholeBlock_ || block == span)) pieces.clear();
    if (pieces.size() > 1 && !block.contains(span)) pieces.push_back(span.intersection({block.end(), kPage}));
  };

  const auto blocks = session_.blocks.overlapping(span);
  const bool startsInCudaBlock = !blocks.empty() && blocks.front().range.contains(span.address);
  if (startsInCudaBlock) {
    addAround(blocks.front().range);
    for (const CudaBlock& block : blocks) {
      addCudaBlock(block);
      for (const Range& piece : pieces) addPartOf(block, piece);
    }
    return;
  }
  if (const HeapBlock* block = session_.heap.find(span.address); block != nullptr && !block->freed) {
    addAround(block->range());
    addHostBlock(block->range());
  }
  for (const Range& piece : pieces) addHost(piece);
}

void Capture::readDevice() {
  if (session_.device == nullptr) return;
  deviceWasRead_ = true;
  session_.device->expectReads(deviceRanges_);
  for (const Range& range : std::exchange(deviceRanges_, {})) {
    trace::Bytes bytes(range.size);
    const bool wasRead = session_.device->read(range.address, bytes);
    if (wasRead) pieces_.push_back({0, {}, range.address, std::move(bytes)});
    deviceWasRead_ &= wasRead;
  }
}

void Capture::send(trace::CallId call, trace::Phase phase) {
  for (const Address block : deviceBlocks_) {
    if (deviceWasRead_) session_.recordedBlocks.add(block, deviceVersion_);
  }
  for (trace::RawBytes& piece : std::exchange(pieces_, {})) {
    piece.call = call;
    piece.phase = phase;
    budget_.spend(piece.bytes.size() + kPieceOverhead);
    session_.channel->send(std::move(piece));
  }
}

void Capture::addHost(Range range) {
  for (const Range& part : session_.privacy.publicParts(range)) {
    trace::RawBytes piece{0, {}, part.address, readHost(part)};
    if (piece.bytes.empty()) continue;
    size_ += piece.bytes.size();
    forEachWord(piece.address, piece.bytes, [&](Address word, Address /*location*/) {
      if (mayBePointer(word) && (pointers_.empty() || pointers_.back() != word)) {
        pointers_.push_back(word);
      }
    });
    if (session_.privacy.hostIsTainted()) {
      keepOnlyPointers(piece);
    } else {
      pieces_.push_back(std::move(piece));
    }
  }
}

void Capture::addVariables(Range area) {
  const std::uint64_t whole = budget_.scaled(kWholeVariables);
  for (const Range& piece : sampleOf(area, whole)) addHost(piece);
  if (area.size <= whole) return;
  auto holder = session_.holders.lower_bound(area.address);
  for (std::size_t count = 0; holder != session_.holders.end() && *holder < area.end() && count < kMostBlocks;
       ++count) {
    addHost({*holder++, kWord});
  }
}

void Capture::addHostBlock(Range block) {
  if (!seenBlocks_.insert(block.address).second) return;
  const bool isTable = block.size > wholeBlock_ && isPointer(readWord(block.address));
  for (const Range& piece : sampleOf(block, isTable ? budget_.scaled(kWholeVariables) : wholeBlock_)) {
    addHost(piece);
  }
}

void Capture::addCudaBlock(const CudaBlock& block) {
  if (!seenBlocks_.insert(block.range.address).second || session_.recordedBlocks.contains(block.range.address)) return;
  if (trace::isDevice(block.kind)) deviceBlocks_.push_back(block.range.address);
  for (const Range& piece : sampleOf(block.range, wholeBlock_)) addPartOf(block, piece);
}

void Capture::addPartOf(const CudaBlock& block, Range range) {
  const Range part = range.intersection(block.range);
  if (part.size == 0) return;
  if (trace::isHost(block.kind)) {
    addHost(part);
  } else if (!session_.privacy.deviceIsTainted()) {
    deviceRanges_.push_back(part);
    size_ += part.size;
  }
}

void Capture::keepOnlyPointers(const trace::RawBytes& piece) {
  forEachWord(piece.address, piece.bytes, [&](Address word, Address location) {
    if (!isPointer(word)) return;
    const auto first = piece.bytes.begin() + static_cast<std::ptrdiff_t>(location - piece.address);
    pieces_.push_back({0, {}, location, {first, first + kWord}});
  });
}

bool Capture::isPointer(Address word) const {
  return mayBePointer(word) && (session_.blocks.find(word) != nullptr || session_.heap.find(word) != nullptr ||
                                thisThread.stack.contains(word) || session_.executable.image.contains(word));
}

void Capture::follow(Address word) {
  if (const CudaBlock* block = session_.blocks.find(word); block != nullptr && block->kind != MemoryKind::Registered) {
    const bool affordable = trace::isHost(block->kind) || deviceRanges_.size() < kMostDeviceReads;
    if (block->shared() && affordable) addCudaBlock(*block);
  } else if (HeapBlock* heap = session_.heap.find(word); heap != nullptr && !heap->freed) {
    if (!heap->own && !heap->announced) return;
    announce(session_, *heap);
    addHostBlock(heap->range());
  }
}

}  // namespace memlane::record
