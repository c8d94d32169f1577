// SPDX-License-Identifier: MIT
#include "core/lab/mailbox.h"

#include <fstream>

#include "core/trace/codec.h"

namespace memlane::lab {
namespace {

template <class Message>
void write(const std::filesystem::path& path, const Message& message) {
  trace::Bytes bytes;
  trace::Encoder(bytes).put(message);
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).flush();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

template <class Message>
Message read(const std::filesystem::path& path) {
  trace::Bytes bytes(file_size(path));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  return trace::Decoder(bytes).next<Message>();
}

}  // namespace

void Mailbox::post(const Experiment& experiment) const {
  remove(folder_ / "reply");
  write(folder_ / "experiment", experiment);
}

void Mailbox::post(const Reply& reply) const { write(folder_ / "reply", reply); }

Experiment Mailbox::experiment() const { return read<Experiment>(folder_ / "experiment"); }

std::optional<Reply> Mailbox::reply() const {
  return exists(folder_ / "reply") ? std::optional(read<Reply>(folder_ / "reply")) : std::nullopt;
}

}  // namespace memlane::lab
