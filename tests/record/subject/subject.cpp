#include "tests/record/subject/subject.h"

#include <sys/mman.h>

#include <map>
#include <string>

namespace subject {
namespace {

using record::kMiB;
using record::PrivateScope;
using record::Range;

constexpr std::size_t kCapacity = 64 * kMiB;

Address mapMemory(int protection) {
  return addressOf(mmap(nullptr, kCapacity, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

/// Has room for kCapacity bytes, of which it counts a prefix of each block as written.
class ToyDevice : public record::Device {
 public:
  Address allocate(MemoryKind kind, std::size_t size) {
    const Address block = (kind == MemoryKind::Device ? addresses_ : contents_) + used_;
    used_ += record::roundUp(size + 1, 512);
    return block;
  }
  void copy(Address destination, Address source, std::size_t size) {
    std::memcpy(storageOf(destination), storageOf(source), size);
    writtenUpTo_[destination] = destination + size;
  }
  bool read(Address address, std::span<std::uint8_t> bytes) override {
    std::memcpy(bytes.data(), storageOf(address), bytes.size());
    return true;
  }
  void unwritten(Range range, const std::function<void(Range)>& visit) override {
    const Range rest = record::between(std::max(range.address, writtenUpTo_[range.address]), range.end());
    if (rest.size > 0) visit(rest);
  }

 private:
  void* storageOf(Address address) const {
    return record::pointerTo(Range{addresses_, kCapacity}.contains(address) ? address - addresses_ + contents_
                                                                            : address);
  }

  Address addresses_ = mapMemory(PROT_NONE);
  Address contents_ = mapMemory(PROT_READ | PROT_WRITE);
  std::size_t used_ = 0;
  std::map<Address, Address> writtenUpTo_;
};

ToyDevice* device = nullptr;

std::map<std::string, void (*)()>& scenarios() {
  static auto& all = *new std::map<std::string, void (*)()>;
  return all;
}

void copyOn(void* destination, const void* source, std::size_t size, StreamId stream, bool async) {
  const PrivateScope scope;
  const trace::Copy action{
      {addressOf(destination), size}, {addressOf(source), size}, trace::Direction::Inferred, 1, async};
  const auto id = record::beginCall("copy", action, stream);
  device->copy(addressOf(destination), addressOf(source), size);
  record::completeWork(id);
  record::endCall({id});
}

}  // namespace

Scenario::Scenario(const char* name, void (*play)()) {
  const PrivateScope scope;
  scenarios()[name] = play;
}

void* allocateBytes(MemoryKind kind, std::size_t size) {
  const PrivateScope scope;
  const auto id = record::beginCall("allocate", trace::Allocate{kind, 0, size});
  const Address block = device->allocate(kind, size);
  record::endCall({.call = id, .address = block});
  return record::pointerTo(block);
}

void copy(void* destination, const void* source, std::size_t size) {
  copyOn(destination, source, size, trace::kDefaultStream, false);
}

void copyAsync(void* destination, const void* source, std::size_t size, StreamId stream) {
  copyOn(destination, source, size, stream, true);
}

void launch(const void* argument, StreamId stream) {
  const PrivateScope scope;
  trace::Bytes bytes(sizeof argument);
  std::memcpy(bytes.data(), &argument, sizeof argument);
  const auto id = record::beginCall("launch", trace::Launch{.arguments = {bytes}}, stream);
  record::completeWork(id);
  record::endCall({id});
}

void order(trace::Order::Kind kind, StreamId stream, std::uint64_t event) {
  record::endCall({record::beginCall("order", trace::Order{kind, event}, stream)});
}

void call(int status) { record::endCall({record::beginCall("call", trace::OtherCall{}), status}); }

}  // namespace subject

int main(int /*count*/, char** arguments) {
  void (*play)() = nullptr;
  {
    const memlane::record::PrivateScope scope;
    subject::device = new subject::ToyDevice;
    memlane::record::attach(*subject::device, {"toy", subject::kCapacity});
    play = subject::scenarios().at(arguments[1]);
  }
  play();
}
