// Pointers that are the wrong one, or not there.
#include "scenario.cuh"

__global__ void twice(float* data) { data[threadIdx.x] *= 2; }

SCENARIO(addressOfVector) {
  std::vector<float> samples(50, 1);
  float* d;
  CHECK(cudaMalloc(&d, 50 * sizeof(float)));
  CHECK(cudaMemcpy(d, &samples, 50 * sizeof(float), cudaMemcpyHostToDevice));  // finds address-of-pointer: samples
  // fix: cudaMemcpy(d, samples.data(), 50 * sizeof(float), cudaMemcpyHostToDevice)
  twice<<<1, 50>>>(d);
  CHECK(cudaFree(d));
}

void fetch(float* into, const float* from, int count) {
  cudaMemcpy((void*)&into, from, count * sizeof(float), cudaMemcpyDeviceToHost);  // finds address-of-pointer: into result
  // fix: cudaMemcpy((void*)into, from, count * sizeof(float), cudaMemcpyDeviceToHost);
}
SCENARIO(addressOfParameter) {
  float result[64], *d;
  cudaMalloc(&d, sizeof result);
  cudaMemset(d, 0, sizeof result);
  fetch(result, d, 64);
  cudaFree(d);
}

SCENARIO(addressOfDevicePointerForOneInt) {
  int value = 3, *d;
  cudaMalloc(&d, sizeof value);
  cudaMemcpy(&d, &value, sizeof value, cudaMemcpyHostToDevice);  // finds address-of-pointer: &d
  // fix: cudaMemcpy(d, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaFree(d);
}

SCENARIO(addressOfPointerToOneDouble) {
  double *total = new double, *d;
  cudaMalloc(&d, sizeof(double));
  cudaMemset(d, 0, sizeof(double));
  cudaMemcpy(&total, d, sizeof(double), cudaMemcpyDeviceToHost);  // finds address-of-pointer: total
  // fix: cudaMemcpy(total, d, sizeof(double), cudaMemcpyDeviceToHost);
  printf("%g\n", *total);
}

SCENARIO(addressInMemsetAndFree) {
  float *a, *b;
  cudaMalloc(&a, 64);
  cudaMalloc(&b, 64);
  cudaMemset(&a, 0, 64);  // finds address-of-pointer: &a
  // fix: cudaMemset(a, 0, 64);
  twice<<<1, 16>>>(a);
  cudaFree(a);
  cudaFree(&b);  // finds address-of-pointer: &b
  // fix: cudaFree(b);
}

SCENARIO(mallocWithoutAmpersand) {
  float* d = nullptr;
  cudaMalloc((void**)d, 64);  // finds address-of-pointer: d
  // fix: cudaMalloc((void**)&d, 64);
  twice<<<1, 16>>>(d);
  cudaDeviceSynchronize();
}

void allocateCopyOf(float* pointer) { cudaMalloc(&pointer, 64); }
SCENARIO(allocatedThroughACopy) {
  float host[16] = {}, *buffer = nullptr;
  allocateCopyOf(buffer);
  cudaMemcpy(buffer, host, 64, cudaMemcpyHostToDevice);  // finds unallocated-pointer: buffer parameter
  twice<<<1, 16>>>(buffer);
  cudaMemcpy(host, buffer, 64, cudaMemcpyDeviceToHost);
}

SCENARIO(hostPointerNeverSet) {
  float *d, *result;
  cudaMalloc(&d, 64);
  cudaMemset(d, 0, 64);
  cudaMemcpy(result, d, 64, cudaMemcpyDeviceToHost);  // finds unallocated-pointer: result
  printf("%g\n", result[0]);
}

SCENARIO(emptyVector) {
  std::vector<float> result;
  float* d;
  CHECK(cudaMalloc(&d, 64));
  CHECK(cudaMemcpy(result.data(), d, 64, cudaMemcpyDeviceToHost));  // finds unallocated-pointer: result empty
}

SCENARIO(reservedVector) {
  std::vector<float> result;
  result.reserve(16);
  float* d;
  cudaMalloc(&d, 64);
  cudaMemset(d, 0, 64);
  cudaMemcpy(result.data(), d, 64, cudaMemcpyDeviceToHost);  // finds copy-overrun: result size
  cudaFree(d);
}

SCENARIO(vectorToKernel) {
  std::vector<float> samples(8, 1);
  twice<<<1, 8>>>(samples.data());  // finds host-pointer-on-device: samples
  CHECK(cudaDeviceSynchronize());
}

