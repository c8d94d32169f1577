// SPDX-License-Identifier: MIT
// The cudaMemcpy and cudaMemset families.
#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/transfers.h"

using namespace memlane;
using namespace memlane::emulator;
using std::size_t;

namespace {

Box rowsAt(const void* start, size_t pitch, size_t width, size_t height) {
  return {{addressOf(start), width, height, 1, pitch}};
}

Box rowsIn(cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height) {
  return boxIn(array, {x, y, 0}, {width, height, 1});
}

/// `size` bytes from a place in an array, running on into the following rows.
Box runIn(cudaArray_const_t array, size_t x, size_t y, size_t size) {
  Box box = rowsIn(array, x, y, 1, 1);
  box.region = {box.region.address, size};
  return box;
}

Work peerCopyWork(void* to, int toDevice, const void* from, int fromDevice, size_t size, Wait wait) {
  return copyWork(flatCopy(to, from, size, cudaMemcpyDeviceToDevice), wait, checkDevice(toDevice | fromDevice));
}

trace::Fill volumeFill(const cudaPitchedPtr& to, int value, cudaExtent size) {
  return {boxIn(to, {}, size).region, value, 3};
}

}  // namespace

#define MEMLANE_LIST(...) __VA_ARGS__

/// Defines `name` and `nameAsync`, which also takes a stream. `work` may use `wait`.
#define MEMLANE_TRANSFER(name, parameters, work)                                     \
  extern "C" cudaError_t name(MEMLANE_LIST parameters) {                             \
    const Wait wait = Wait::Synchronous;                                             \
    return Call(__func__).submit(work, nullptr);                                     \
  }                                                                                  \
  extern "C" cudaError_t name##Async(MEMLANE_LIST parameters, cudaStream_t stream) { \
    const Wait wait = Wait::Asynchronous;                                            \
    return Call(__func__).submit(work, stream);                                      \
  }

MEMLANE_TRANSFER(cudaMemcpy, (void* to, const void* from, size_t size, int kind),
                 copyWork(flatCopy(to, from, size, kind), wait))

MEMLANE_TRANSFER(cudaMemcpy2D,
                 (void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height, int kind),
                 copyWork(pitchedCopy(to, toPitch, from, fromPitch, width, height, kind), wait))

MEMLANE_TRANSFER(cudaMemcpy3D, (const cudaMemcpy3DParms* parameters), volumeCopyWork(parameters, wait))

MEMLANE_TRANSFER(cudaMemcpyPeer, (void* to, int toDevice, const void* from, int fromDevice, size_t size),
                 peerCopyWork(to, toDevice, from, fromDevice, size, wait))

MEMLANE_TRANSFER(cudaMemcpyToSymbol, (const void* symbol, const void* from, size_t size, size_t offset, int kind),
                 copyWork(copyToSymbol(symbol, from, size, offset, kind), wait))

MEMLANE_TRANSFER(cudaMemcpyFromSymbol, (void* to, const void* symbol, size_t size, size_t offset, int kind),
                 copyWork(copyFromSymbol(to, symbol, size, offset, kind), wait))

MEMLANE_TRANSFER(cudaMemcpy2DToArray,
                 (cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height,
                  int kind),
                 boxCopyWork(rowsIn(to, x, y, width, height), rowsAt(from, pitch, width, height), kind, 2, wait))

MEMLANE_TRANSFER(cudaMemcpy2DFromArray,
                 (void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height,
                  int kind),
                 boxCopyWork(rowsAt(to, pitch, width, height), rowsIn(from, x, y, width, height), kind, 2, wait))

MEMLANE_TRANSFER(cudaMemcpyToArray, (cudaArray_t to, size_t x, size_t y, const void* from, size_t size, int kind),
                 boxCopyWork(runIn(to, x, y, size), rowsAt(from, 0, size, 1), kind, 1, wait))

MEMLANE_TRANSFER(cudaMemcpyFromArray, (void* to, cudaArray_const_t from, size_t x, size_t y, size_t size, int kind),
                 boxCopyWork(rowsAt(to, 0, size, 1), runIn(from, x, y, size), kind, 1, wait))

MEMLANE_TRANSFER(cudaMemset, (void* to, int value, size_t size), fillWork({{addressOf(to), size}, value}, wait))

MEMLANE_TRANSFER(cudaMemset2D, (void* to, size_t pitch, int value, size_t width, size_t height),
                 fillWork({rowsAt(to, pitch, width, height).region, value, 2}, wait))

MEMLANE_TRANSFER(cudaMemset3D, (cudaPitchedPtr to, int value, cudaExtent size),
                 fillWork(volumeFill(to, value, size), wait))

extern "C" cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                                size_t fromX, size_t fromY, size_t width, size_t height, int kind) {
  Call call(__func__);
  const Box source = rowsIn(from, fromX, fromY, width, height);
  return call.submit(boxCopyWork(rowsIn(to, toX, toY, width, height), source, kind, 2, Wait::Synchronous), nullptr);
}
