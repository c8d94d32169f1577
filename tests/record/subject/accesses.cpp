// The host's own loads and stores, wrong and right.
#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <map>
#include <string>
#include <thread>

#include "tests/record/subject/subject.h"

namespace subject {
namespace {

using Kind = trace::Order::Kind;

constexpr int kCount = 64;
constexpr std::size_t kSize = kCount * sizeof(int);

int sum(const int* values, int count = kCount) {
  int total = 0;
  for (int i = 0; i < count; ++i) total += values[i];
  return total;
}

/// Only the first half has been written.
int* halfWrittenBlock() {
  int* block = allocate<int>(MemoryKind::Device, kCount);
  const int zeros[kCount / 2] = {};
  copy(block, zeros, sizeof zeros);
  return block;
}

[[gnu::noinline]] void downloadIntoFrame(const int* block) {
  int values[kCount];
  copy(values, block, kSize);
}

[[gnu::noinline]] int useFreshFrame() {
  const int values[kCount] = {};
  return sum(values);
}

}  // namespace

SCENARIO(pastHeapBlock) {
  int* values = new int[10];
  show("block", values);
  for (int pass = 0; pass < 1000; ++pass) values[opaque(10)] = values[0];
}

SCENARIO(beforeHeapBlock) {
  auto* values = static_cast<int*>(std::malloc(40));
  show("block", values);
  opaque(+values[opaque(-1)]);
}

SCENARIO(pastPinnedBlock) {
  int* values = allocate<int>(MemoryKind::Pinned, 10);
  show("block", values);
  values[10] = 1;
}

SCENARIO(freedAfterMany) {
  for (int i = 0; i < 10000; ++i) std::free(opaque(std::malloc(8)));
  auto* values = static_cast<int*>(std::malloc(400));
  show("block", values);
  std::free(opaque(values));
  opaque(+values[50]);
}

SCENARIO(freedManaged) {
  int* values = allocate<int>(MemoryKind::Managed, 10);
  show("block", values);
  record::endCall({record::beginCall("cudaFree", trace::Free{MemoryKind::Device, addressOf(values)})});
  opaque(+values[2]);
}

SCENARIO(badIndex) {
  float scores[6][5] = {};
  scores[1][opaque(-2)] = 1;
}

SCENARIO(unwrittenRead) {
  int* values = new int[kCount];
  show("block", values);
  copy(values, halfWrittenBlock(), kSize);
  sum(values);
}

SCENARIO(unwrittenOverwritten) {
  const int* block = halfWrittenBlock();
  int* values = new int[kCount];
  const int zeros[kCount] = {};
  const auto check = [&](auto overwrite) {
    copy(values, block, kSize);
    overwrite();
    sum(values);
  };
  check([&] { std::memset(values, 0, opaque(kSize)); });
  check([&] { std::memcpy(values, zeros, opaque(kSize)); });
  check([&] { std::fill_n(values, kCount, 0); });
  check([&] { opaque(read(open("/dev/zero", O_RDONLY), values, kSize)); });
  check([&] { opaque(std::fread(values, 1, kSize, std::fopen("/dev/zero", "r"))); });
  check([&] { std::sprintf(reinterpret_cast<char*>(values + (kCount / 2) + 1), "%d", 7); });
  check([&] { copy(values, zeros, kSize); });
  check([&] {
    delete[] values;
    values = static_cast<int*>(std::calloc(kCount, sizeof(int)));
  });
  copy(values, block, kSize);
  int moved[kCount];
  std::memcpy(moved, values, opaque(kSize));
  downloadIntoFrame(block);
  useFreshFrame();
}

SCENARIO(readBeforeSync) {
  int* values = allocate<int>(MemoryKind::Pinned, kCount);
  int* block = allocate<int>(MemoryKind::Device, kCount);
  show("block", values);
  copy(block, values, kSize);
  copyAsync(values, block, kSize, 1);
  order(Kind::WaitForStream, 2);
  sum(values);
}

SCENARIO(writeBeforeKernelEnds) {
  int* values = allocate<int>(MemoryKind::Managed, kCount);
  show("block", values);
  launch(values + 3);
  values[0] = 1;
}

SCENARIO(writeInALaterPass) {
  int* values = allocate<int>(MemoryKind::Managed, 4000);
  show("block", values);
  for (int pass = 0; pass < 3; ++pass) {
    launch(values);
    if (pass == 2) values[3000] = 1;
    order(Kind::WaitForDevice);
    sum(values, 4000);
  }
}

SCENARIO(waitOnOtherStream) {
  int* values = allocate<int>(MemoryKind::Managed, kCount);
  show("block", values);
  record::endCall({.call = record::beginCall("cudaStreamCreateWithFlags", trace::OtherCall{{0, 1}}), .address = 5});
  launch(values, 5);
  order(Kind::WaitForStream, trace::kDefaultStream);
  sum(values);
}

SCENARIO(wellSynchronised) {
  int* values = allocate<int>(MemoryKind::Pinned, 2 * kCount);
  int* block = allocate<int>(MemoryKind::Device, kCount);
  copyAsync(block, values, kSize, 1);
  sum(values);  // both only read
  copyAsync(values, block, kSize, 1);
  values[kCount] = 1;
  order(Kind::RecordEvent, 1, 7);
  order(Kind::StreamWaitsForEvent, 2, 7);
  order(Kind::WaitForStream, 2);
  sum(values);
  launch(values, 1);
  int first = 0;
  copy(&first, block, sizeof first);  // the default stream waits for the others
  sum(values);
  launch(values, 1);
  std::thread([] { order(Kind::WaitForDevice); }).join();
  sum(values);
}

SCENARIO(busyHeap) {
  const auto work = [] {
    std::map<int, std::string> texts;
    for (int i = 0; i < 5000; ++i) {
      texts[i * 7919 % 613].append(static_cast<std::size_t>(i % 300), 'x');
      if (i % 3 == 0) texts.erase(i % 613);
      char* text = static_cast<char*>(std::realloc(strdup("a short text"), static_cast<std::size_t>(i) + 20));
      text[malloc_usable_size(text) - 1] = text[3];
      std::free(text);
    }
  };
  std::jthread other(work);
  work();
}

}  // namespace subject
