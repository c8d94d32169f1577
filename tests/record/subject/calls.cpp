// Calls whose bytes are to be recorded, sampled or kept private.
#include <numeric>
#include <vector>

#include "tests/record/subject/subject.h"

namespace subject {

SCENARIO(roundTrip) {
  int values[4] = {1, 2, 3, 4};
  int* result = new int[4]{9, 9, 9, 9};
  int* block = allocate<int>(MemoryKind::Device, 4);
  show("values", values);
  show("result", result);
  show("block", block);
  show("base", __builtin_dwarf_cfa());
  copy(block, values, sizeof values);
  copy(result, block, sizeof values);
  delete[] result;
}

SCENARIO(longLoop) {
  std::vector<int> values(1024);
  int* block = allocate<int>(MemoryKind::Device, values.size());
  for (int i = 1; i <= 3000; ++i) copy(block, values.data(), i == 2500 ? 4100 : 4096);
  for (int i = 1; i <= 100; ++i) call(i == 50 ? 1 : 0);
}

SCENARIO(largeBlock) {
  constexpr int kCount = 4'000'000;
  int* values = new int[kCount];
  std::iota(values, values + kCount, 0);
  show("values", values);
  copy(allocate<int>(MemoryKind::Device, kCount), values, kCount * sizeof(int));
}

SCENARIO(rowsAfterManyBlocks) {
  for (int i = 0; i < 10000; ++i) std::free(opaque(std::malloc(8)));
  int** rows = new int*[2]{new int[3]{1, 2, 3}, new int[3]{4, 5, 6}};
  show("row", rows[1]);
  copy(allocate<int*>(MemoryKind::Device, 2), rows, 2 * sizeof(int*));
}

SCENARIO(arraysOfTwoLengths) {
  for (const int length : {5, 6}) {
    int values[opaque(length)];
    opaque(+values);
    call();
  }
}

SCENARIO(copyOverEnvironment) {
  const char* secret = std::getenv("PLANTED");
  char start = 0;
  const std::size_t size = addressOf(secret) + std::strlen(secret) - addressOf(&start);
  char* block = allocate<char>(MemoryKind::Device, size);
  char* derived = new char[size];
  copy(block, &start, size);
  copy(derived, block, size);
  for (std::size_t i = 0; i < size; ++i) ++derived[i];
  copy(block, derived, size);
}

SCENARIO(copyOfEnvironmentValue) {
  char text[64] = "before:";
  std::strcat(text, std::getenv("PLANTED"));
  show("text", text);
  const void* word = nullptr;
  std::memcpy(&word, text + 8, sizeof word);
  launch(word);
  copy(allocate<char>(MemoryKind::Device, sizeof text), text, sizeof text);
}

}  // namespace subject
