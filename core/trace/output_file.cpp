#include "core/trace/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

namespace memlane::trace {

OutputFile::OutputFile(std::filesystem::path path, Readers readers) : path_(std::move(path)) {
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(path_, ignored);
  if (is_symlink(status) && is_regular_file(path_, ignored) && !path_.string().starts_with("/dev/")) {
    path_ = canonical(path_);
  } else if (exists(status) && !is_regular_file(status)) {
    file_ = std::fopen(path_.c_str(), "abe");
    if (file_ == nullptr) fail();
    return;
  }
  partial_ = path_.parent_path() / (".memlane-" + std::to_string(std::random_device()()) + ".part");
  const mode_t mode = readers == Readers::OwnerOnly ? 0600 : 0666;
  const int descriptor = ::open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) fail();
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
