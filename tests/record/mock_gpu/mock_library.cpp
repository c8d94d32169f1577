#include "tests/record/mock_gpu/mock_driver.h"

int cublasSgemm_v2(void* /*handle*/, int /*transa*/, int /*transb*/, int m, int /*n*/, int /*k*/,
                   const float* /*alpha*/, const float* /*a*/, int /*lda*/, const float* /*b*/, int /*ldb*/,
                   const float* /*beta*/, float* c, int ldc) {
  constexpr int kInvalidValue = 7;
  if (m < 0) return kInvalidValue;
  const cuLaunchKernel_params launch{};
  mock::call("cuLaunchKernel", &launch, [&] { *reinterpret_cast<int*>(c) = ldc; });
  return 0;
}

extern "C" const char* cublasGetStatusName(int /*status*/) { return "CUBLAS_STATUS_MOCK"; }
