// Stands in for both NVIDIA's driver and CUPTI. Its device memory is the host's.
#pragma once

#include <cupti.h>

#include <functional>
#include <string_view>
#include <vector>

namespace mock {

/// What a CUfunction points to.
struct Kernel {
  const char* name;
  std::vector<std::size_t> parameterSizes;
};

struct Driver {
  bool busy = false;  ///< every stream has work left
  bool capturing = false;
  bool cuptiIsTaken = false;
  int disturbances = 0;  ///< calls that would have waited for the program's work, or broken its capture
};

extern Driver driver;

/// Reports the start of `function`, as CUPTI names it, does `work`, and reports that the function returns `status`.
void call(std::string_view function, const void* parameters, const std::function<void()>& work = {}, int status = 0);

}  // namespace mock
