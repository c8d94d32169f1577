// Pinned, registered and managed memory, 3D copies, symbols, arrays, textures and surfaces.
#include <cuda_fp16.h>

#include <vector>

#include "facts.h"

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int scale = 3;
__managed__ int total = 5;
__global__ void accumulate() { total += table[1] * scale; }
__global__ void store(int* p, int value) { *p = value; }
__global__ void fetchOne(float* out, cudaTextureObject_t t, int i) { *out = tex1Dfetch<float>(t, i); }
__global__ void sample1(float* out, cudaTextureObject_t t, float x) { *out = tex1D<float>(t, x); }
__global__ void sample2(float* out, cudaTextureObject_t t, float x, float y) { *out = tex2D<float>(t, x, y); }
__global__ void sample3(float* out, cudaTextureObject_t t, float x, float y, float z) {
  *out = tex3D<float>(t, x, y, z);
}
__global__ void sampleLayer(float* out, cudaTextureObject_t t, float x, float y, int layer) {
  *out = tex2DLayered<float>(t, x, y, layer);
}
__global__ void sampleCube(float* out, cudaTextureObject_t t, float x, float y, float z) {
  *out = texCubemap<float>(t, x, y, z);
}
__global__ void gather(float4* out, cudaTextureObject_t t, float x, float y) { *out = tex2Dgather<float4>(t, x, y); }
template <class T>
__global__ void sampleWhole(T* out, cudaTextureObject_t t, float x) {
  *out = tex2D<T>(t, x, 0);
}
__global__ void doubleSurface(cudaSurfaceObject_t s) {
  surf2Dwrite(2 * surf2Dread<float>(s, threadIdx.x * 4, threadIdx.y), s, threadIdx.x * 4, threadIdx.y);
}

constexpr auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost;
constexpr auto kAcross = cudaMemcpyDeviceToDevice, kWithin = cudaMemcpyHostToHost;
alignas(4096) static char host[1 << 16];
static float squares[64];

static void describe(const void* p) {
  cudaPointerAttributes a;
  cudaPointerGetAttributes(&a, p);
  printf(" %d/%d/%d/%d", a.type, a.device, a.devicePointer == p, a.hostPointer == p);
}

static void hostMemory() {
  void* p = host;
  fact("0 bytes: pinned, managed, pitched", [&] {
    size_t pitch = 1;
    p = host, say(cudaMallocHost(&p, 0)), printf(" %d", !p);
    p = host, say(cudaMallocManaged(&p, 0)), printf(" %d", !p);
    p = host, say(cudaMallocPitch(&p, &pitch, 0, 4)), printf(" %d %zu", !p, pitch);
  });
  fact("bad flags: pinned, managed", [&] { say(cudaHostAlloc(&p, 8, 64)), say(cudaMallocManaged(&p, 8, 0)); });
  fact("cudaFreeHost: null, pageable, managed, interior", [] {
    say(cudaFreeHost(nullptr)), say(cudaFreeHost(host)), say(cudaFreeHost(managed(8)));
    say(cudaFreeHost(pinned(64) + 8));
  });
  fact("kinds of pointer: pageable, pinned, device, managed",
       [] { describe(host), describe(pinned(8)), describe(device(8) + 4), describe(managed(8)); });
  fact("register: once, twice, free, unregister interior, unregister, again", [] {
    say(cudaHostRegister(host, 4096, 0)), say(cudaHostRegister(host + 8, 8, 0)), say(cudaFreeHost(host));
    say(cudaHostUnregister(host + 8)), say(cudaHostUnregister(host)), say(cudaHostUnregister(host));
  });
  fact("register: null, 0 bytes, device, pinned", [] {
    say(cudaHostRegister(nullptr, 8, 0)), say(cudaHostRegister(host, 0, 0));
    say(cudaHostRegister(device(8), 8, 0)), say(cudaHostRegister(pinned(8), 8, 0));
  });
  fact("a kernel writes registered memory", [&] {
    cudaHostRegister(host, 4096, cudaHostRegisterMapped);
    say(cudaHostGetDevicePointer(&p, host + 4, 0));
    store<<<1, 1>>>((int*)p, 65);
    cudaDeviceSynchronize(), cudaHostUnregister(host);
    printf(" %d", host[4]);
  });
  fact("device pointer of pageable, managed and device memory", [&] {
    for (char* block : {host, managed(8), device(8)}) say(cudaHostGetDevicePointer(&p, block, 0));
  });
  for (auto kind : {kWithin, kUp, kDown, kAcross}) {
    printf("kind %d, ", kind);
    fact("accepted from and to pageable, pinned, managed, device", [=] {
      char* blocks[] = {host, pinned(64), managed(64), device(64)};
      for (char* from : blocks) {
        printf(" ");
        for (char* to : blocks) printf("%d", cudaMemcpy(to + 8, from, 8, kind) == cudaSuccess);
      }
    });
  }
  fact("1 byte too many: from pinned, to pinned, to managed", [] {
    say(cudaMemcpy(device(200), pinned(100), 101, kUp)), say(cudaMemcpy(pinned(100), device(200), 101, kDown));
    say(cudaMemcpy(managed(100), host, 101, kUp));
  });
  fact("cudaMemset: pinned, managed, 0 bytes of null",
       [] { say(cudaMemset(pinned(8), 1, 8)), say(cudaMemset(managed(8), 1, 8)), say(cudaMemset(nullptr, 1, 0)); });
  fact("prefetch and advise: managed, device", [] {
#if CUDART_VERSION >= 13000
    const cudaMemLocation where{cudaMemLocationTypeDevice, 0};
#else
    const int where = 0;
#endif
    for (char* block : {managed(64), device(64)}) {
      say(cudaMemPrefetchAsync(block, 64, where, 0)), say(cudaMemAdvise(block, 64, cudaMemAdviseSetReadMostly, where));
    }
  });
}

