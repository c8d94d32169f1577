#include <cstdio>

#include "project.cuh"

int main(int count, char** words) {
  int values[N] = {count > 1 ? firstNumberIn(words[1]) : 0};
  doubleOnDevice(values, N);
  printf("%d\n", values[0]);
}
