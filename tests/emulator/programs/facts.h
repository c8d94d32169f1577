// For programs that print how CUDA answers, one fact a line. The .txt beside each is what an H100 or an H200 printed.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

inline void say(cudaError_t error) { printf(" %s", cudaGetErrorName(error)); }

template <class T = char>
T* device(size_t count) {
  T* block = nullptr;
  cudaMalloc(&block, count * sizeof(T));
  cudaMemset(block, 0, count * sizeof(T));
  return block;
}

template <class T = char>
T* pinned(size_t count) {
  T* block = nullptr;
  cudaMallocHost(&block, count * sizeof(T));
  memset(block, 0, count * sizeof(T));
  return block;
}

template <class T = char>
T* managed(size_t count) {
  T* block = nullptr;
  cudaMallocManaged(&block, count * sizeof(T));
  memset(block, 0, count * sizeof(T));
  return block;
}

template <class T>
T fetch(const T* onDevice) {
  T value{};
  cudaMemcpy(&value, onDevice, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

template <class Probe>
void fact(const char* what, Probe probe) {
  printf("%s:", what);
  probe();
  printf("\n");
  fflush(stdout);
  cudaGetLastError();
}

// For a probe that spoils the context. These come first, since a child cannot use CUDA once its parent has.
template <class Probe>
void isolatedFact(const char* what, Probe probe) {
  printf("%s:", what);
  fflush(stdout);
  if (fork() == 0) {
    probe();
    exit(0);
  }
  int status = 0;
  wait(&status);
  if (WIFSIGNALED(status)) printf(" signal %d", WTERMSIG(status));
  printf("\n");
  fflush(stdout);
}
