#include "core/trace/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

namespace memlane::trace {
namespace {

namespace fs = std::filesystem;

/// Where links lead, even if nothing is there yet. Those in /dev stand for descriptors, and are kept.
fs::path followed(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && is_symlink(path, ignored) && !path.string().starts_with("/dev/"); ++links) {
    if (exists(path, ignored) && !is_regular_file(path, ignored)) break;
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path, Readers readers, const OnPartial& onPartial)
    : path_(followed(std::move(path))) {
  std::error_code ignored;
  const fs::file_status earlier = symlink_status(path_, ignored);
  if (exists(earlier) && !is_regular_file(earlier)) {
    file_ = std::fopen(path_.c_str(), "abe");
    if (file_ == nullptr) fail();
    return;
  }
  if (exists(earlier) && ::access(path_.c_str(), W_OK) != 0) fail();
  partial_ = path_.parent_path() / (".memlane-" + std::to_string(std::random_device()()) + ".part");
  if (onPartial) onPartial(partial_);
  const mode_t mode = readers == Readers::OwnerOnly ? 0600 : 0666;
  const int descriptor = ::open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) fail();
  if (exists(earlier) && readers == Readers::Anyone)
    ::fchmod(descriptor, static_cast<mode_t>(earlier.permissions() & fs::perms::all));
  file_ = ::fdopen(descriptor, "wb");
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!partial_.empty()) ::unlink(partial_.c_str());
}

void OutputFile::write(const void* data, std::size_t size) {
  if (size > 0 && std::fwrite(data, 1, size, file_) != size) fail();
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!partial_.empty() && std::rename(partial_.c_str(), path_.c_str()) != 0) fail();
  partial_.clear();
}

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void writeFile(const std::filesystem::path& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents.data(), contents.size());
  file.commit();
}

}  // namespace memlane::trace
