// SPDX-License-Identifier: MIT
// The driver loads this library as it starts, because CUDA_INJECTION64_PATH names it.
#include <dlfcn.h>

#include <array>
#include <cstdlib>

#include "core/record/cupti/callbacks.h"
#include "core/record/cupti/driver.h"
#include "core/record/cupti/library_hooks.h"
#include "core/record/recorder.h"

namespace memlane::record::cupti {
namespace {

constexpr int kOldestDriver = 12040;
constexpr CUpti_CallbackId kMostCallbacks = 2048;

using Functions = std::array<std::optional<Function>, kMostCallbacks>;
Functions runtimeFunctions;
Functions driverFunctions;

Functions& functionsOf(CUpti_CallbackDomain domain) {
  return domain == CUPTI_CB_DOMAIN_DRIVER_API ? driverFunctions : runtimeFunctions;
}

void dispatch(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API && domain != CUPTI_CB_DOMAIN_RUNTIME_API) return;
  if (const auto& function = functionsOf(domain)[id])
    onCallback(*function, *static_cast<const CUpti_CallbackData*>(data));
}

/// The loader's own search first, which also finds a copy that the program has loaded.
std::vector<std::string> foldersToSearch() {
  std::vector<std::string> folders{""};
  for (const char* toolkit : std::array<const char*, 4>{std::getenv("MEMLANE_TOOLKIT"), std::getenv("CUDA_HOME"),
                                                        std::getenv("CUDA_PATH"), "/usr/local/cuda"}) {
    if (toolkit == nullptr) continue;
    for (const char* folder : {"/lib64/", "/lib/", "/extras/CUPTI/lib64/"})
      folders.push_back(std::string(toolkit) + folder);
  }
  return folders;
}

/// CUPTI works with drivers of its own major version and later.
void* openCupti() {
  int driverVersion = 0;
  driver.version(&driverVersion);
  for (int major = driverVersion / 1000; major >= kOldestDriver / 1000; --major) {
    for (const std::string& folder : foldersToSearch()) {
      if (void* library = dlopen((folder + "libcupti.so." + std::to_string(major)).c_str(), RTLD_NOW)) return library;
    }
  }
  return nullptr;
}

/// Returns why not, if it cannot.
std::string subscribe() {
  if (int version = 0; !driver.load() || driver.version(&version) != CUDA_SUCCESS || version < kOldestDriver) {
    return "the NVIDIA driver is too old; memlane needs one for CUDA 12.4 or later";
  }
  void* library = openCupti();
  if (library == nullptr) return "no libcupti was found that suits the driver; set CUDA_HOME to a toolkit that has one";
#define MEMLANE_CUPTI(function) reinterpret_cast<decltype(&function)>(dlsym(library, #function))
  CUpti_SubscriberHandle subscriber = nullptr;
  const CUptiResult result = MEMLANE_CUPTI(cuptiSubscribe)(&subscriber, dispatch, nullptr);
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    return "another tool, such as a profiler or a debugger, is using CUPTI, which serves one at a time";
  }
  if (result != CUPTI_SUCCESS) return "CUPTI would not start (its error " + std::to_string(result) + ")";
  const auto nameOf = MEMLANE_CUPTI(cuptiGetCallbackName);
  const auto enable = MEMLANE_CUPTI(cuptiEnableCallback);
  for (const auto domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API}) {
    for (CUpti_CallbackId id = 1; id < kMostCallbacks; ++id) {
      const char* name = nullptr;
      if (nameOf(domain, id, &name) != CUPTI_SUCCESS || name == nullptr) continue;
      functionsOf(domain)[id] = Function::named(name, domain == CUPTI_CB_DOMAIN_DRIVER_API);
      if (functionsOf(domain)[id]) enable(1, subscriber, domain, id);
    }
  }
  hookLibraryRoutines();
  return "";
}

}  // namespace
}  // namespace memlane::record::cupti

extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  const memlane::record::PrivateScope scope;
  static const std::string& problem = *new std::string(memlane::record::cupti::subscribe());
  if (!problem.empty()) memlane::record::stopUnsupported("CUDA calls cannot be recorded on this GPU: " + problem + ".");
  return 1;
}
