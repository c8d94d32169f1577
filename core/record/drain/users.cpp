#include "core/record/drain/users.h"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>

namespace memlane::record {

bool isUserOf(const std::string& memory, pid_t process) {
  for (const char* list : {"/maps", "/environ"}) {
    std::ifstream file("/proc/" + std::to_string(process) + list);
    for (std::string line; std::getline(file, line);) {
      if (line.find(memory) != std::string::npos) return true;
    }
  }
  return false;
}

void killUsersOf(const std::string& memory) {
  // Dying takes a moment. And one may fork and end while it is looked for, so a single empty search proves nothing.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  for (int emptySearches = 0; emptySearches < 2 && std::chrono::steady_clock::now() < deadline;) {
    ++emptySearches;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
      const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
      if (id > 0 && id != getpid() && isUserOf(memory, id) && kill(id, SIGKILL) == 0) emptySearches = 0;
    }
  }
}

}  // namespace memlane::record
