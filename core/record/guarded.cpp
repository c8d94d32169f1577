// SPDX-License-Identifier: MIT
#include "core/record/guarded.h"

#include <cstring>

namespace memlane::record {

trace::Bytes readHost(Range range) {
  trace::Bytes bytes(range.size);
  volatile std::uint64_t done = 0;
  survives([&] {
    while (done < range.size) {
      const Address next = range.address + done;
      const std::uint64_t count = std::min(range.size - done, kPage - (next % kPage));
      std::memcpy(&bytes[done], pointerTo(next), count);
      done = done + count;
    }
  });
  bytes.resize(done);
  return bytes;
}

Address readWord(Address address) {
  Address word = 0;
  return survives([&] { std::memcpy(&word, pointerTo(address), sizeof word); }) ? word : 0;
}

}  // namespace memlane::record
