// The program may share memlane's process group so that it can use the terminal. What marks its processes is that they
// have mapped the run's shared memory or, as they have before they come to that, its name in their environment.
#pragma once

#include <sys/types.h>

#include <string>

namespace memlane::record {

inline constexpr const char* kMarkVariable = "MEMLANE_RUN";

bool isUserOf(const std::string& memory, pid_t process);
/// All but this process.
void killUsersOf(const std::string& memory);

}  // namespace memlane::record
