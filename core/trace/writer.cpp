#include "core/trace/writer.h"

#include <xxhash.h>
#include <zstd.h>

#include <map>

#include "core/trace/codec.h"
#include "core/trace/format.h"

namespace memlane::trace {
namespace {

// Frames start small, so that a short trace that is cut loses little, and grow, so that a long one compresses well.
constexpr std::size_t kSmallestBatch = 1 << 10;
constexpr std::size_t kLargestBatch = 256 << 10;
constexpr std::size_t kLargestChunk = 64 << 10;

}  // namespace

struct Writer::State {
  State(const std::filesystem::path& path, const OutputFile::OnPartial& onPartial)
      : file(path, OutputFile::Readers::OwnerOnly, onPartial) {}

  void writeFrame(FrameKind kind, std::span<const std::uint8_t> plain) {
    if (plain.size() > kMaxFrameSize) throw FormatError("a record is larger than a trace can hold");
    stored.resize(ZSTD_compressBound(plain.size()));
    const std::size_t size =
        ZSTD_compressCCtx(compressor.get(), stored.data(), stored.size(), plain.data(), plain.size(), 1);
    if (ZSTD_isError(size) != 0) throw FormatError(ZSTD_getErrorName(size));
    FrameHeader header{kind, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(plain.size()),
                       checksumOf({stored.data(), size})};
    header.checksum = checksumOf(header);
    file.write(&header, sizeof header);
    file.write(stored.data(), size);
    framedBytes += sizeof header + plain.size();
  }

  void flush() {
    if (!batch.empty()) writeFrame(FrameKind::Records, batch);
    recordBytes += batch.size();
    batch.clear();
  }

  ChunkId store(std::span<const std::uint8_t> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    const auto [entry, isNew] = chunks.try_emplace({hash.high64, hash.low64}, static_cast<ChunkId>(chunks.size() + 1));
    if (isNew) writeFrame(FrameKind::Chunk, bytes);
    return entry->second;
  }

  OutputFile file;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor{ZSTD_createCCtx(), ZSTD_freeCCtx};
  Bytes batch;
  Bytes stored;
  std::size_t recordBytes = 0;
  std::uint64_t framedBytes = 0;
  std::map<std::pair<std::uint64_t, std::uint64_t>, ChunkId> chunks;
};

Writer::Writer(const std::filesystem::path& path, const OutputFile::OnPartial& onPartial)
    : state_(std::make_unique<State>(path, onPartial)) {
  const FileHeader header;
  state_->file.write(&header, sizeof header);
}

Writer::~Writer() = default;

void Writer::write(const Record& record) {
  Encoder(state_->batch).put(record);
  const std::size_t limit = std::clamp(state_->recordBytes / 16, kSmallestBatch, kLargestBatch);
  if (state_->batch.size() >= limit || std::holds_alternative<Run>(record)) state_->flush();
}

void Writer::write(const RawBytes& bytes) {
  for (std::size_t offset = 0; offset < bytes.bytes.size(); offset += kLargestChunk) {
    const auto piece = std::span(bytes.bytes).subspan(offset, std::min(kLargestChunk, bytes.bytes.size() - offset));
    write(Snapshot{bytes.call, bytes.phase, {bytes.address + offset, piece.size()}, state_->store(piece)});
  }
}

void Writer::flush() {
  state_->flush();
  state_->file.flush();
}

std::uint64_t Writer::size() const { return state_->framedBytes + state_->batch.size(); }

const OutputFile& Writer::file() const { return state_->file; }

void Writer::finish() {
  state_->flush();
  state_->file.commit();
}

}  // namespace memlane::trace
