#include "core/record/drain/record_source.h"

#include <sys/mman.h>

#include <csignal>
#include <fstream>
#include <random>

#include "core/trace/codec.h"

namespace memlane::record {
namespace {

std::string uniqueName() {
  std::random_device random;
  return "memlane-ring-" + std::to_string((std::uint64_t{random()} << 32U) | random()) + ".";
}

std::span<std::uint8_t> mapRing(int file) {
  constexpr const char* kAction = "cannot make the memory to record into";
  checked(ftruncate(checked(file, kAction), kRingSize), kAction);
  fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW);
  void* memory = mmap(nullptr, kRingSize, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  checked(memory == MAP_FAILED ? -1 : 0, kAction);
  madvise(memory, kRingSize, MADV_DONTFORK);  // so that only this run's processes have it
  return {static_cast<std::uint8_t*>(memory), kRingSize};
}

bool hasMapped(const std::filesystem::path& process, const std::string& name) {
  std::ifstream maps(process / "maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find(name) != std::string::npos) return true;
  }
  return false;
}

}  // namespace

RecordSource::RecordSource(const Environment& environment, std::function<void(trace::RawRecord&&)> onRecord)
    : scrubber_(environment),
      onRecord_(std::move(onRecord)),
      name_(uniqueName()),
      file_(memfd_create(name_.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING)),
      memory_(mapRing(file_.number())),
      reader_(memory_) {
  header().readerProcess = getpid();
}

RecordSource::~RecordSource() {
  header().closed = 1;
  if (!finished_) killUsers();
  munmap(memory_.data(), memory_.size());
}

std::string RecordSource::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file_.number());
}

bool RecordSource::drain() {
  if (damaged_) return false;
  try {
    return reader_.drain([this](std::span<const std::uint8_t> message) {
      scrubber_.pass(trace::Decoder(message).next<trace::RawRecord>(), onRecord_);
    });
  } catch (const trace::FormatError&) {
    damaged_ = true;
    header().closed = 1;
    onRecord_(trace::Remark{"The program wrote over memlane's own memory, so the rest of the run was not recorded."});
    return true;
  }
}

void RecordSource::finish() {
  killUsers();
  finished_ = true;
  drain();
  if (damaged_) return;
  if (header().attached == 0) {
    onRecord_(
        trace::Remark{"Nothing was recorded: the recorder could not be loaded into the program, as happens with "
                      "one that is statically linked or set-user-ID."});
  }
  if (const std::uint32_t count = header().unrecorded; count > 0) {
    onRecord_(trace::Remark{"Only the first process that used CUDA was recorded; " + std::to_string(count) +
                            (count == 1 ? " other was not." : " others were not.")});
  }
}

// The program shares memlane's process group so that it can use the terminal. What marks its processes is the ring.
void RecordSource::killUsers() const {
  if (header().attached <= 1) return;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id > 0 && id != getpid() && hasMapped(entry->path(), name_)) kill(id, SIGKILL);
  }
}

}  // namespace memlane::record
