// SPDX-License-Identifier: MIT
#include "core/record/channel.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "core/record/mapping.h"
#include "core/trace/codec.h"

namespace memlane::record {

std::unique_ptr<Channel> Channel::open() {
  const char* path = std::getenv(kRingVariable);
  const int file = path != nullptr ? ::open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return nullptr;
  const bool isRing = lseek(file, 0, SEEK_END) == kRingSize;
  const auto memory = isRing ? mapGuarded(kRingSize, file) : std::span<std::uint8_t>();
  close(file);
  return memory.empty() ? nullptr : std::make_unique<Channel>(path, memory);
}

Channel::Channel(std::string path, std::span<std::uint8_t> memory)
    : path_(std::move(path)),
      header_(reinterpret_cast<RingHeader*>(memory.data())),
      writer_(memory, [this] { return awaitRoom(); }) {
  ++header_->attached;
  if (header_->claimed != 0) role_ = Role::Muted;
}

void Channel::send(const trace::RawRecord& record) {
  if (muted()) return;
  message_.clear();
  trace::Encoder(message_).put(record);
  if (role_ == Role::Writer) {
    write(message_);
  } else {
    heldBack_.push_back(message_);
  }
}

bool Channel::claim() {
  if (role_ == Role::Undecided) {
    role_ = header_->claimed.exchange(1) == 0 ? Role::Writer : Role::Muted;
    for (const trace::Bytes& message : std::exchange(heldBack_, {})) write(message);
  }
  return role_ == Role::Writer;
}

bool Channel::claimForCuda() {
  if (claim()) return true;
  if (!usesCuda_.exchange(true)) ++header_->unrecorded;
  return false;
}

void Channel::forked() {
  usesCuda_ = false;
  if (role_ == Role::Writer) role_ = Role::Muted;
}

bool Channel::isFirstProcess() const { return getppid() == header_->readerProcess; }

void Channel::write(std::span<const std::uint8_t> message) {
  if (!muted() && !writer_.write(message)) role_ = Role::Muted;
}

bool Channel::awaitRoom() const {
  constexpr useconds_t kPause = 200;
  usleep(kPause);
  // The path leads through memlane's own entry in /proc, so it goes when memlane does.
  return header_->closed == 0 && (access(path_.c_str(), F_OK) == 0 || errno != ENOENT);
}

}  // namespace memlane::record
