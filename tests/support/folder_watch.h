#pragma once

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <filesystem>

namespace memlane::testing {

/// Notices any process opening, making or changing a file in a folder.
class FolderWatch {
 public:
  explicit FolderWatch(const std::filesystem::path& folder) : descriptor_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    if (::inotify_add_watch(descriptor_, folder.c_str(), IN_ALL_EVENTS) < 0) {
      throw std::system_error(errno, std::generic_category());
    }
  }
  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch() { ::close(descriptor_); }

  [[nodiscard]] bool wasTouched() const {
    std::array<char, 4096> events{};
    return ::read(descriptor_, events.data(), events.size()) > 0;
  }

 private:
  int descriptor_;
};

}  // namespace memlane::testing
