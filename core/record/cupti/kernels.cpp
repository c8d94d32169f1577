// SPDX-License-Identifier: MIT
#include "core/record/cupti/kernels.h"

#include <dlfcn.h>

#include "core/record/cupti/driver.h"
#include "core/record/recorder.h"

namespace memlane::record::cupti {
namespace {

const std::uint8_t* argumentBuffer(void** extra) {
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) return static_cast<const std::uint8_t*>(extra[1]);
  }
  return nullptr;
}

}  // namespace

bool isLaunchStub(const void* kernel) {
  dl_find_object module{};
  return _dl_find_object(const_cast<void*>(kernel), &module) == 0;
}

void Kernels::describe(trace::Launch& launch, const KernelArguments& arguments, const char* symbol, Address stub) {
  const std::scoped_lock lock(mutex_);
  Kernel& kernel = byHandle_[arguments.kernel];
  // A handle is used again once its module is unloaded.
  if (kernel.id == 0 || (symbol != nullptr && kernel.symbol != symbol)) {
    kernel = inspect(arguments.kernel, symbol);
    trace::KernelId& id = byName_[kernel.symbol];
    if (id == 0) id = declareKernel(kernel.symbol, stub);
    kernel.id = id;
  }
  launch.kernel = kernel.id;
  const std::uint8_t* buffer = argumentBuffer(arguments.extra);
  if (buffer == nullptr && arguments.pointers == nullptr) return;
  for (std::size_t index = 0; const Range& parameter : kernel.parameters) {
    const auto* value =
        buffer != nullptr ? buffer + parameter.address : static_cast<std::uint8_t*>(arguments.pointers[index++]);
    launch.arguments.emplace_back(value, value + parameter.size);
  }
}

trace::KernelId Kernels::named(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  trace::KernelId& id = byName_[std::string(name)];
  if (id == 0) id = declareKernel(name, 0);
  return id;
}

Kernels::Kernel Kernels::inspect(const void* handle, const char* symbol) {
  Kernel kernel{.symbol = symbol != nullptr ? symbol : "kernel"};
  if (handle == nullptr || isLaunchStub(handle)) return kernel;
  const char* name = nullptr;
  const bool isFunction = driver.functionName(&name, handle) == CUDA_SUCCESS;
  if (!isFunction && driver.kernelName(&name, handle) != CUDA_SUCCESS) return kernel;
  if (symbol == nullptr) kernel.symbol = name;
  const auto parameterOf = isFunction ? driver.functionParameter : driver.kernelParameter;
  for (Range next; parameterOf(handle, kernel.parameters.size(), &next.address, &next.size) == CUDA_SUCCESS;) {
    kernel.parameters.push_back(next);
  }
  return kernel;
}

}  // namespace memlane::record::cupti
