#include <mutex>

#include "core/record/drain/descriptor.h"
#include "core/run/process.h"

namespace memlane::run {

// The read end stays open here too, so that writing after the program has ended raises no SIGPIPE.
struct InputPipe::State {
  record::Pipe pipe = record::Pipe::open();
  std::mutex mutex;
  std::string waiting;
  std::size_t sent = 0;
  bool closing = false;
};

InputPipe::InputPipe() : state_(std::make_unique<State>()) {
  fcntl(state_->pipe.writeEnd.number(), F_SETFL, O_NONBLOCK);
}

InputPipe::~InputPipe() = default;

void InputPipe::write(std::string_view text) {
  {
    const std::scoped_lock lock(state_->mutex);
    if (!state_->closing) state_->waiting += text;
  }
  flush();
}

void InputPipe::close() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->closing = true;
  }
  flush();
}

int InputPipe::readEnd() const { return state_->pipe.readEnd.number(); }

void InputPipe::flush() {
  auto& [pipe, mutex, waiting, sent, closing] = *state_;
  const std::scoped_lock lock(mutex);
  while (sent < waiting.size()) {
    const ssize_t count = ::write(pipe.writeEnd.number(), &waiting[sent], waiting.size() - sent);
    if (count <= 0) return;
    sent += static_cast<std::size_t>(count);
  }
  waiting.clear();
  sent = 0;
  if (closing) pipe.writeEnd.close();
}

}  // namespace memlane::run
