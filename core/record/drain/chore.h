// Not even `kill -9` of memlane may leave a process or a temporary file behind. So a small process of its own, the
// sweeper, waits for memlane's end and then does the chores that are left.
#pragma once

#include <cstdint>
#include <string>

namespace memlane::record {

/// What must be done if memlane dies while this object lives.
class Chore {
 public:
  /// In the order in which they are done.
  enum class Kind : std::uint8_t {
    Rename,    ///< the file `subject` to `target`
    EndGroup,  ///< the process group whose number `subject` is
    EndUsers,  ///< the processes that use the shared memory called `subject`
    Remove,    ///< the file or folder `subject`
  };

  /// Paths must be absolute.
  Chore(Kind kind, const std::string& subject, const std::string& target = "");
  Chore(const Chore&) = delete;
  Chore& operator=(const Chore&) = delete;
  ~Chore();

 private:
  std::uint64_t id_;
};

}  // namespace memlane::record
