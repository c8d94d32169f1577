// SPDX-License-Identifier: MIT
#include "core/record/cupti/device_reader.h"

#include <cstring>

#include "core/record/cupti/arrays.h"
#include "core/record/cupti/driver.h"

namespace memlane::record::cupti {

bool DeviceReader::hasStream() {
  return stream_ != nullptr || driver.createStream(&stream_, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS;
}

void DeviceReader::prefetch(std::span<const Range> ranges) {
  constexpr std::uint64_t kRoom = 512 * kKiB;
  constexpr std::size_t kFewestWorthIt = 8;
  fetched_.clear();
  if (ranges.size() < kFewestWorthIt || !hasStream()) return;
  if (pinned_ == nullptr && driver.allocatePinned(&pinned_, kRoom, 0) != CUDA_SUCCESS) return;
  for (std::uint64_t used = 0; const Range range : ranges) {
    std::uint8_t* place = static_cast<std::uint8_t*>(pinned_) + used;
    if (Arrays::holds(range.address) || range.size > kRoom - used) continue;
    if (driver.download(place, range.address, range.size, stream_) != CUDA_SUCCESS) continue;
    fetched_.emplace_back(range, place);
    used += range.size;
  }
  if (driver.waitForStream(stream_) != CUDA_SUCCESS) fetched_.clear();
}

bool DeviceReader::read(Address address, std::span<std::uint8_t> bytes) {
  if (!fetched_.empty() && fetched_.front().first == Range{address, bytes.size()}) {
    std::memcpy(bytes.data(), fetched_.front().second, bytes.size());
    fetched_.pop_front();
    return true;
  }
  return !Arrays::holds(address) && hasStream() &&
         driver.download(bytes.data(), address, bytes.size(), stream_) == CUDA_SUCCESS &&
         driver.waitForStream(stream_) == CUDA_SUCCESS;
}

}  // namespace memlane::record::cupti
