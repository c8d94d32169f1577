#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <utility>

namespace memlane::run {

/// While one lives, Ctrl-C, SIGTERM and SIGHUP are noted rather than fatal.
class InterruptCatcher {
 public:
  InterruptCatcher() {
    signal_ = 0;
    struct sigaction action{};
    action.sa_handler = [](int signal) { signal_ = signal; };
    action.sa_flags = SA_RESTART;
    for (auto& [signal, previous] : previous_) {
      sigaction(signal, nullptr, &previous);
      if (previous.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // as under nohup
    }
  }
  InterruptCatcher(const InterruptCatcher&) = delete;
  InterruptCatcher& operator=(const InterruptCatcher&) = delete;
  ~InterruptCatcher() {
    for (const auto& [signal, previous] : previous_) sigaction(signal, &previous, nullptr);
  }

  static bool caught() { return signal_ != 0; }
  /// Ctrl-C stops only the work in hand; the others ask memlane itself to end.
  static bool askedToEnd() { return caught() && signal_ != SIGINT; }

 private:
  static inline std::atomic<int> signal_ = 0;
  std::array<std::pair<int, struct sigaction>, 3> previous_{{{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}}};
};

}  // namespace memlane::run
