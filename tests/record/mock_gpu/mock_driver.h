// Stands in for NVIDIA's driver, CUPTI and cuBLAS. Its device memory is the host's.
#pragma once

#include <cupti.h>

#include <functional>
#include <string_view>
#include <vector>

namespace mock {

/// What a CUfunction points to.
struct Kernel {
  const char* name;
  std::vector<std::size_t> parameterSizes;
};

/// What a CUgraphNode points to. A CUgraph points to a vector of them.
struct Node {
  CUgraphNodeType type;
  const void* parameters;
  Node* after = nullptr;
};

struct Driver {
  CUcontext context = reinterpret_cast<CUcontext>(this);
  int version = 99000;
  bool busy = false;  ///< every stream has work left
  bool capturing = false;
  bool cuptiIsTaken = false;
  int disturbances = 0;  ///< calls that would have waited for the program's work, or broken its capture
};

extern Driver driver;

template <class T, class Value>
CUresult answer(T* out, Value value) {
  *out = value;
  return CUDA_SUCCESS;
}

/// Reports the start of `function`, as CUPTI names it, does `work`, and reports that the function returns `status`.
void call(std::string_view function, const void* parameters, const std::function<void()>& work = {}, int status = 0);

}  // namespace mock

/// Launches a kernel that sets the first element of `c` to `ldc`.
extern "C" int cublasSgemm_v2(void* handle, int transa, int transb, int m, int n, int k, const float* alpha,
                              const float* a, int lda, const float* b, int ldb, const float* beta, float* c, int ldc);
