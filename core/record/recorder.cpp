// SPDX-License-Identifier: MIT
// The parts of recorder.h that are not about one call.
#include "core/record/recorder.h"

#include <unistd.h>

#include <cstdio>

#include "core/record/steps.h"

namespace memlane::record {
namespace {

constexpr int kUnsupportedStatus = 2;
constexpr int kStoppedStatus = 3;

[[noreturn]] void flushAndExit(int status) {
  // Another thread may hold the stream for ever, as one that waits for input does.
  if (ftrylockfile(stdout) == 0) std::fflush(stdout);
  _exit(status);
}

}  // namespace

void attach(Device& device, const trace::DeviceInfo& info) {
  if (theSession == nullptr) return;
  const Entry entry;
  const Lock lock;
  theSession->device = &device;
  theSession->channel->send(info);
}

trace::KernelId declareKernel(std::string_view symbol, Address hostFunction) {
  static trace::KernelId lastKernel = 0;
  const Entry entry;
  const Lock lock;
  write(trace::RawKernel{++lastKernel, std::string(symbol), hostFunction});
  return lastKernel;
}

void declareSymbol(const trace::Symbol& symbol) {
  Session* session = recording();
  if (session == nullptr) return;
  const Entry entry;
  const Lock lock;
  session->blocks.add(symbol);
  session->channel->send(symbol);
}

void write(const trace::RawRecord& record) {
  Session* session = recording();
  if (session == nullptr) return;
  const Entry entry;
  const Lock lock;
  if (const auto* annotation = std::get_if<trace::Annotation>(&record)) announceAt(*session, annotation->address);
  session->channel->send(record);
}

void stopUnsupported(std::string_view what, const std::vector<trace::RawLocation>& chain) {
  const Entry entry;
  bool told = false;
  if (Session* session = recording()) {
    Site& site = currentSite(*session);
    const Lock lock;
    told = session->channel->claim();
    session->channel->send(trace::RawUnsupported{std::string(what), session->sites.publish(site, false, false), chain});
  }
  if (!told) dprintf(STDERR_FILENO, "memlane: %.*s\n", static_cast<int>(what.size()), what.data());
  flushAndExit(kUnsupportedStatus);
}

bool stopRequested() {
  return theSession != nullptr && theSession->channel->run().stopRequested.load(std::memory_order_relaxed) != 0;
}

void stopNow() {
  const Entry entry;
  flushAndExit(kStoppedStatus);
}

void reportProgress(trace::KernelId kernel, std::uint64_t blocksDone, std::uint64_t blocks) {
  if (recording() == nullptr) return;
  RunHeader& header = theSession->channel->run();
  header.kernel.store(kernel, std::memory_order_relaxed);
  header.blocksDone.store(blocksDone, std::memory_order_relaxed);
  header.blocks.store(blocks, std::memory_order_relaxed);
}

}  // namespace memlane::record