__global__ void addTo(float& sum) { sum += 1; }
SCENARIO(referenceToKernel) {
  float total = 0;
  addTo<<<1, 1>>>(total);  // finds host-pointer-on-device: total
  cudaDeviceSynchronize();
}

struct Image {
  int width;
  float* pixels;
};
__global__ void brighten(Image image) { image.pixels[threadIdx.x] += 1; }
SCENARIO(structByValueWithHostPointer) {
  Image photo{4, new float[4]()};
  brighten<<<1, 4>>>(photo);  // finds host-pointer-on-device: photo.pixels
  cudaDeviceSynchronize();
}

SCENARIO(mallocIntoDeviceStruct) {
  Image* onDevice;
  cudaMalloc(&onDevice, sizeof(Image));
  cudaMalloc(&onDevice->pixels, 64);  // finds device-pointer-on-host: onDevice
}

SCENARIO(printsDevicePointer) {
  float *gpu, host[4] = {};
  cudaMalloc(&gpu, sizeof host);
  cudaMemcpy(gpu, host, sizeof host, cudaMemcpyHostToDevice);
  printf("%g\n", gpu[2]);  // finds device-pointer-on-host: gpu
}

SCENARIO(freeOfDevicePointer) {
  float* gpu;
  cudaMalloc(&gpu, 64);
  free(gpu);  // finds invalid-free: gpu
  // fix: cudaFree(gpu);
}

SCENARIO(cudaFreeOfHostPointer) {
  float* host = (float*)malloc(64);
  cudaFree(host);  // finds invalid-free: host
}

SCENARIO(freedTwiceAndFromItsMiddle) {
  float *a, *b;
  cudaMalloc(&a, 64);
  cudaMalloc(&b, 64);
  cudaFree(a);
  cudaFree(a);  // finds invalid-free: second
  b += 4;
  cudaFree(b);  // finds invalid-free: 16
}

__global__ void useFreed(float* data) { data[0] = 1; }  // finds use-after-free: scratch
SCENARIO(kernelAfterFree) {
  float* scratch;
  cudaMalloc(&scratch, 64);
  cudaFree(scratch);
  useFreed<<<1, 1>>>(scratch);
  cudaDeviceSynchronize();
}

SCENARIO(hostReadsFreedManaged) {
  float* shared;
  cudaMallocManaged(&shared, 64);
  shared[0] = 1;
  cudaFree(shared);
  printf("%g\n", shared[0]);  // finds use-after-free: shared
}

SCENARIO(pointersSwappedInDownload) {
  float host[16] = {}, *d;
  cudaMalloc(&d, sizeof host);
  cudaMemcpy(d, host, sizeof host, cudaMemcpyHostToDevice);
  twice<<<1, 16>>>(d);
  cudaMemcpy(d, host, sizeof host, cudaMemcpyDeviceToHost);  // finds copy-direction: d host
  // fix: cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(d);
}

void leakOneBlock() {
  float* scratch;
  cudaMalloc(&scratch, 256);  // finds leak: scratch
  cudaMemset(scratch, 0, 256);
}
SCENARIO(leakInHelper) {
  for (int pass = 0; pass < 40; ++pass) leakOneBlock();
  cudaDeviceSynchronize();
}

__device__ float factor;
__device__ float table[8];
__global__ void scale(float* data) { data[threadIdx.x] = factor; }
SCENARIO(hostAssignsDeviceVariable) {
  float* d;
  cudaMalloc(&d, 64);
  factor = 2.5f;
  scale<<<1, 16>>>(d);  // finds symbol-misuse: factor
  cudaFree(d);
}

SCENARIO(deviceArrayAsArgument) {
  twice<<<1, 8>>>(table);  // finds symbol-misuse: table
  cudaDeviceSynchronize();
}

SCENARIO(addressOfSymbol) {
  const float value = 2;
  cudaMemcpyToSymbol(&factor, &value, sizeof value);  // finds symbol-misuse: factor
  // fix: cudaMemcpyToSymbol(factor, &value, sizeof value);
}

SCENARIO(stalePointerIntoANewBlock) {
  float host[16] = {}, *old, *fresh;
  cudaMalloc(&old, sizeof host);
  cudaFree(old);
  cudaMalloc(&fresh, sizeof host);
  cudaMemcpy(fresh, host, sizeof host, cudaMemcpyHostToDevice);
  twice<<<1, 16>>>(old);  // finds use-after-free: old fresh
  cudaFree(fresh);
}

SCENARIO(usedAfterReset) {
  float host[16], *d;
  cudaMalloc(&d, sizeof host);
  cudaDeviceReset();
  cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);  // finds use-after-free: cudaDeviceReset
}