static void symbols() {
  fact("symbols: offset, managed, address, size", [] {
    int value = 10, *address;
    size_t size;
    cudaMemcpyToSymbol(table, &value, 4, 4);
    total += 1;
    accumulate<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaGetSymbolAddress((void**)&address, table), cudaGetSymbolSize(&size, table);
    printf(" %d %d %zu", total, fetch(address + 3), size);
    say(cudaMemcpyFromSymbol(&value, total, 4)), printf(" %d", value);
    say(cudaFree(address));
  });
  fact("to a symbol: within the host, inferred, by its device address, 0 bytes to none", [] {
    void* address;
    cudaGetSymbolAddress(&address, table);
    say(cudaMemcpyToSymbol(table, host, 4, 0, kWithin)), say(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDefault));
    say(cudaMemcpyToSymbol((const void*)address, host, 4)), say(cudaMemcpyToSymbol((const void*)host, host, 0));
  });
  fact("to a symbol: past the end, downwards, from the device, to an element, by name", [] {
    say(cudaMemcpyToSymbol(table, host, 4, 16)), say(cudaMemcpyToSymbol(table, host, 4, 0, kDown));
    say(cudaMemcpyToSymbol(table, device(4), 4, 0, kAcross)), say(cudaMemcpyToSymbol(table[1], host, 4));
    say(cudaMemcpyToSymbol("table", host, 4));
  });
}

