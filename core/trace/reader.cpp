#include "core/trace/reader.h"

#include <zstd.h>

#include <cstring>
#include <memory>

#include "core/trace/codec.h"
#include "core/trace/format.h"
#include "core/trace/input_file.h"
#include "core/trace/limits.h"

namespace memlane::trace {
namespace {

template <class Header>
Header takeHeader(std::span<const std::uint8_t>& rest) {
  Header header;
  std::memcpy(&header, rest.data(), sizeof header);
  rest = rest.subspan(sizeof header);
  return header;
}

void takeFileHeader(std::span<const std::uint8_t>& rest) {
  const std::string_view magic(kMagic.data(), kMagic.size());
  const std::string_view start(reinterpret_cast<const char*>(rest.data()), std::min(rest.size(), magic.size()));
  if (start.empty()) throw FormatError("it is empty");
  if (!magic.starts_with(start)) {
    throw FormatError(start.find("MEMLANE") != std::string_view::npos
                          ? "it was damaged by being copied or saved as text"
                          : "it is not a memlane trace");
  }
  if (rest.size() < sizeof(FileHeader)) throw FormatError("it ends within its header");
  if (const std::uint32_t version = takeHeader<FileHeader>(rest).version; version > kFormatVersion) {
    throw FormatError("it has format version " + std::to_string(version) + ", which needs a newer memlane");
  }
}

FormatError damageAt(std::ptrdiff_t offset) { return FormatError("it is damaged at byte " + std::to_string(offset)); }

void checkExpandedSize(std::string_view what, std::uint64_t size, std::uint64_t most) {
  if (size > most) throw FormatError(std::string(what) + " expands past the limit of " + limitText(most));
}

}  // namespace

Reader::Reader(const std::filesystem::path& path) : file_(readFile(path, kLargestTrace)) {}

std::span<const std::uint8_t> Reader::file() const {
  return {reinterpret_cast<const std::uint8_t*>(file_.data()), file_.size()};
}

std::vector<Reader::Frame> Reader::findFrames() {
  auto rest = file();
  takeFileHeader(rest);
  std::vector<Frame> records;
  for (std::uint64_t expandedSize = 0; rest.size() >= sizeof(FrameHeader);) {
    const std::ptrdiff_t offset = rest.data() - file().data();
    const auto header = takeHeader<FrameHeader>(rest);
    if (header.checksum != checksumOf(header) || header.kind > FrameKind::Chunk) throw damageAt(offset);
    const bool isChunk = header.kind == FrameKind::Chunk;
    checkExpandedSize("a frame", header.plainSize, isChunk ? kLargestChunkFrame : kMaxFrameSize);
    checkExpandedSize("it", expandedSize += header.plainSize, kLargestTrace);
    if (header.storedSize > rest.size()) break;
    const Frame frame{rest.first(header.storedSize), header.plainSize};
    if (header.bodyChecksum != checksumOf(frame.stored)) throw damageAt(offset);
    (isChunk ? chunks_ : records).push_back(frame);
    rest = rest.subspan(header.storedSize);
  }
  return records;
}

void Reader::readRecords(const std::function<void(Record&&)>& receive) {
  for (const Frame& frame : findFrames()) {
    const Bytes plain = expand(frame);
    if (plain.empty()) throw damageAt(frame.stored.data() - file().data());
    for (Decoder decoder(plain, kMostListEntries); !decoder.done();) receive(decoder.next<Record>());
  }
}

Bytes Reader::chunk(ChunkId id) const { return id >= 1 && id <= chunks_.size() ? expand(chunks_[id - 1]) : Bytes(); }

Bytes Reader::expand(const Frame& frame) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  Bytes plain(frame.plainSize);
  const std::size_t size =
      ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), frame.stored.data(), frame.stored.size());
  if (size != plain.size()) plain.clear();
  return plain;
}

}  // namespace memlane::trace
