// SPDX-License-Identifier: MIT
#include "core/record/cupti/checks/driver_launch.h"

#include <cupti.h>

#include <span>
#include <string_view>

namespace memlane::record::cupti {
namespace {

template <class Parameters>
Parameters& parametersOf(const CUpti_CallbackData& data) {
  return *static_cast<Parameters*>(const_cast<void*>(data.functionParams));
}

}  // namespace

std::optional<DriverLaunch> DriverLaunch::of(const CUpti_CallbackData& data) {
  const std::string_view name = data.functionName;
  DriverLaunch launch;
  const auto take = [&launch](auto& parameters) {
    launch.function_ = &parameters.f;
    launch.arguments_ = &parameters.kernelParams;
    if constexpr (requires { parameters.sharedMemBytes; }) launch.sharedBytes_ = &parameters.sharedMemBytes;
    if constexpr (requires { parameters.extra; }) return parameters.extra == nullptr;
    return true;
  };
  launch.cooperative_ = name.starts_with("cuLaunchCooperativeKernel");
  if (launch.cooperative_)
    return take(parametersOf<cuLaunchCooperativeKernel_params>(data)) ? std::optional(launch) : std::nullopt;
  if (!name.starts_with("cuLaunchKernelEx"))
    return take(parametersOf<cuLaunchKernel_params>(data)) ? std::optional(launch) : std::nullopt;

  auto& parameters = parametersOf<cuLaunchKernelEx_params>(data);
  launch.configuration_ = &parameters.config;
  for (const CUlaunchAttribute& attribute : std::span(parameters.config->attrs, parameters.config->numAttrs)) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) return std::nullopt;
    launch.cooperative_ |= attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && attribute.value.cooperative != 0;
  }
  return take(parameters) ? std::optional(launch) : std::nullopt;
}

void DriverLaunch::redirect(CUfunction twin, unsigned sharedBytes, std::size_t argumentCount, void* addedArgument) {
  *function_ = twin;
  newArguments_.assign(*arguments_, *arguments_ + argumentCount);
  newArguments_.push_back(addedArgument);
  *arguments_ = newArguments_.data();
  if (configuration_ != nullptr) {
    newConfiguration_ = **configuration_;
    *configuration_ = &newConfiguration_;
    sharedBytes_ = &newConfiguration_.sharedMemBytes;
  }
  *sharedBytes_ = sharedBytes;
}

}  // namespace memlane::record::cupti
