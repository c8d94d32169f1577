#include "core/trace/input_file.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/trace/limits.h"

namespace memlane::trace {

std::string readFile(const std::filesystem::path& path, std::uint64_t most) {
  const auto refusal = [&](const std::string& cause) {
    return std::runtime_error("cannot open " + path.string() + ": " + cause);
  };
  const auto checkSize = [&](std::uint64_t size) {
    if (size > most) throw refusal("it is past the limit of " + limitText(most));
  };
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refusal(std::strerror(errno));
  std::string contents;
  try {
    if (is_regular_file(path)) {
      checkSize(file_size(path));
      contents.reserve(file_size(path));
    }
    for (std::array<char, 1 << 16> piece{}; file.read(piece.data(), piece.size()).gcount() > 0;) {
      checkSize(contents.size() + file.gcount());
      contents.append(piece.data(), file.gcount());
    }
  } catch (const std::bad_alloc&) {
    throw refusal(kOutOfMemory);
  }
  if (!file.eof()) throw refusal(std::strerror(errno));
  return contents;
}

}  // namespace memlane::trace
