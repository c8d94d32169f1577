#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <random>

#include "core/trace/codec.h"
#include "core/trace/format.h"
#include "core/trace/input_file.h"
#include "core/trace/output_file.h"
#include "core/trace/reader.h"
#include "core/trace/writer.h"
#include "tests/support/scratch_folder.h"

namespace memlane::trace {
namespace {

using memlane::testing::contentsOf;
using memlane::testing::ScratchFolder;
using std::filesystem::perms;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

template <class T>
Bytes encoded(const T& value) {
  Bytes bytes;
  Encoder(bytes).put(value);
  return bytes;
}

std::vector<Record> someRecords(std::size_t count) {
  std::mt19937_64 random(7);
  std::vector<Record> records{trace::Run{.program = "a b.cu"}};
  for (CallId id = 1; id <= count; ++id) {
    const Copy copy{.destination = {random(), random() % 1000}, .source = {random()}, .async = id % 2 == 0};
    records.emplace_back(Call{id, "cudaMemcpy", 1, 0, 0, copy});
    records.emplace_back(Result{id, -static_cast<std::int32_t>(id)});
  }
  records.emplace_back(Ending{.signal = 11});
  return records;
}

std::string fileOf(const ScratchFolder& folder, const std::vector<Record>& records) {
  Writer writer(folder / "whole.mlane");
  for (const Record& record : records) writer.write(record);
  writer.finish();
  return contentsOf(folder / "whole.mlane");
}

std::vector<Record> recordsIn(const std::filesystem::path& path) {
  std::vector<Record> records;
  Reader(path).readRecords([&](Record&& record) { records.push_back(std::move(record)); });
  return records;
}

TEST(Codec, KeepsNegativeAndLargeNumbers) {
  const Bytes bytes = encoded(HostAccess{.range = {~Address{0}, 8}, .index = -3, .arrayType = "int [3]"});
  const auto access = Decoder(bytes).next<HostAccess>();
  EXPECT_EQ(access.range, (layout::Range{~Address{0}, 8}));
  EXPECT_EQ(access.index, -3);
  EXPECT_EQ(access.arrayType, "int [3]");
}

TEST(Codec, GivesDefaultsToFieldsThatAnOlderWriterLacked) {
  struct OlderRegion {
    Address address;
    std::uint64_t width;
  };
  const Bytes bytes = encoded(OlderRegion{16, 4});
  EXPECT_EQ(Decoder(bytes).next<layout::Region>(), (layout::Region{16, 4, 1, 1}));
}

TEST(Codec, RefusesALengthBeyondItsInputWithoutAllocatingIt) {
  const Bytes bytes = encoded(std::uint64_t{1} << 60);
  EXPECT_THROW(Decoder(bytes).next<std::string>(), FormatError);
  EXPECT_THROW(Decoder(bytes).next<std::vector<Variable>>(), FormatError);
}

TEST(Codec, RefusesAValueThatItsEnumLacks) {
  EXPECT_EQ(Decoder(encoded(2)).next<Access>(), Access::ReadWrite);
  EXPECT_EQ(Decoder(encoded(6)).next<Order::Kind>(), Order::Kind::Reset);
  EXPECT_THROW(Decoder(encoded(3)).next<Access>(), FormatError);
  EXPECT_THROW(Decoder(encoded(256)).next<Access>(), FormatError);
}

TEST(Codec, CountsTheEntriesOfNestedListsTogether) {
  const Bytes bytes = encoded(std::vector<std::vector<int>>{{1, 2}, {3}});
  EXPECT_NO_THROW(Decoder(bytes, 5).next<std::vector<std::vector<int>>>());
  EXPECT_THROW(Decoder(bytes, 4).next<std::vector<std::vector<int>>>(), FormatError);
}

TEST(TraceFile, ReadsBackWhatWasWrittenAndIsPrivate) {
  const ScratchFolder folder;
  const auto records = someRecords(500);
  fileOf(folder, records);
  EXPECT_EQ(encoded(recordsIn(folder / "whole.mlane")), encoded(records));
  EXPECT_EQ(status(folder / "whole.mlane").permissions(), perms::owner_read | perms::owner_write);
}

TEST(TraceFile, CutAtAnyByteGivesTheRecordsBeforeTheCut) {
  const ScratchFolder folder;
  auto records = someRecords(60);
  const std::string whole = fileOf(folder, records);
  for (std::size_t size = whole.size(); size >= sizeof(FileHeader); --size) {
    const auto read = recordsIn(folder.write("cut.mlane", whole.substr(0, size)));
    ASSERT_LE(read.size(), records.size());
    records.resize(read.size());
    ASSERT_EQ(encoded(read), encoded(records)) << size;
  }
}

TEST(TraceFile, AnyChangedBytePastTheVersionIsNoticed) {
  const ScratchFolder folder;
  const std::string whole = fileOf(folder, someRecords(20));
  for (std::size_t at = sizeof(FileHeader); at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 0x10;
    EXPECT_THAT([&] { recordsIn(folder.write("bad.mlane", damaged)); },
                ThrowsMessage<FormatError>(HasSubstr("damaged")))
        << at;
  }
}

TEST(TraceFile, SaysWhyItCannotBeRead) {
  const ScratchFolder folder;
  std::string newer = fileOf(folder, someRecords(1));
  ++newer[offsetof(FileHeader, version)];
  EXPECT_THAT([&] { recordsIn(folder.write("newer", newer)); }, ThrowsMessage<FormatError>(HasSubstr("newer memlane")));
  EXPECT_THAT([&] { recordsIn(folder.write("text", "int main() { return 0; }")); },
              ThrowsMessage<FormatError>(HasSubstr("not a memlane trace")));
  EXPECT_THAT([&] { recordsIn(folder.write("empty", "")); }, ThrowsMessage<FormatError>(HasSubstr("empty")));
  EXPECT_THAT([&] { recordsIn(folder.write("short", newer.substr(0, 5))); },
              ThrowsMessage<FormatError>(HasSubstr("ends within its header")));
  EXPECT_THAT([&] { recordsIn(folder.write("unix", newer.erase(newer.find('\r'), 1))); },
              ThrowsMessage<FormatError>(HasSubstr("as text")));
  EXPECT_THAT([&] { recordsIn(folder / "absent"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("absent: No such file")));
  EXPECT_THAT([&] { recordsIn(folder.path()); }, ThrowsMessage<std::runtime_error>(HasSubstr("Is a directory")));
}

TEST(TraceFile, MayBeOverwrittenInPlaceWhileItIsOpen) {
  const ScratchFolder folder;
  Writer writer(folder / "run.mlane");
  writer.write(RawBytes{1, Phase::Before, 64, {1, 2, 3}});
  writer.finish();
  Reader reader(folder / "run.mlane");
  reader.readRecords([](Record&&) {});
  folder.write("run.mlane", "");  // as scp and cp begin
  EXPECT_EQ(reader.chunk(1), (Bytes{1, 2, 3}));
}

TEST(InputFile, StopsAtItsLimitEvenWithNoEnd) {
  const ScratchFolder folder;
  EXPECT_EQ(readFile(folder.write("whole", std::string(1024, 'x')), 1024).size(), 1024U);
  EXPECT_THAT([] { readFile("/dev/zero", 1 << 20); },
              ThrowsMessage<std::runtime_error>(HasSubstr("/dev/zero: it is past the limit of 1 MiB")));
}

TEST(TraceFile, StoresEqualBytesOnce) {
  const ScratchFolder folder;
  Writer writer(folder / "run.mlane");
  for (CallId call = 1; call <= 2; ++call) writer.write(RawBytes{call, Phase::Before, 64 * call, {1, 2, 3}});
  writer.finish();
  Reader reader(folder / "run.mlane");
  std::vector<ChunkId> chunks;
  reader.readRecords([&](Record&& record) { chunks.push_back(std::get<Snapshot>(record).chunk); });
  EXPECT_EQ(chunks, (std::vector<ChunkId>{1, 1}));
  EXPECT_EQ(reader.chunk(1), (Bytes{1, 2, 3}));
  EXPECT_TRUE(reader.chunk(2).empty());
}

TEST(OutputFile, LeavesAnEarlierFileAloneUntilItIsCommitted) {
  const ScratchFolder folder;
  const auto path = folder.write("figure.svg", "earlier");
  OutputFile{path}.write("later", 5);
  EXPECT_EQ(contentsOf(path), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  writeFile(path, "later");
  EXPECT_EQ(contentsOf(path), "later");
}

TEST(OutputFile, KeepsTheFileThatItReplacesAsPrivateAsItWas) {
  const ScratchFolder folder;
  permissions(folder.write("exam.cu", "earlier"), perms::owner_all);
  writeFile(folder / "exam.cu", "later");
  EXPECT_EQ(status(folder / "exam.cu").permissions(), perms::owner_all);
}

TEST(OutputFile, ForItsOwnerIsPrivateWhateverWasThere) {
  const ScratchFolder folder;
  permissions(folder.write("public", ""), perms::all);
  std::filesystem::create_symlink("not yet", folder / "link");
  for (const char* name : {"public", "link"}) {
    OutputFile(folder / name, OutputFile::Readers::OwnerOnly).commit();
    EXPECT_EQ(status(folder / name).permissions(), perms::owner_read | perms::owner_write) << name;
  }
  EXPECT_TRUE(is_symlink(folder / "link"));
}

TEST(OutputFile, ThatRunsOutOfRoomLeavesOnlyTheEarlierFile) {
  const ScratchFolder folder;
  const auto path = folder.write("figure.svg", "earlier");
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit little{100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  // The smaller fails only when it is closed.
  for (const std::size_t size : {200, 200'000}) {
    ::setrlimit(RLIMIT_FSIZE, &little);
    EXPECT_THROW(writeFile(path, std::string(size, 'x')), std::system_error);
    ::setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_EQ(contentsOf(path), "earlier");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  }
}

TEST(OutputFile, ReportsAFullDisk) {
  EXPECT_THAT([] { writeFile("/dev/full", "text"); }, ThrowsMessage<std::system_error>(HasSubstr("No space left")));
}

}  // namespace
}  // namespace memlane::trace
