// SPDX-License-Identifier: MIT
#include "core/record/channel.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/record/mapping.h"
#include "core/trace/codec.h"

namespace memlane::record {
namespace {

bool isDeclaration(const trace::RawRecord& record) {
  return std::holds_alternative<trace::RawModule>(record) || std::holds_alternative<trace::RawKernel>(record) ||
         std::holds_alternative<trace::Symbol>(record) || std::holds_alternative<trace::DeviceInfo>(record);
}

}  // namespace

std::unique_ptr<Channel> Channel::open() {
  const char* path = std::getenv(kRingVariable);
  const int file = path != nullptr ? ::open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return nullptr;
  const bool isMemlanes = lseek(file, 0, SEEK_END) % off_t{kRingSize} == ringOffset(0);
  const auto memory = isMemlanes ? mapGuarded(kHeaderSize, file) : std::span<std::uint8_t>();
  close(file);
  return memory.empty() ? nullptr : std::make_unique<Channel>(path, *reinterpret_cast<RunHeader*>(memory.data()));
}

Channel::Channel(std::string path, RunHeader& run) : path_(std::move(path)), run_(&run) { ++run_->attached; }

void Channel::send(const trace::RawRecord& record) {
  if (muted()) return;
  message_.clear();
  trace::Encoder(message_).put(record);
  if (isDeclaration(record)) declarations_.push_back(message_);
  if (role_ == Role::Writer) {
    write(message_);
  } else {
    heldBack_.push_back(message_);
  }
}

bool Channel::claim() {
  if (role_ == Role::Undecided) {
    role_ = openRing() ? Role::Writer : Role::Muted;
    if (muted()) ++run_->unrecorded;
    for (const trace::Bytes& message : std::exchange(heldBack_, {})) write(message);
  }
  return isWriter();
}

bool Channel::isAlone() const { return run_->claimed == 0 && getppid() == run_->readerProcess; }

void Channel::forked() {
  role_ = Role::Undecided;
  unmapGuarded(std::exchange(memory_, {}));
  heldBack_ = declarations_;
}

void Channel::noteExit(int status) {
  if (ownsRing()) ring().exit = static_cast<std::uint8_t>(status);
}

void Channel::noteSignal(int signal) {
  if (ownsRing()) ring().signal = signal;
}

bool Channel::openRing() {
  const std::uint32_t index = run_->claimed++;
  const int file = index < kMostRings ? ::open(path_.c_str(), O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return false;
  // Unlike truncating, this cannot undo another process's growing of the file.
  if (fallocate(file, 0, ringOffset(index + 1) - 1, 1) == 0) memory_ = mapGuarded(kRingSize, file, ringOffset(index));
  close(file);
  if (memory_.empty()) return false;
  ring().process = getpid();
  ring().rank = rank_;
  ring().exit = -1;
  name_.copy(ring().name.data(), ring().name.size());
  writer_.emplace(memory_, [this] { return awaitRoom(); });
  return true;
}

bool Channel::ownsRing() const { return isWriter() && ring().process == getpid(); }

void Channel::write(std::span<const std::uint8_t> message) {
  if (writer_ && !muted() && !writer_->write(message)) role_ = Role::Muted;
}

bool Channel::awaitRoom() const {
  constexpr useconds_t kPause = 200;
  usleep(kPause);
  // The path leads through memlane's own entry in /proc, so it goes when memlane does.
  return ring().closed == 0 && (access(path_.c_str(), F_OK) == 0 || errno != ENOENT);
}

}  // namespace memlane::record
