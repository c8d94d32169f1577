// The program that the recorder's tests record. `record_subject NAME` plays one scenario on a toy device.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/record/address.h"
#include "core/record/recorder.h"

namespace subject {

using namespace memlane;
using record::addressOf;
using trace::MemoryKind;
using trace::StreamId;

struct Scenario {
  Scenario(const char* name, void (*play)());
};

#define SCENARIO(name)                        \
  static void name();                         \
  const Scenario name##Scenario(#name, name); \
  static void name()

/// The host cannot touch a block of kind Device.
void* allocateBytes(MemoryKind kind, std::size_t size);
template <class T>
T* allocate(MemoryKind kind, std::size_t count) {
  return static_cast<T*>(allocateBytes(kind, count * sizeof(T)));
}

void copy(void* destination, const void* source, std::size_t size);
void copyAsync(void* destination, const void* source, std::size_t size, StreamId stream);
void launch(const void* argument, StreamId stream = trace::kDefaultStream);
void order(trace::Order::Kind kind, StreamId stream = trace::kDefaultStream, std::uint64_t event = 0);
/// A call that does nothing and returns `status`.
void call(int status = 0);

/// Prints "name=address", for the test to look for in the records.
inline void show(const char* name, const void* address) {
  std::printf("%s=%lu\n", name, addressOf(address));
  std::fflush(stdout);
}

/// Hides a value from the compiler and the linter.
template <class T>
T opaque(T value) {
  asm volatile("" : "+m"(value));
  return value;
}

}  // namespace subject
