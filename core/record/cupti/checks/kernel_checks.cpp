// SPDX-License-Identifier: MIT
#include "core/record/cupti/checks/kernel_checks.h"

#include <cxxabi.h>

#include <cstring>
#include <thread>

#include "core/record/cuda_blocks.h"
#include "core/record/cupti/driver.h"
#include "core/record/cupti/request.h"

namespace memlane::record::cupti {
namespace {

using namespace std::chrono_literals;

/// "scale" for "_Z5scalePfi".
std::string plainName(const char* symbol) {
  // Relocatable code puts the file's mark before the name of a static kernel.
  if (const char* own = std::strstr(symbol, "__Z");
      own != nullptr && std::string_view(symbol).starts_with("__nv_static_"))
    symbol = own + 1;
  char* demangled = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
  std::string name = demangled != nullptr ? demangled : symbol;
  std::free(demangled);
  if (name.ends_with(')')) name.resize(std::min(name.find('<'), name.find('(', name.starts_with('(') ? 1 : 0)));
  return name.substr(name.find_last_of(" :") + 1);
}

std::string kernelCalled(const char* symbol) { return "Kernel " + plainName(symbol); }

gpu_checks::BlockInfo describeBlock(const trace::Allocate& allocate, const trace::Result& result) {
  const Range range = allocatedBlock(allocate, result).range;
  const bool isPadded = allocate.pitched && result.pitch > allocate.width;
  return {{range.address, range.size, allocate.width, isPadded ? result.pitch : 0}, allocate.kind};
}

}  // namespace

struct KernelChecks::Context {
  explicit Context(gpu_checks::Blocks& blocks) : checker(gpu, blocks) {}

