//: Title: Eigenvectors overwrite their matrix
//: About: cuSOLVER's syevd has no argument for the eigenvectors. It leaves them where the matrix was.
#include <cusolverDn.h>

#include <cstdio>

__global__ void trace(float* a, float* sum) { *sum = a[0] + a[3]; }

int main() {
  float m[2][2] = {{3, 2}, {2, 4}}, sum;
  float *a, *w, *work;
  int *info, size;
  cudaMalloc(&a, sizeof m);
  cudaMalloc(&w, sizeof m[0]);
  cudaMalloc(&info, sizeof(int));
  //: A symmetric matrix goes to the device. We want its eigenvectors, and the sum of its diagonal.
  //: Show: m, a
  cudaMemcpy(a, m, sizeof m, cudaMemcpyHostToDevice);

  cusolverDnHandle_t solver;
  cusolverDnCreate(&solver);
  const auto job = CUSOLVER_EIG_MODE_VECTOR;
  const auto half = CUBLAS_FILL_MODE_LOWER;
  cusolverDnSsyevd_bufferSize(solver, job, half, 2, a, 2, w, &size);
  cudaMalloc(&work, size * sizeof(float));
#ifdef FIXED
  float* kept;
  cudaMalloc(&kept, sizeof m);
  //: If the matrix is needed afterwards, copy it first.
  //: Show: a, kept
  cudaMemcpy(kept, a, sizeof m, cudaMemcpyDeviceToDevice);
#endif
  //: Ask: The eigenvalues go to w. Where will the eigenvectors land?
  //: Show: a, w
  //: Say: In a itself, one to a column. The matrix is gone.
  //: Show: a, w
  cusolverDnSsyevd(solver, job, half, 2, a, 2, w, work, size, info);
#ifndef FIXED
  //: So this adds up two parts of eigenvectors, and not {m[0][0]} and {m[1][1]}. Nothing complains.
  //: Show: a, w
  trace<<<1, 1>>>(a, w);
#else
  //: The copy still holds the matrix, and its diagonal adds up to {output}.
  //: Show: kept, w
  trace<<<1, 1>>>(kept, w);
  cudaFree(kept);
#endif
  cudaMemcpy(&sum, w, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%g\n", sum);
  cusolverDnDestroy(solver);
  cudaFree(work);
  cudaFree(info);
  cudaFree(w);
  cudaFree(a);
}
