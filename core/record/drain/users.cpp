#include "core/record/drain/users.h"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

namespace memlane::record {

bool isUserOf(const std::string& memory, pid_t process) {
  std::ifstream maps("/proc/" + std::to_string(process) + "/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find(memory) != std::string::npos) return true;
  }
  return false;
}

void killUsersOf(const std::string& memory) {
  // One may fork while the others are being looked for, and dying takes a moment.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  for (bool found = true; std::exchange(found, false) && std::chrono::steady_clock::now() < deadline;) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
      const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
      if (id > 0 && id != getpid() && isUserOf(memory, id)) found |= kill(id, SIGKILL) == 0;
    }
  }
}

}  // namespace memlane::record