static void volumes() {
  cudaPitchedPtr block;
  cudaMalloc3D(&block, make_cudaExtent(16, 4, 4));
  cudaMemcpy3DParms up{};
  up.srcPtr = make_cudaPitchedPtr(squares, 16, 4, 4), up.dstPtr = block;
  up.extent = make_cudaExtent(16, 4, 4), up.kind = kUp;
  fact("a box out of a volume", [&] {
    float box[2] = {};
    cudaMemcpy3DParms down{};
    down.srcPtr = block, down.srcPos = make_cudaPos(4, 2, 1), down.dstPtr = make_cudaPitchedPtr(box, 4, 1, 1);
    down.extent = make_cudaExtent(4, 1, 2), down.kind = kDown;
    say(cudaMemcpy3D(&up)), say(cudaMemcpy3D(&down)), printf(" %g %g", box[0], box[1]);
    say(cudaMemset3D(block, 0, make_cudaExtent(16, 4, 2))), cudaMemcpy3D(&down), printf(" %g %g", box[0], box[1]);
  });
  fact("3D copy: too wide, too high, too deep, moved out of the row, no source, empty", [&] {
    cudaMemcpy3DParms p = up;
    p.extent.width = 17, say(cudaMemcpy3D(&p)), p = up;
    p.extent.height = 5, p.extent.depth = 2, say(cudaMemcpy3D(&p)), p = up;
    p.extent.depth = 5, say(cudaMemcpy3D(&p)), p = up;
    p.srcPos.x = 4, say(cudaMemcpy3D(&p)), p = up;
    p.srcPtr.ptr = nullptr, say(cudaMemcpy3D(&p)), p = up;
    p.extent.depth = 0, say(cudaMemcpy3D(&p));
  });
  fact("one row with a pitch of 0; no rows, wider than the pitch", [] {
    say(cudaMemcpy2D(device(64), 0, host, 0, 16, 1, kUp)), say(cudaMemcpy2D(device(64), 8, host, 8, 16, 0, kUp));
  });
  fact("one row wider than its pitch: copy, memset; two rows: memset", [] {
    say(cudaMemcpy2D(device(64), 8, host, 8, 16, 1, kUp)), say(cudaMemset2D(device(64), 8, 0, 16, 1));
    say(cudaMemset2D(device(64), 8, 0, 16, 2));
  });
}

static cudaArray_t arrayOf(const void* texels, cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaMemcpy3DParms p{};
  cudaMalloc3DArray(&p.dstArray, &format, extent, flags);
  p.extent = make_cudaExtent(extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1));
  const size_t row = extent.width * (format.x + format.y + format.z + format.w) / 8;
  p.srcPtr = make_cudaPitchedPtr(const_cast<void*>(texels), row, extent.width, p.extent.height), p.kind = kUp;
  cudaMemcpy3D(&p);
  return p.dstArray;
}

static cudaResourceDesc resourceOf(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray, resource.res.array.array = array;
  return resource;
}

static cudaTextureObject_t textureOf(cudaResourceDesc resource, int filter = 0, int mode = cudaAddressModeClamp,
                                     int normalized = 0, int read = 0) {
  cudaTextureDesc how{};
  for (auto& each : how.addressMode) each = cudaTextureAddressMode(mode);
  how.filterMode = cudaTextureFilterMode(filter), how.normalizedCoords = normalized;
  how.readMode = cudaTextureReadMode(read);
  cudaTextureObject_t texture = 0;
  if (cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr)) say(error);
  return texture;
}

