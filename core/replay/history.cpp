#include "core/replay/history.h"

#include <fmt/core.h>

#include <cstring>

#include "core/replay/builtin_types.h"
#include "core/replay/index.h"

namespace memlane::replay {
namespace {

template <class Map>
const typename Map::mapped_type& findOrEmpty(const Map& map, typename Map::key_type id) {
  static const typename Map::mapped_type empty;
  const auto found = map.find(id);
  return found == map.end() ? empty : found->second;
}

}  // namespace

std::vector<Address> wordsOf(const trace::Launch& launch) {
  std::vector<Address> words;
  for (const trace::Bytes& argument : launch.arguments) {
    for (std::size_t offset = 0; offset + sizeof(Address) <= argument.size(); offset += sizeof(Address)) {
      std::memcpy(&words.emplace_back(), &argument[offset], sizeof(Address));
    }
  }
  return words;
}

History History::open(const std::filesystem::path& path) {
  const auto refusal = [&](const char* cause) {
    return std::runtime_error(fmt::format("cannot open {}: {}", path.string(), cause));
  };
  try {
    auto index = std::make_unique<Index>(path);
    index->build();
    return History(std::move(index));
  } catch (const trace::FormatError& error) {
    throw refusal(error.what());
  } catch (const std::bad_alloc&) {
    throw refusal(trace::kOutOfMemory);
  }
}

History::History(std::unique_ptr<Index> index) : index_(std::move(index)) {}
History::History(History&&) noexcept = default;
History& History::operator=(History&&) noexcept = default;
History::~History() = default;

std::span<const std::uint8_t> History::file() const { return index_->reader.file(); }
const trace::Run& History::run() const { return *index_->run; }
const trace::DeviceInfo& History::device() const { return index_->device; }
const std::optional<trace::Ending>& History::ending() const { return index_->ending; }
const std::vector<std::string>& History::remarks() const { return index_->remarks; }
const std::string& History::output() const { return index_->output; }
const std::vector<trace::Source>& History::sources() const { return index_->sources; }
const trace::Type& History::type(trace::TypeId id) const { return findOrEmpty(index_->types, id); }
const trace::Kernel& History::kernel(trace::KernelId id) const { return findOrEmpty(index_->kernels, id); }
const std::vector<trace::Variable>& History::globals() const { return index_->globals; }
const std::vector<Allocation>& History::allocations() const { return index_->allocations; }

const trace::Source& History::source(trace::SourceId id) const {
  static const trace::Source none;
  const auto found = std::ranges::find(index_->sources, id, &trace::Source::id);
  return found == index_->sources.end() ? none : *found;
}

trace::TypeId History::typeNamed(std::string_view name) const {
  const auto builtin = std::ranges::find(builtinTypes(), name, &trace::Type::name);
  if (builtin != builtinTypes().end()) return builtin->id;
  const auto own = std::ranges::find_if(index_->types, [&](const auto& entry) { return entry.second.name == name; });
  return own == index_->types.end() ? 0 : own->first;
}

StepIndex History::stepCount() const { return index_->steps.size(); }

const Step& History::step(StepIndex index) const {
  static const Step none;
  return index < stepCount() ? index_->steps[index] : none;
}

StepIndex History::stepOf(trace::CallId call) const { return index_->steps.find(call); }

const trace::Stack& History::stack(StepIndex index) const {
  return findOrEmpty(index_->stacks, step(index).call.stack);
}

trace::Location History::location(StepIndex index) const {
  for (const trace::Frame& frame : stack(index).frames) {
    if (frame.location.line != 0) return frame.location;
  }
  return {};
}

std::string History::label(StepIndex index) const {
  const Step& labelled = step(index);
  if (labelled.as<trace::Crash>() != nullptr) return "crash";
  if (const auto* access = labelled.as<trace::HostAccess>()) {
    if (access->kind == trace::HostAccess::Kind::BadIndex) return "host index";
    return access->access == trace::Access::Read ? "host read" : "host write";
  }
  const auto* launch = labelled.as<trace::Launch>();
  return launch != nullptr && !kernel(launch->kernel).name.empty() ? kernel(launch->kernel).name : labelled.call.name;
}

const Allocation* History::allocationAt(Address address, When when) const {
  const Allocation* block = index_->latestAllocationAt(address, when);
  return block != nullptr && block->liveAt(when) ? block : nullptr;
}

const Allocation* History::freedAllocationAt(Address address, When when) const {
  const Allocation* block = index_->latestAllocationAt(address, when);
  return block != nullptr && !block->liveAt(when) ? block : nullptr;
}

const Allocation* History::symbolStandingAt(Address address) const { return index_->symbolStandingAt(address); }

std::vector<Write> History::writesOf(StepIndex index) const {
  return index < stepCount() ? index_->writesOf(index) : std::vector<Write>();
}

}  // namespace memlane::replay
