#include "core/rules/evidence/inquiry.h"

#include <array>

namespace memlane::rules {
namespace {

using trace::Direction;

constexpr std::size_t kAbsent = 99;

/// Which argument is which. A call's Async form has the same ones.
struct Signature {
  std::string_view name;
  std::size_t bytes = kAbsent;
  std::size_t source = kAbsent;
  std::size_t direction = kAbsent;
  std::size_t height = kAbsent;
  std::size_t destinationPitch = kAbsent;
  std::size_t sourcePitch = kAbsent;
  std::size_t destination = 0;
};

constexpr std::array<Signature, 12> kSignatures = {{
    {.name = "cudaMemcpy", .bytes = 2, .source = 1, .direction = 3},
    {.name = "cudaMemcpy2D",
     .bytes = 4,
     .source = 2,
     .direction = 6,
     .height = 5,
     .destinationPitch = 1,
     .sourcePitch = 3},
    {.name = "cudaMemcpyToSymbol", .bytes = 2, .source = 1, .direction = 4},
    {.name = "cudaMemcpyFromSymbol", .bytes = 2, .source = 1, .direction = 4},
    {.name = "cudaMemset", .bytes = 2},
    {.name = "cudaMemset2D", .bytes = 3, .height = 4, .destinationPitch = 1},
    {.name = "cudaMalloc", .bytes = 1},
    {.name = "cudaMallocHost", .bytes = 1},
    {.name = "cudaMallocManaged", .bytes = 1},
    {.name = "cudaHostAlloc", .bytes = 1},
    {.name = "cudaMallocPitch", .bytes = 2, .height = 3},
    {.name = "malloc", .bytes = 0},
}};

Signature signatureOf(std::string_view call) {
  if (call.ends_with("Async")) call.remove_suffix(std::string_view("Async").size());
  const auto* const found = std::ranges::find(kSignatures, call, &Signature::name);
  return found != kSignatures.end() ? *found : Signature{.destination = kAbsent};
}

Side sideOf(Direction direction, Direction alsoDevice) {
  if (direction == Direction::Inferred || direction == Direction::Invalid) return Side::Either;
  return direction == Direction::DeviceToDevice || direction == alsoDevice ? Side::Device : Side::Host;
}

}  // namespace

const Code& Program::code(trace::SourceId source) const {
  return code_.try_emplace(source, history_->source(source)).first->second;
}

bool Program::endedWell() const { return history_->ending() && history_->ending()->exit == 0; }

const std::map<StepIndex, StreamRace>& Program::streamRaces() const {
  if (!streamRaces_) streamRaces_ = findStreamRaces(*history_);
  return *streamRaces_;
}

const replay::Moment& Inquiry::moment() const {
  if (!moment_) moment_.emplace(history(), before(index_));
  return *moment_;
}

const CallText& Inquiry::text() const {
  if (text_) return *text_;
  if (!history().stack(index_).library.empty()) return text_.emplace();
  if (as<trace::Launch>() != nullptr) return text_.emplace(code().launch(location().line));
  return text_.emplace(code().call(location().line, callName()));
}

SizeText Inquiry::sizeText() const {
  const Signature signature = signatureOf(callName());
  return {text().argument(signature.bytes), text().argument(signature.height), text().argument(signature.direction)};
}

const std::vector<Use>& Inquiry::uses() const {
  if (uses_) return *uses_;
  std::vector<Use>& uses = uses_.emplace();
  const Signature signature = signatureOf(callName());
  const auto add = [&](const Region& region, Access access, Side side, std::string role, std::size_t argument,
                       std::size_t pitch) {
    if (region.empty()) return;
    uses.push_back({target(region.address, text().argument(argument)), region, access, side, std::move(role),
                    text().argument(pitch)});
  };
  if (const auto* copy = as<trace::Copy>()) {
    add(copy->destination, Access::Write, sideOf(copy->direction, Direction::HostToDevice), "destination",
        signature.destination, signature.destinationPitch);
    add(copy->source, Access::Read, sideOf(copy->direction, Direction::DeviceToHost), "source", signature.source,
        signature.sourcePitch);
  } else if (const auto* fill = as<trace::Fill>()) {
    add(fill->destination, Access::Write, Side::Device, "destination", signature.destination,
        signature.destinationPitch);
  } else if (const auto* library = as<trace::LibraryCall>()) {
    for (const trace::Operand& operand : library->operands) {
      add(operand.region, operand.access, operand.onDevice ? Side::Device : Side::Host, "argument " + operand.name,
          kAbsent, kAbsent);
    }
  }
  return uses;
}

const Use* Inquiry::opposite(const Use& use) const {
  if (as<trace::Copy>() == nullptr || uses().size() != 2) return nullptr;
  return &uses()[&use == uses().data() ? 1 : 0];
}

const Block* Inquiry::variable(std::string_view name) const {
  const Block* found = nullptr;
  for (const Block& block : moment().blocks()) {
    if (block.variable == nullptr || block.frame > 0 || block.name != name) continue;
    const auto nearness = [](const Block& each) { return std::pair(each.frame, each.variable->declared.line); };
    if (found == nullptr || nearness(block) > nearness(*found)) found = &block;
  }
  return found;
}

bool Inquiry::failureIsHandled() const {
  if (!statusIsChecked()) return false;
  for (StepIndex later = index_ + 1; later < history().stepCount(); ++later) {
    const replay::Step& next = history().step(later);
    const auto* allocate = next.as<trace::Allocate>();
    const bool isWork = next.as<trace::Copy>() != nullptr || next.as<trace::Launch>() != nullptr ||
                        (allocate != nullptr && allocate->kind != MemoryKind::Heap);
    if (isWork && next.succeeded()) return true;
  }
  return program_->endedWell() || !history().ending();
}

bool Inquiry::statusIsChecked() const {
  const bool isLaunch = as<trace::Launch>() != nullptr && !text().whole.empty();
  if (!isLaunch && !text().discarded) return true;
  for (StepIndex later = index_ + 1; later < history().stepCount(); ++later) {
    const replay::Step& next = history().step(later);
    if (next.as<trace::ErrorCheck>() != nullptr) {
      if (!next.result) return true;  // the trace ends here
      return next.failed() && step().result && next.result->status == step().result->status;
    }
    if (next.failed()) break;
  }
  return false;
}

}  // namespace memlane::rules