static void arrays() {
  const auto format = cudaCreateChannelDesc<float>();
  cudaArray_t array = arrayOf(squares, format, {4, 4, 0});
  fact("array copies: a corner, too wide, too low", [&] {
    float corner[2] = {};
    say(cudaMemcpy2DFromArray(corner, 4, array, 12, 2, 4, 2, kDown)), printf(" %g %g", corner[0], corner[1]);
    say(cudaMemcpy2DToArray(array, 4, 0, host, 16, 16, 1, kUp)),
        say(cudaMemcpy2DToArray(array, 0, 3, host, 16, 16, 2, kUp));
  });
  fact("arrays: three channels, no width, free null", [&] {
    cudaArray_t other;
    const auto three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
    say(cudaMallocArray(&other, &three, 4, 4)), say(cudaMallocArray(&other, &format, 0, 4)),
        say(cudaFreeArray(nullptr));
  });
  fact("a surface", [&] {
    const cudaResourceDesc resource = resourceOf(arrayOf(squares, format, {4, 4, 0}, cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t surface;
    float row[4];
    say(cudaCreateSurfaceObject(&surface, &resource));
    doubleSurface<<<1, dim3(4, 4)>>>(surface);
    cudaMemcpy2DFromArray(row, 16, resource.res.array.array, 0, 1, 16, 1, kDown);
    printf(" %g %g", row[0], row[3]), say(cudaDestroySurfaceObject(surface));
  });
}

static void textures() {
  const auto format = cudaCreateChannelDesc<float>();
  float* out = device<float>(4);
  const auto show = [=] { printf(" %g", fetch(out)); };
  const cudaResourceDesc line = resourceOf(arrayOf(squares + 1, format, {4, 0, 0}));
  for (int normalized : {0, 1}) {
    for (int filter : {0, 1}) {
      for (int mode : {0, 1, 2, 3}) {
        printf("normalized %d, filter %d, address mode %d", normalized, filter, mode);
        fact("", [&] {
          const cudaTextureObject_t t = textureOf(line, filter, mode, normalized);
          for (float x : {-5.25f, -0.25f, 0.f, 0.5f, 1.3f, 2.f, 3.75f, 4.f, 6.625f}) {
            sample1<<<1, 1>>>(out, t, normalized ? x / 4 : x), show();
          }
        });
      }
    }
  }
  fact("filtered in two and three dimensions", [&] {
    sample2<<<1, 1>>>(out, textureOf(resourceOf(arrayOf(squares, format, {4, 4, 0})), 1), 1.25f, 2.75f), show();
    sample3<<<1, 1>>>(out, textureOf(resourceOf(arrayOf(squares, format, {4, 4, 4})), 1), 1.25f, 2.75f, 1.f), show();
  });
  fact("gathered", [&] {
    const auto t = textureOf(resourceOf(arrayOf(squares, format, {4, 4, 0}, cudaArrayTextureGather)));
    gather<<<1, 1>>>((float4*)out, t, 1.75f, 2.25f);
    for (int i = 0; i < 4; ++i) printf(" %g", fetch(out + i));
  });
  fact("layers -1 1 9", [&] {
    const auto t = textureOf(resourceOf(arrayOf(squares, format, {4, 4, 3}, cudaArrayLayered)));
    for (int layer : {-1, 1, 9}) sampleLayer<<<1, 1>>>(out, t, 1, 1, layer), show();
  });
  fact("faces of a cube", [&] {
    const auto t = textureOf(resourceOf(arrayOf(squares, format, {2, 2, 6}, cudaArrayCubemap)), 0, 1, 1);
    for (float major : {1.f, -1.f}) {
      sampleCube<<<1, 1>>>(out, t, major, .5f, -.5f), show();
      sampleCube<<<1, 1>>>(out, t, .5f, major, -.5f), show();
      sampleCube<<<1, 1>>>(out, t, .5f, -.5f, major), show();
    }
  });
  fact("bytes: as they are, normalized, signed, filtered as integers; halves", [&] {
    const unsigned char bytes[] = {0, 51, 128, 255, 1, 2, 3, 4};
    const auto plain = resourceOf(arrayOf(bytes, cudaCreateChannelDesc<uchar4>(), {2, 1, 0}));
    sampleWhole<<<1, 1>>>((uchar4*)out, textureOf(plain), 0), printf(" %d", fetch((uchar4*)out).z);
    for (auto resource : {plain, resourceOf(arrayOf(bytes, cudaCreateChannelDesc<char4>(), {2, 1, 0}))}) {
      sampleWhole<<<1, 1>>>((float4*)out, textureOf(resource, 0, 1, 0, 1), 0);
      const float4 v = fetch((float4*)out);
      printf(" %.4f %.4f %.4f", v.y, v.z, v.w);
    }
    textureOf(plain, 1);
    const __half halves[] = {1.5f, -2.25f};
    sample2<<<1, 1>>>(out, textureOf(resourceOf(arrayOf(halves, cudaCreateChannelDescHalf(), {2, 1, 0}))), 1, 0),
        show();
  });
  float* block = device<float>(256);
  cudaMemcpy(block, squares, sizeof squares, kUp);
  fact("linear memory at -1 3 4, then misaligned", [&] {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear, resource.res.linear = {block, format, 16};
    const auto t = textureOf(resource);
    for (int i : {-1, 3, 4}) fetchOne<<<1, 1>>>(out, t, i), show();
    resource.res.linear.devPtr = block + 1, textureOf(resource);
  });
  fact("pitched memory with an odd pitch; normalized floats", [&] {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D, resource.res.pitch2D = {block, format, 4, 4, 20};
    textureOf(resource), textureOf(line, 0, 1, 0, 1);
  });
}

int main() {
  for (int i = 0; i < 64; ++i) squares[i] = float(i * i);
  hostMemory();
  symbols();
  volumes();
  arrays();
  textures();
}