  ContextGpu gpu;
  gpu_checks::Checker checker;
  std::map<std::pair<const void*, trace::KernelId>, Twin> twins;
  std::vector<CUevent> spareEvents;
};

KernelChecks::KernelChecks() : isOn_(isBuiltFromSource()) {
  if (!isOn_ || api.load()) return;
  isOn_ = false;
  remark("Accesses inside kernels were not checked: the NVIDIA driver lacks functions that this needs.");
}

KernelChecks::~KernelChecks() = default;

std::uint64_t KernelChecks::expect(const trace::Action& action) {
  const auto* free = std::get_if<trace::Free>(&action);
  if (!isOn_ || free == nullptr) return 0;
  // By the time that the call returns, another thread may have been given the same address.
  const std::scoped_lock lock(mutex_);
  return blocks_.identityAt(free->address);
}

void KernelChecks::note(const trace::Action& action, const trace::Result& result, std::uint64_t expected,
                        bool isLibrarysOwn) {
  if (!isOn_) return;
  const std::scoped_lock lock(mutex_);
  if (const auto* allocate = std::get_if<trace::Allocate>(&action)) {
    if (allocate->kind == MemoryKind::Array) return;
    blocks_.add(describeBlock(*allocate, result), allocate->kind == MemoryKind::Device && !isLibrarysOwn);
  } else if (const auto* free = std::get_if<trace::Free>(&action)) {
    blocks_.free(free->address, expected);
  } else if (const auto* copy = std::get_if<trace::Copy>(&action)) {
    blocks_.written(copy->destination);
  } else if (const auto* fill = std::get_if<trace::Fill>(&action)) {
    blocks_.written(fill->destination);
  } else if (std::holds_alternative<trace::Launch>(action) || std::holds_alternative<trace::LibraryCall>(action)) {
    blocks_.stopFollowingAll();
  } else if (isReset(action)) {
    underWay_.clear();
    blocks_.clear();
    contexts_.clear();
  }
}

void KernelChecks::note(const trace::Symbol& symbol) {
  const std::scoped_lock lock(mutex_);
  if (isOn_) blocks_.add({{symbol.deviceAddress, symbol.size}, symbol.kind, symbol.name}, false);
}

void KernelChecks::noteShared(Address block) {
  const std::scoped_lock lock(mutex_);
  blocks_.stopFollowing(block);
}

void KernelChecks::remarkOnForeignKernels() {
  const std::scoped_lock lock(mutex_);
  if (!isOn_) return;
  remark(
      "Kernels of libraries and graphs, and any that memlane could not add checks to, were checked only for their "
      "pointer arguments.");
}

KernelChecks::Context& KernelChecks::contextOfThread() {
  unsigned long long id = 0;
  api.cuCtxGetId(nullptr, &id);
  std::unique_ptr<Context>& context = contexts_[id];
  if (context == nullptr) context = std::make_unique<Context>(blocks_);
  return *context;
}

std::optional<gpu_checks::SharedPlan> KernelChecks::choosePlan(const Twin& twin, const trace::Launch& launch,
                                                               const DriverLaunch& call, const char* symbol) {
  const gpu_checks::Description* kernel = twin.description().get();
  if (twin.function() == nullptr) {
    if (kernel == nullptr || kernel->refusal.empty()) {
      remarkOnForeignKernels();
    } else {
      remark(kernelCalled(symbol) + " was checked only for its pointer arguments: " + kernel->refusal + ".");
    }
    return std::nullopt;
  }
  if (!twin.isValid(launch, call.isCooperative())) return std::nullopt;
  const auto plan = twin.plan(launch, call.isCooperative());
  if (!plan) {
    remark(kernelCalled(symbol) +
           " was checked only for its pointer arguments: with checks, its blocks would not fit the GPU.");
  } else if (!kernel->unseen.empty()) {
    remark(kernelCalled(symbol) + " was checked only for the bounds of its own loads and stores: " + kernel->unseen +
           ".");
  } else if (plan->cells == 0 && !kernel->sharedVariables.empty()) {
    remark(kernelCalled(symbol) + " leaves too little shared memory to check it for races and never-written bytes.");
  }
  return plan;
}

std::unique_ptr<KernelChecks::Diverted> KernelChecks::divert(trace::CallId id, const trace::Launch& launch,
                                                             const Stream& stream, const CUpti_CallbackData& data) {
  if (!isOn_ || data.symbolName == nullptr) return nullptr;
  const std::scoped_lock lock(mutex_);
  std::optional<DriverLaunch> call = DriverLaunch::of(data);
  if (!call) {
    remark(kernelCalled(data.symbolName) +
           " was checked only for its pointer arguments, because of how it was launched.");
    return nullptr;
  }
  const bool isCaptured = wantsBytesAfter(id);
  if (isCaptured) collect();
  const BesideCaptures beside;
  Context& context = contextOfThread();
  Twin& twin = context.twins.try_emplace({call->kernel(), launch.kernel}, call->kernel(), data.symbolName, context.gpu)
                   .first->second;
  const auto plan = choosePlan(twin, launch, *call, data.symbolName);
  if (!plan) return nullptr;
  auto checked = context.checker.prepare(twin.description(), launch, *plan, isCaptured && twin.deservesRanges(launch));
  if (!checked || !checked->table->followsAll)
    remark("The GPU had too little memory to spare for all the checks inside kernels.");
  if (!checked || !context.gpu.precede(stream.handle)) return nullptr;

  auto diverted = std::make_unique<Diverted>(Diverted{std::move(*call), std::move(*checked), &context, id});
  diverted->call.redirect(twin.function(), plan->bytes, launch.arguments.size(), &diverted->launch.parameter);
  ++unjudged_;
  return diverted;
}

void KernelChecks::launched(std::unique_ptr<Diverted> diverted, const Stream& stream, int status) {
  constexpr std::size_t kMostUnjudged = 256;
  const std::scoped_lock lock(mutex_);
  std::vector<CUevent>& spare = diverted->context->spareEvents;
  if (spare.empty()) api.cuEventCreate(&spare.emplace_back(), CU_EVENT_DISABLE_TIMING);
  diverted->end = spare.back();
  spare.pop_back();
  if (status == 0) status = api.cuEventRecord(diverted->end, stream.handle);
  if (status != 0) return record(*diverted, status);
  underWay_[{diverted->context, stream.id}].push_back(std::move(diverted));
  if (unjudged_ > kMostUnjudged) collect();
}

void KernelChecks::collect() {
  if (!isOn_) return;
  const std::scoped_lock lock(mutex_);
  if (underWay_.empty()) return;
  const BesideCaptures beside;
  for (auto& [stream, launches] : underWay_) {
    for (; !launches.empty(); launches.pop_front()) {
      const CUresult status = api.cuEventQuery(launches.front()->end);
      if (status == CUDA_ERROR_NOT_READY) break;
      record(*launches.front(), status);
    }
  }
  std::erase_if(underWay_, [](const auto& entry) { return entry.second.empty(); });
}

void KernelChecks::finish() {
  const std::scoped_lock lock(mutex_);
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  for (collect(); isOn_ && !underWay_.empty() && std::chrono::steady_clock::now() < deadline; collect())
    std::this_thread::sleep_for(100us);
  for (auto& [stream, launches] : std::exchange(underWay_, {})) {
    for (const auto& launch : launches) record(*launch, CUDA_ERROR_NOT_READY);
  }
}

void KernelChecks::record(Diverted& diverted, int status) {
  using gpu_checks::Ending;
  --unjudged_;
  diverted.context->spareEvents.push_back(diverted.end);
  gpu_checks::Checker& checker = diverted.context->checker;
  if (status == 0 && !checker.hasRun()) {
    isOn_ = false;
    return remark("Accesses inside kernels were not checked: the NVIDIA driver did not run the checked kernels.");
  }
  // The second is what an address outside a generic one's windows can give.
  const bool isIllegal = status == CUDA_ERROR_ILLEGAL_ADDRESS || status == CUDA_ERROR_INVALID_ADDRESS_SPACE;
  gpu_checks::Findings findings = checker.judge(diverted.launch, status == 0 ? Ending::Completed
                                                                 : isIllegal ? Ending::IllegalAddress
                                                                             : Ending::Failed);
  for (trace::RawKernelFault& fault : findings.faults) {
    fault.fault.call = diverted.id;
    write(fault);
  }
  if (!findings.effects) return;
  findings.effects->call = diverted.id;
  write(*findings.effects);
}

void KernelChecks::visitUnwritten(Range range, const std::function<void(Range)>& visit) {
  const std::scoped_lock lock(mutex_);
  collect();
  if (!isOn_ || unjudged_ != 0) return;
  const BesideCaptures beside;
  blocks_.visitUnwritten(range, visit);
}

void KernelChecks::remark(const std::string& text) {
  if (remarks_.insert(text).second) write(trace::Remark{text});
}

}  // namespace memlane::record::cupti
