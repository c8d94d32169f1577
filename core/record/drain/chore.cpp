#include "core/record/drain/chore.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <filesystem>
#include <map>
#include <thread>

#include "core/record/drain/descriptor.h"
#include "core/record/drain/users.h"
#include "core/trace/codec.h"

namespace memlane::record {
namespace {

using namespace std::chrono_literals;

/// One with no subject cancels the earlier one of its id.
struct Message {
  std::uint64_t id = 0;
  Chore::Kind kind = Chore::Kind::Remove;
  std::string subject;
  std::string target;
};

void endGroup(pid_t group) {
  kill(-group, SIGTERM);  // at which compilers remove what they have half written
  for (auto waited = 0ms; waited < 200ms && kill(-group, 0) == 0; waited += 5ms) std::this_thread::sleep_for(5ms);
  kill(-group, SIGKILL);
}

void carryOut(const Message& chore) {
  std::error_code ignored;
  switch (chore.kind) {
    case Chore::Kind::Rename: std::filesystem::rename(chore.subject, chore.target, ignored); break;
    case Chore::Kind::EndGroup: endGroup(std::stoi(chore.subject)); break;
    case Chore::Kind::EndUsers: killUsersOf(chore.subject); break;
    case Chore::Kind::Remove: std::filesystem::remove_all(chore.subject, ignored); break;
  }
}

/// Out of reach of what is aimed at memlane by its name, its group or its terminal. It keeps standard output and
/// error, so that whoever reads those to their end finds the chores done.
void detach(int socket) {
  setsid();
  prctl(PR_SET_NAME, "sweeper");
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  dup2(socket, STDIN_FILENO);
  closefrom(STDERR_FILENO + 1);
}

[[noreturn]] void sweep() noexcept {
  std::map<std::uint64_t, Message> chores;
  std::vector<std::uint8_t> bytes(std::size_t{4} * PATH_MAX);
  for (ssize_t size = 0; (size = read(STDIN_FILENO, bytes.data(), bytes.size())) > 0;) {
    const auto message = trace::Decoder(std::span(bytes).first(size)).next<Message>();
    if (chores.erase(message.id) == 0 && !message.subject.empty()) chores[message.id] = message;
  }
  std::multimap<Chore::Kind, Message> ordered;
  for (const auto& [id, chore] : chores) ordered.emplace(chore.kind, chore);
  for (const auto& [kind, chore] : ordered) carryOut(chore);
  _exit(0);
}

class Sweeper {
 public:
  static const Sweeper& get() {
    static const Sweeper kSweeper;
    return kSweeper;
  }
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper() {
    socket_.close();
    waitpid(id_, nullptr, 0);
  }

  void tell(const Message& message) const {
    std::vector<std::uint8_t> bytes;
    trace::Encoder(bytes).put(message);
    send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

 private:
  Sweeper() {
    constexpr const char* kAction = "cannot start a process";
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), kAction);
    socket_ = Descriptor(ends[0]);
    const Descriptor otherEnd(ends[1]);
    id_ = checked(fork(), kAction);
    if (id_ != 0) return;
    socket_.close();
    detach(otherEnd.number());
    sweep();
  }

  Descriptor socket_;
  pid_t id_ = 0;
};

std::atomic<std::uint64_t> lastId = 0;

}  // namespace

Chore::Chore(Kind kind, const std::string& subject, const std::string& target) : id_(++lastId) {
  Sweeper::get().tell({id_, kind, subject, target});
}

Chore::~Chore() { Sweeper::get().tell({id_}); }

}  // namespace memlane::record
