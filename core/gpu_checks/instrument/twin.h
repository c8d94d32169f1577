// A copy of a kernel, and of the functions that it calls, with checks.
#pragma once

#include "core/gpu_checks/instrument/hooks.h"
#include "core/gpu_checks/instrument/survey.h"

namespace memlane::gpu_checks {

/// Returns their PTX, and completes the survey's description. The text of the original is kept, and only added to, so
/// that instructions which memlane does not know do what they did.
std::string writeTwin(Survey& survey, Hooks& hooks, bool relocatable);

}  // namespace memlane::gpu_checks