__device__ float* shared;
__global__ void useShared() { shared[0] = 1; }
SCENARIO(pointerSentWithoutAmpersand) {
  float* block;
  cudaMalloc(&block, 64);
  cudaMemcpyToSymbol(shared, block, sizeof block);  // finds address-of-pointer: &block shared
  // fix: cudaMemcpyToSymbol(shared, &block, sizeof block);
  useShared<<<1, 1>>>();
  cudaDeviceSynchronize();
}

SCENARIO(arraySentToPointerSymbol) {
  const float host[16] = {1, 2};
  cudaMemcpyToSymbol(shared, host, sizeof host);  // finds symbol-misuse: shared pointer
  useShared<<<1, 1>>>();
  cudaDeviceSynchronize();
}

SCENARIO(downloadIntoLiteral) {
  char *text = const_cast<char*>("hello"), *d;
  cudaMalloc(&d, 6);
  cudaMemcpy(d, text, 6, cudaMemcpyHostToDevice);
  cudaMemcpy(text, d, 6, cudaMemcpyDeviceToHost);  // finds unallocated-pointer: text literal
}

struct Shape {
  float side = 2;
  __host__ __device__ virtual float area() const { return side * side; }
};
__global__ void measure(const Shape* shape, float* out) { *out = shape->area(); }  // finds host-pointer-on-device: virtual
SCENARIO(virtualObjectFromTheHost) {
  Shape square, *d;
  float* area;
  cudaMalloc(&d, sizeof square);
  cudaMalloc(&area, sizeof(float));
  cudaMemcpy(d, &square, sizeof square, cudaMemcpyHostToDevice);
  measure<<<1, 1>>>(d, area);
  cudaDeviceSynchronize();
}

SCENARIO(devicePointerReplacedByAssignment) {
  float host[16] = {}, *d;
  cudaMalloc(&d, sizeof host);
  d = host;
  twice<<<1, 16>>>(d);  // finds host-pointer-on-device: d host
  cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(d);
}

SCENARIO(structDownloadedThenFollowed) {
  Image image{4, nullptr}, *d;
  cudaMalloc(&image.pixels, 16);
  cudaMalloc(&d, sizeof image);
  cudaMemcpy(d, &image, sizeof image, cudaMemcpyHostToDevice);
  Image back;
  cudaMemcpy(&back, d, sizeof back, cudaMemcpyDeviceToHost);
  printf("%g\n", back.pixels[0]);  // finds device-pointer-on-host: back.pixels
}

struct Holder {
  float* data;
  void clear() { cudaMemset(data, 0, 64); }  // finds unallocated-pointer: data
};
SCENARIO(memberNeverAllocated) {
  Holder holder{};
  holder.clear();
}

__global__ void brightenThrough(Image* image) { image->pixels[0] += 1; }  // finds host-pointer-on-device: pixels
SCENARIO(managedStructWithHeapMember) {
  Image* image;
  cudaMallocManaged(&image, sizeof(Image));
  image->pixels = new float[4]();
  brightenThrough<<<1, 1>>>(image);
  cudaDeviceSynchronize();
}

SCENARIO(hostPointerMadeByCudaMalloc) {
  float *result, *d;
  cudaMalloc(&d, 64);
  cudaMalloc(&result, 64);
  cudaMemset(d, 0, 64);
  cudaMemcpy(result, d, 64, cudaMemcpyDeviceToHost);  // finds copy-direction: result
  printf("%g\n", result[0]);
}

SCENARIO(mistakeAfterAHandledFailure) {
  float host[16] = {}, *d;
  if (cudaMalloc(&d, size_t(1) << 45) != cudaSuccess) cudaMalloc(&d, sizeof host);
  cudaMemcpy(d, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(d + 8, host, sizeof host, cudaMemcpyHostToDevice);  // finds copy-overrun: d
  cudaFree(d);
}

SCENARIO(pointerSentOnPurposeWithTooManyBytes) {
  float *row, **table;
  cudaMalloc(&row, 64);
  cudaMalloc(&table, 4 * sizeof(float*));
  cudaMemcpy(table, &row, 4 * sizeof(float*), cudaMemcpyHostToDevice);  // finds copy-overrun: row
}

SCENARIO(leakBesideAFailedCall) {
  float local[4], *lost;
  cudaMalloc(&lost, 64);  // finds leak: lost !nothing
  lost = nullptr;
  cudaFree(local);  // memlane: ignore invalid-free
}
