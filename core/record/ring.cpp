// SPDX-License-Identifier: MIT
#include "core/record/ring.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/trace/codec.h"

namespace memlane::record {
namespace {

using Length = std::uint32_t;

static_assert(sizeof(RingHeader) <= kHeaderSize);

}  // namespace

RingWriter::RingWriter(std::span<std::uint8_t> memory, std::function<bool()> awaitRoom)
    : header_(reinterpret_cast<RingHeader*>(memory.data())),
      data_(memory.subspan(kHeaderSize)),
      awaitRoom_(std::move(awaitRoom)) {}

bool RingWriter::write(std::span<const std::uint8_t> message) {
  // A crash in here leaves written_ at the end of the last message, from where the crash itself can be reported.
  std::uint64_t position = written_;
  const auto length = std::bit_cast<std::array<std::uint8_t, sizeof(Length)>>(static_cast<Length>(message.size()));
  if (!append(length, position) || !append(message, position)) return false;
  written_ = position;
  header_->written.store(position, std::memory_order_release);
  return true;
}

bool RingWriter::append(std::span<const std::uint8_t> bytes, std::uint64_t& position) {
  while (!bytes.empty()) {
    const std::uint64_t used = position - header_->consumed.load(std::memory_order_acquire);
    if (used >= data_.size()) {
      header_->written.store(position, std::memory_order_release);  // the message may be longer than the ring
      if (!awaitRoom_()) return false;
      continue;
    }
    const std::size_t offset = position % data_.size();
    const std::size_t count = std::min({bytes.size(), data_.size() - used, data_.size() - offset});
    std::memcpy(&data_[offset], bytes.data(), count);
    bytes = bytes.subspan(count);
    position += count;
  }
  return true;
}

RingReader::RingReader(std::span<std::uint8_t> memory)
    : header_(reinterpret_cast<RingHeader*>(memory.data())), data_(memory.subspan(kHeaderSize)) {}

bool RingReader::drain(const std::function<void(std::span<const std::uint8_t>)>& onMessage) {
  const std::uint64_t written = header_->written.load(std::memory_order_acquire);
  if (written == consumed_) return false;
  if (written - consumed_ > data_.size()) throw trace::FormatError("the ring's position is damaged");
  while (consumed_ != written) {
    const std::size_t offset = consumed_ % data_.size();
    const auto part = data_.subspan(offset, std::min(written - consumed_, data_.size() - offset));
    taken_.insert(taken_.end(), part.begin(), part.end());
    consumed_ += part.size();
  }
  header_->consumed.store(consumed_, std::memory_order_release);

  std::span<const std::uint8_t> rest = taken_;
  while (rest.size() >= sizeof(Length)) {
    Length length = 0;
    std::memcpy(&length, rest.data(), sizeof length);
    if (length > kLongestMessage) throw trace::FormatError("a message's length is damaged");
    if (rest.size() - sizeof length < length) break;
    onMessage(rest.subspan(sizeof length, length));
    rest = rest.subspan(sizeof length + length);
  }
  taken_.erase(taken_.begin(), taken_.end() - std::ssize(rest));
  return true;
}

}  // namespace memlane::record
