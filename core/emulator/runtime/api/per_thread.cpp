// SPDX-License-Identifier: MIT
// The names that calls have in a program built with --default-stream per-thread.
#include <cuda_runtime_api.h>

#include <boost/mp11/algorithm.hpp>
#include <boost/preprocessor/arithmetic/inc.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>

#include "core/emulator/runtime/streams.h"

// A deprecated call needs its other name too.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace {

template <class... Parameters>
boost::mp11::mp_list<Parameters...> parametersOf(cudaError_t (*)(Parameters...));

}  // namespace

#define MEMLANE_PARAMETER(z, index, name) boost::mp11::mp_at_c<decltype(parametersOf(name)), index> argument##index

#define MEMLANE_PER_THREAD(name, suffix, count)                                        \
  extern "C" cudaError_t name##suffix(BOOST_PP_ENUM(count, MEMLANE_PARAMETER, name)) { \
    const memlane::emulator::PerThreadDefault scope;                                   \
    return name(BOOST_PP_ENUM_PARAMS(count, argument));                                \
  }

#define MEMLANE_PER_THREAD_TRANSFER(name, count) \
  MEMLANE_PER_THREAD(name, _ptds, count)         \
  MEMLANE_PER_THREAD(name##Async, _ptsz, BOOST_PP_INC(count))

MEMLANE_PER_THREAD_TRANSFER(cudaMemcpy, 4)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpy2D, 7)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpy3D, 1)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpyToSymbol, 5)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpyFromSymbol, 5)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpyToArray, 6)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpyFromArray, 6)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpy2DToArray, 8)
MEMLANE_PER_THREAD_TRANSFER(cudaMemcpy2DFromArray, 8)
MEMLANE_PER_THREAD_TRANSFER(cudaMemset, 3)
MEMLANE_PER_THREAD_TRANSFER(cudaMemset2D, 5)
MEMLANE_PER_THREAD_TRANSFER(cudaMemset3D, 3)
MEMLANE_PER_THREAD(cudaMemcpy2DArrayToArray, _ptds, 9)

MEMLANE_PER_THREAD(cudaMallocAsync, _ptsz, 3)
MEMLANE_PER_THREAD(cudaFreeAsync, _ptsz, 2)
MEMLANE_PER_THREAD(cudaLaunchKernel, _ptsz, 6)
MEMLANE_PER_THREAD(cudaLaunchKernelExC, _ptsz, 3)
MEMLANE_PER_THREAD(cudaLaunchCooperativeKernel, _ptsz, 6)
MEMLANE_PER_THREAD(cudaLaunchHostFunc, _ptsz, 3)
MEMLANE_PER_THREAD(cudaEventRecord, _ptsz, 2)
MEMLANE_PER_THREAD(cudaEventRecordWithFlags, _ptsz, 3)
MEMLANE_PER_THREAD(cudaStreamSynchronize, _ptsz, 1)
MEMLANE_PER_THREAD(cudaStreamQuery, _ptsz, 1)
MEMLANE_PER_THREAD(cudaStreamWaitEvent, _ptsz, 3)
MEMLANE_PER_THREAD(cudaStreamAddCallback, _ptsz, 4)
MEMLANE_PER_THREAD(cudaStreamAttachMemAsync, _ptsz, 4)
MEMLANE_PER_THREAD(cudaStreamGetFlags, _ptsz, 2)
MEMLANE_PER_THREAD(cudaStreamGetPriority, _ptsz, 2)
MEMLANE_PER_THREAD(cudaStreamGetId, _ptsz, 2)
MEMLANE_PER_THREAD(cudaStreamSetAttribute, _ptsz, 3)
MEMLANE_PER_THREAD(cudaStreamBeginCapture, _ptsz, 2)
MEMLANE_PER_THREAD(cudaStreamEndCapture, _ptsz, 2)
MEMLANE_PER_THREAD(cudaStreamIsCapturing, _ptsz, 2)
MEMLANE_PER_THREAD(cudaGraphUpload, _ptsz, 2)
MEMLANE_PER_THREAD(cudaGraphLaunch, _ptsz, 2)

extern "C" [[gnu::alias("cudaLaunchKernel_ptsz")]] decltype(cudaLaunchKernel_ptsz) __cudaLaunchKernel_ptsz;
