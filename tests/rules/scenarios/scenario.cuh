// Lets one program hold many small ones: `program NAME` runs SCENARIO(NAME).
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#define CHECK(call)                                                     \
  do {                                                                  \
    const cudaError_t status = (call);                                  \
    if (status != cudaSuccess) {                                        \
      fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status));   \
      exit(1);                                                          \
    }                                                                   \
  } while (0)

struct Scenario {
  Scenario(const char* name, void (*run)()) : name(name), run(run), next(first) { first = this; }
  const char* name;
  void (*run)();
  const Scenario* next;
  static inline const Scenario* first = nullptr;
};

#define SCENARIO(name)                        \
  void name();                                \
  const Scenario name##Scenario(#name, name); \
  void name()

int main(int, char** argv) {
  const Scenario* scenario = Scenario::first;
  while (strcmp(scenario->name, argv[1]) != 0) scenario = scenario->next;
  scenario->run();
}
