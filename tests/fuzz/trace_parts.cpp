#include "tests/fuzz/trace_parts.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "core/trace/codec.h"
#include "core/trace/reader.h"

namespace memlane::testing {
namespace {

template <class Header>
std::string bytesOf(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

}  // namespace

TraceParts TraceParts::of(std::string_view file) {
  TraceParts parts;
  trace::Reader reader(MemoryFile(file).path());
  try {
    reader.readRecords([&](trace::Record&& record) { parts.records.push_back(std::move(record)); });
  } catch (const trace::FormatError&) {
    return parts;
  }
  for (trace::Bytes chunk; !(chunk = reader.chunk(parts.chunks.size() + 1)).empty();) parts.chunks.push_back(chunk);
  return parts;
}

trace::Bytes TraceParts::encodedRecords() const {
  trace::Bytes encoded;
  for (const trace::Record& record : records) trace::Encoder(encoded).put(record);
  return encoded;
}

std::string TraceParts::fileWith(const trace::Bytes& encoded) const {
  std::string file = bytesOf(trace::FileHeader());
  for (const trace::Bytes& chunk : chunks) file += frameOf(trace::FrameKind::Chunk, chunk);
  return file + frameOf(trace::FrameKind::Records, encoded);
}

std::string frameOf(trace::FrameKind kind, const trace::Bytes& plain) {
  trace::Bytes stored(ZSTD_compressBound(plain.size()));
  stored.resize(ZSTD_compress(stored.data(), stored.size(), plain.data(), plain.size(), 1));
  trace::FrameHeader header{kind, static_cast<std::uint32_t>(stored.size()), static_cast<std::uint32_t>(plain.size()),
                            trace::checksumOf(stored)};
  header.checksum = trace::checksumOf(header);
  return bytesOf(header).append(stored.begin(), stored.end());
}

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(::memfd_create("trace", MFD_CLOEXEC)) {
  if (::write(descriptor_, contents.data(), contents.size()) != std::ssize(contents)) {
    throw std::system_error(errno, std::generic_category());
  }
}

MemoryFile::~MemoryFile() { ::close(descriptor_); }

std::filesystem::path MemoryFile::path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

}  // namespace memlane::testing
