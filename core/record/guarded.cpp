// SPDX-License-Identifier: MIT
#include "core/record/guarded.h"

#include <cstring>

namespace memlane::record {

FaultsUnblocked::FaultsUnblocked() {
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  sigaddset(&faults, SIGBUS);
  pthread_sigmask(SIG_UNBLOCK, &faults, &previous_);
}

FaultsUnblocked::~FaultsUnblocked() {
  if (sigismember(&previous_, SIGSEGV) == 1 || sigismember(&previous_, SIGBUS) == 1)
    pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
}

trace::Bytes readHost(Range range) {
  if (range.size == 0) return {};
  const FaultsUnblocked unblocked;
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
  const FaultsUnblocked unblocked;
  Address word = 0;
  return survives([&] { std::memcpy(&word, pointerTo(address), sizeof word); }) ? word : 0;
}

}  // namespace memlane::record
