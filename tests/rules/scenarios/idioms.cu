// Correct programs in the styles that people write.
#include <cuComplex.h>

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <string>

#include "scenario.cuh"

template <class T>
__global__ void number(T* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = T(i);
}
__global__ void smooth(const float* in, float* out) { out[threadIdx.x] = 0.5f * in[threadIdx.x]; }

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t count) : count_(count) { CHECK(cudaMalloc(&data_, count * sizeof(T))); }
  DeviceArray(DeviceArray&& other) noexcept : data_(other.data_), count_(other.count_) { other.data_ = nullptr; }
  ~DeviceArray() { cudaFree(data_); }
  T* get() const { return data_; }
  std::vector<T> download() const {
    std::vector<T> host(count_);
    CHECK(cudaMemcpy(host.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};
SCENARIO(ownersInAGrowingVector) {
  std::vector<DeviceArray<double>> arrays;
  for (int i = 1; i < 6; ++i) {
    arrays.emplace_back(8 * i);
    number<<<1, 32>>>(arrays.back().get(), 8 * i);
  }
  for (const auto& array : arrays) printf("%g\n", array.download().back());
}

SCENARIO(smartPointersAndSwappedBuffers) {
  float* raw;
  cudaMalloc(&raw, 64);
  const std::unique_ptr<float, cudaError_t (*)(void*)> first(raw, cudaFree);
  cudaMalloc(&raw, 64);
  const std::shared_ptr<float> second(raw, cudaFree);
  float *in = first.get(), *out = second.get();
  number<<<1, 16>>>(in, 16);
  for (int pass = 0; pass < 5; ++pass) {
    smooth<<<1, 16>>>(in, out);
    std::swap(in, out);
  }
  std::array<float, 16> result;
  cudaMemcpy(&result, in, sizeof result, cudaMemcpyDeviceToHost);
}

SCENARIO(grownByCopying) {
  int *data, capacity = 4;
  cudaMalloc(&data, capacity * sizeof(int));
  number<<<1, 4>>>(data, capacity);
  for (; capacity < 100; capacity *= 4) {
    int* larger;
    cudaMalloc(&larger, 4 * capacity * sizeof(int));
    cudaMemcpy(larger, data, capacity * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaFree(data);
    data = larger;
  }
  cudaFree(data);
}

struct Statistics {
  int count;
  float mean;
  float histogram[8];
};
SCENARIO(membersOneAtATime) {
  Statistics host{}, *d;
  int count;
  float mean, bins[8];
  cudaMalloc(&d, sizeof host);
  cudaMemcpy(d, &host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(&count, &d->count, sizeof count, cudaMemcpyDeviceToHost);
  cudaMemcpy(&count, d, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(&mean, &d->mean, sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(bins, d->histogram, sizeof bins, cudaMemcpyDeviceToHost);
  cudaMemset(&d->count, 0, sizeof(int));
  cudaMemset(d, 0, sizeof(int));
  cudaFree(d);
}

SCENARIO(sameValuesUnderOtherTypes) {
  std::vector<std::complex<float>> waves(8);
  std::vector<float> coordinates(32);
  std::vector<uint8_t> bytes(32);
  std::vector<uint16_t> halves(16);
  cuComplex* dWaves;
  float4* dPoints;
  uint32_t* dWords;
  cudaMalloc(&dWaves, 8 * sizeof(cuComplex));
  cudaMalloc(&dPoints, 8 * sizeof(float4));
  cudaMalloc(&dWords, 8 * sizeof(uint32_t));
  cudaMemcpy(dWaves, waves.data(), 8 * sizeof(std::complex<float>), cudaMemcpyHostToDevice);
  cudaMemcpy(dPoints, coordinates.data(), coordinates.size() * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(dWords, bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
  cudaMemcpy(halves.data(), dWords, 16 * sizeof(uint16_t), cudaMemcpyDeviceToHost);
  for (void* block : {(void*)dWaves, (void*)dPoints, (void*)dWords}) cudaFree(block);
}

SCENARIO(fewerThanWereAllocated) {
  const int capacity = 64, used = 16;
  std::vector<int> host(capacity);
  int* d;
  cudaMalloc(&d, capacity * sizeof(int));
  const size_t usedBytes = used * sizeof(int);
  cudaMemcpy(d, host.data(), usedBytes, cudaMemcpyHostToDevice);
  cudaMemcpy(host.data(), d, used * sizeof *d, cudaMemcpyDeviceToHost);
  cudaMemset(d, 0, 64);
  cudaMemcpy(host.data(), d, 0, cudaMemcpyDeviceToHost);
  cudaFree(d);
}

SCENARIO(stringsAndLiterals) {
  std::string word = "short", line(100, 'x');
  char* d;
  cudaMalloc(&d, 128);
  cudaMemcpy(d, "a literal", 10, cudaMemcpyHostToDevice);
  cudaMemcpy(d, word.c_str(), word.size() + 1, cudaMemcpyHostToDevice);
  cudaMemcpy(&word[0], d, word.size(), cudaMemcpyDeviceToHost);
  cudaMemcpy(d, line.data(), line.size() + 1, cudaMemcpyHostToDevice);
  cudaFree(d);
}

SCENARIO(tablesOfDevicePointers) {
  std::vector<float*> rows(3);
  for (float*& row : rows) cudaMalloc(&row, 32);
  float** table;
  uintptr_t* asNumbers;
  cudaMalloc(&table, 3 * sizeof(float*));
  cudaMalloc(&asNumbers, 3 * sizeof(uintptr_t));
  cudaMemcpy(table, rows.data(), rows.size() * sizeof(float*), cudaMemcpyHostToDevice);
  cudaMemcpy(asNumbers, &rows[0], 3 * sizeof(void*), cudaMemcpyHostToDevice);
  cudaMemcpy(&rows[0], table, 3 * sizeof(float*), cudaMemcpyDeviceToHost);
  for (float* row : rows) cudaFree(row);
  cudaFree(table);
  cudaFree(asNumbers);
}

SCENARIO(tileOfALargerMatrix) {
  const int side = 16, tile = 4;
  std::vector<float> matrix(side * side);
  float *dense, *pitched;
  size_t pitch;
  cudaMalloc(&dense, tile * tile * sizeof(float));
  cudaMallocPitch(&pitched, &pitch, tile * sizeof(float), tile);
  const size_t width = tile * sizeof(float), hostPitch = side * sizeof(float);
  cudaMemcpy2D(dense, width, &matrix[12 * side + 12], hostPitch, width, tile, cudaMemcpyHostToDevice);
  cudaMemcpy2D(pitched, pitch, dense, width, width, tile, cudaMemcpyDeviceToDevice);
  cudaMemcpy2D(matrix.data(), hostPitch, pitched, pitch, width, tile, cudaMemcpyDeviceToHost);
  std::vector<char> withPadding(pitch * tile);
  cudaMemcpy(withPadding.data(), pitched, withPadding.size(), cudaMemcpyDeviceToHost);
  cudaMemcpy2D(pitched, pitch, withPadding.data(), pitch, pitch, tile, cudaMemcpyHostToDevice);
  cudaFree(dense);
  cudaFree(pitched);
}

SCENARIO(cornerOfAVolume) {
  std::vector<float> volume(16 * 4 * 3), corner(4 * 4 * 3);
  cudaPitchedPtr d;
  cudaMalloc3D(&d, make_cudaExtent(16 * sizeof(float), 4, 3));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(volume.data(), 16 * sizeof(float), 16, 4);
  copy.dstPtr = d;
  copy.extent = make_cudaExtent(16 * sizeof(float), 4, 3);
  copy.kind = cudaMemcpyDefault;
  CHECK(cudaMemcpy3D(&copy));
  copy.srcPtr = d;
  copy.dstPtr = make_cudaPitchedPtr(corner.data(), 4 * sizeof(float), 4, 4);
  copy.extent.width = 4 * sizeof(float);
  CHECK(cudaMemcpy3D(&copy));
  cudaFree(d.ptr);
}

__constant__ float taps[16];
__device__ int lookup[4] = {1, 2, 3, 4};
__global__ void filter(float* out) { out[threadIdx.x] = taps[threadIdx.x] * lookup[threadIdx.x]; }
SCENARIO(partsOfSymbols) {
  const float some[4] = {1, 2, 3, 4};
  float* d;
  cudaMalloc(&d, sizeof some);
  cudaMemcpyToSymbol(taps, some, sizeof some);
  cudaMemcpyToSymbol(taps, some, sizeof some, 8 * sizeof(float));
  filter<<<1, 4>>>(d);
  cudaMemcpyToSymbol(taps, d, sizeof some, 0, cudaMemcpyDeviceToDevice);
  cudaFree(d);
}

SCENARIO(registeredAndMappedMemory) {
  std::vector<float> host(1024);
  float *mapped, *pinned;
  CHECK(cudaHostRegister(host.data(), 4096, cudaHostRegisterMapped));
  CHECK(cudaHostGetDevicePointer(&mapped, host.data(), 0));
  CHECK(cudaMallocHost(&pinned, 4096));
  CHECK(cudaMemset(mapped, 0, 4096));
  CHECK(cudaMemset(pinned, 0, 4096));
  number<<<1, 32>>>(mapped, 1024);
  CHECK(cudaMemcpy(pinned, mapped, 4096, cudaMemcpyDeviceToHost));
  CHECK(cudaHostUnregister(host.data()));
  CHECK(cudaFreeHost(pinned));
}
