#include "core/record/drain/process_feed.h"

#include <sys/mman.h>

#include "core/record/drain/descriptor.h"
#include "core/trace/codec.h"

namespace memlane::record {

SharedPart::SharedPart(int file, off_t offset, std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset);
  checked(memory == MAP_FAILED ? -1 : 0, "cannot map the memory to record into");
  madvise(memory, size, MADV_DONTFORK);
  bytes_ = {static_cast<std::uint8_t*>(memory), size};
}

SharedPart::~SharedPart() { munmap(bytes_.data(), bytes_.size()); }

std::optional<run::Process> ProcessFeed::introduction() const {
  const RingHeader& ring = header();
  if (ring.written.load(std::memory_order_acquire) == 0) return std::nullopt;
  return run::Process{ring.process, {ring.name.begin(), std::ranges::find(ring.name, '\0')}, ring.rank};
}

std::optional<run::ProcessResult> ProcessFeed::result() const {
  if (const std::int32_t exit = header().exit; exit >= 0) return run::ProcessResult{.exit = exit};
  if (const std::int32_t signal = header().signal; signal > 0) return run::ProcessResult{.signal = signal};
  return std::nullopt;
}

bool ProcessFeed::drain(const Scrubber& scrubber, const run::RecordSink& onRecord) {
  if (damaged_) return false;
  try {
    return reader_.drain([&](std::span<const std::uint8_t> message) {
      scrubber.pass(trace::Decoder(message).next<trace::RawRecord>(), onRecord);
    });
  } catch (const trace::FormatError&) {
    damaged_ = true;
    header().closed = 1;
    onRecord(trace::Remark{"The program wrote over memlane's own memory, so the rest of the run was not recorded."});
    return true;
  }
}

void ProcessFeed::discard() { madvise(memory_.bytes().data(), memory_.bytes().size(), MADV_REMOVE); }

}  // namespace memlane::record
