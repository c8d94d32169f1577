#include "core/record/drain/record_source.h"

#include <sys/mman.h>

#include <csignal>
#include <random>

#include "core/record/drain/users.h"
#include "core/record/rank.h"

namespace memlane::record {
namespace {

std::string uniqueName() {
  std::random_device random;
  return "memlane-ring-" + std::to_string((std::uint64_t{random()} << 32U) | random()) + ".";
}

Descriptor makeSharedFile(const std::string& name) {
  constexpr const char* kAction = "cannot make the memory to record into";
  Descriptor file(checked(memfd_create(name.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING), kAction));
  checked(ftruncate(file.number(), ringOffset(1)), kAction);
  fcntl(file.number(), F_ADD_SEALS, F_SEAL_SHRINK);
  return file;
}

}  // namespace

RecordSource::RecordSource(const Environment& environment, const run::ProcessOptions& options)
    : options_(options),
      scrubber_(environment),
      name_(uniqueName()),
      file_(makeSharedFile(name_)),
      memory_(file_.number(), 0, kHeaderSize) {
  header().readerProcess = getpid();
}

RecordSource::~RecordSource() {
  if (!finished_) killUsers();
}

Environment RecordSource::variables() const {
  return {{kRingVariable, "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file_.number())},
          {kMarkVariable, name_}};
}

bool RecordSource::drain() {
  openNewRings();
  bool active = false;
  for (Recorded& each : recorded_) active |= drain(each);
  return active;
}

void RecordSource::retireEnded() {
  recorded_.remove_if([this](Recorded& each) {
    const auto result = each.feed.result();
    if (!each.process || !each.listener.onEnd || !result || isUserOf(name_, each.process->id)) return false;
    drain(each);
    each.listener.onEnd(*result);
    each.feed.discard();
    return true;
  });
}

void RecordSource::signalRecorded(int signal) const {
  for (const Recorded& each : recorded_) {
    if (each.process && isUserOf(name_, each.process->id)) kill(each.process->id, signal);
  }
}

run::ProcessResult RecordSource::finish(pid_t started, const run::ProcessResult& result) {
  killUsers();
  finished_ = true;
  drain();
  remarkOnGaps();
  run::ProcessResult overall = result;
  for (const Recorded& each : recorded_) {
    if (!each.process) continue;
    const auto own = each.process->id == started ? result : each.feed.result();
    if (!own && result.outcome == trace::Outcome::Ran) {
      each.listener.onRecord(trace::Remark{
          "This process was ended from outside, or became another program. The status is that of the whole run."});
    }
    if (each.listener.onEnd) {
      each.listener.onEnd(own.value_or(result));
    } else if (own && own->exit != 0 && result.outcome == trace::Outcome::Ran) {
      overall = *own;  // a script may hide its program's failure
    }
  }
  return overall;
}

void RecordSource::openNewRings() {
  while (rings_ < std::min(header().claimed.load(), kMostRings) &&
         lseek(file_.number(), 0, SEEK_END) >= ringOffset(rings_ + 1)) {
    recorded_.emplace_back(file_.number(), rings_++);
  }
}

run::Listener RecordSource::listenerFor(run::Process process) {
  if (process.rank == rankInEnvironment()) process.rank = 0;  // memlane itself was started once for each rank
  if (process.rank == 0 && !std::exchange(hasMain_, true)) return {options_.onRecord};
  if (options_.onOtherProcess) return options_.onOtherProcess(process);
  ++unheard_;
  return {[](trace::RawRecord&& /*record*/) {}, [](const run::ProcessResult& /*result*/) {}};
}

bool RecordSource::drain(Recorded& recorded) {
  if (!recorded.process) {
    recorded.process = recorded.feed.introduction();
    if (!recorded.process) return false;
    recorded.listener = listenerFor(*recorded.process);
  }
  return recorded.feed.drain(scrubber_, recorded.listener.onRecord);
}

void RecordSource::killUsers() const {
  if (header().attached > 1) killUsersOf(name_);
}

void RecordSource::remarkOnGaps() const {
  if (header().attached == 0) {
    options_.onRecord(
        trace::Remark{"Nothing was recorded: the recorder could not be loaded into the program, as happens with "
                      "one that is statically linked or set-user-ID."});
  }
  if (const std::uint32_t count = unheard_ + header().unrecorded; count > 0) {
    options_.onRecord(trace::Remark{std::to_string(count) +
                                    (count == 1 ? " other process was" : " other processes were") + " not recorded." +
                                    (unheard_ > 0 ? " `memlane run` records each that uses CUDA." : "")});
  }
}

}  // namespace memlane::record
