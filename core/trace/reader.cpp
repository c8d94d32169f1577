#include "core/trace/reader.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <cstring>
#include <memory>

#include "core/trace/codec.h"
#include "core/trace/format.h"

namespace memlane::trace {
namespace {

std::span<const std::uint8_t> mapFile(const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw std::system_error(error);
  if (size < sizeof(FileHeader)) throw FormatError("it is not a memlane trace");
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int cause = errno;
  ::close(descriptor);
  if (start == MAP_FAILED) throw std::system_error(cause, std::generic_category());
  return {static_cast<const std::uint8_t*>(start), size};
}

template <class Header>
Header takeHeader(std::span<const std::uint8_t>& rest) {
  Header header;
  std::memcpy(&header, rest.data(), sizeof header);
  rest = rest.subspan(sizeof header);
  return header;
}

}  // namespace

Reader::Reader(const std::filesystem::path& path) : file_(mapFile(path)) {}

Reader::~Reader() { ::munmap(const_cast<std::uint8_t*>(file_.data()), file_.size()); }

void Reader::readRecords(const std::function<void(Record&&)>& receive) {
  auto rest = file_;
  const auto fileHeader = takeHeader<FileHeader>(rest);
  if (fileHeader.magic != kMagic) throw FormatError("it is not a memlane trace");
  if (fileHeader.version > kFormatVersion) {
    throw FormatError("it has format version " + std::to_string(fileHeader.version) + ", which needs a newer memlane");
  }
  while (rest.size() >= sizeof(FrameHeader)) {
    const auto damaged = [offset = file_.size() - rest.size()] {
      return FormatError("it is damaged at byte " + std::to_string(offset));
    };
    const auto header = takeHeader<FrameHeader>(rest);
    if (header.checksum != checksumOf(header) || header.plainSize > kMaxFrameSize) throw damaged();
    if (header.storedSize > rest.size()) return;
    const Frame frame{rest.first(header.storedSize), header.plainSize};
    if (header.bodyChecksum != checksumOf(frame.stored)) throw damaged();
    rest = rest.subspan(header.storedSize);

    if (header.kind == FrameKind::Chunk) {
      chunks_.push_back(frame);
      continue;
    }
    const Bytes plain = expand(frame);
    if (plain.empty()) throw damaged();
    for (Decoder decoder(plain); !decoder.done();) receive(decoder.next<Record>());
  }
}

Bytes Reader::chunk(ChunkId id) const { return id >= 1 && id <= chunks_.size() ? expand(chunks_[id - 1]) : Bytes(); }

Bytes Reader::expand(const Frame& frame) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  Bytes plain(frame.plainSize);
  const std::size_t size =
      ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), frame.stored.data(), frame.stored.size());
  return size == plain.size() ? plain : Bytes();
}

}  // namespace memlane::trace
