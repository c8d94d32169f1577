#include <cstdio>

int firstNumberIn(const char* path) {
  int number = 0;
  std::FILE* file = std::fopen(path, "r");
  return std::fscanf(file, "%d", &number) == 1 ? number : 0;
}
