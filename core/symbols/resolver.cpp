#include "core/symbols/resolver.h"

#include <set>

#include "core/symbols/declarations.h"
#include "core/symbols/names.h"
#include "core/symbols/stacks.h"

namespace memlane::symbols {
namespace {

/// A kernel's template arguments are left out of a name longer than this.
constexpr std::size_t kLongName = 60;

bool isHeapCall(const trace::Call& call) {
  const auto* allocation = std::get_if<trace::Allocate>(&call.action);
  const auto* release = std::get_if<trace::Free>(&call.action);
  return (allocation != nullptr && allocation->kind == trace::MemoryKind::Heap) ||
         (release != nullptr && release->kind == trace::MemoryKind::Heap);
}

std::vector<Die> parametersOf(const Die& function) {
  std::vector<Die> parameters;
  for (const Die& child : function.children()) {
    if (child.tag() == DW_TAG_formal_parameter) parameters.push_back(child);
    if (child.tag() != DW_TAG_GNU_formal_parameter_pack) continue;
    for (const Die& packed : child.children()) parameters.push_back(packed);
  }
  return parameters;
}

}  // namespace

class Resolver::State {
 public:
  State(const std::filesystem::path& folder, Emit emit) : emit_(std::move(emit)), sources_(folder, emit_) {}

  void take(const trace::RawModule& loaded) {
    const Module& module = modules_.add(loaded);
    if (loaded.isMain) hasDebugInfo_ = module.hasDebugInfo();
    trace::Globals globals;
    std::set<Address> seen;  // each unit describes its own copy of an inline variable
    for (const auto& [entry, address] : module.statics()) {
      const std::string name = entry.text();
      if (name.empty() || name.starts_with("__") || entry.has(DW_AT_artificial)) continue;
      const trace::Location declared = sources_.locate(entry.declaredFile(), entry.declaredLine());
      if (declared.source == 0 || !seen.insert(address).second) continue;
      globals.variables.push_back({module.qualifiedName(entry), types_.typeOf(module, entry), address, declared});
    }
    if (!globals.variables.empty()) write(std::move(globals));
  }

  /// Held until a call uses it, since only that tells whether it is a heap call's.
  void take(const trace::RawStack& raw) { heldStacks_.push_back(stacks_.resolve(raw)); }

  void take(trace::Call&& call) {
    for (; !heldStacks_.empty() && heldStacks_.front().stack.id <= call.stack; heldStacks_.pop_front()) {
      auto& [stack, heapIsLibrarys] = heldStacks_.front();
      if (heapIsLibrarys && stack.id == call.stack && isHeapCall(call)) stack.frames.clear();
      stackLocations_[stack.id] = stack.frames.empty() ? trace::Location{} : stack.frames.front().location;
      write(std::move(stack));
    }
    emit_(std::move(call));
  }

  void take(const trace::RawKernel& raw) {
    trace::Kernel kernel{raw.id, functionName(raw.symbol)};
    const Address stub = raw.hostFunction != 0 ? raw.hostFunction : modules_.addressOf(raw.symbol);
    if (const Module* module = modules_.holding(stub)) {
      if (const std::vector<Die> scopes = module->scopesAt(stub); !scopes.empty()) describe(kernel, *module, scopes[0]);
    }
    kernelNames_[kernel.id] = kernel.name;
    write(std::move(kernel));
  }

  void take(trace::RawKernelFault&& raw) {
    trace::KernelFault& fault = raw.fault;
    fault.location = locate(raw.chain);
    fault.otherLocation = locate(raw.otherChain);
    if (fault.kind != trace::KernelFault::Kind::Assertion) fault.variable = variableName(fault.variable);
    emit_(std::move(fault));
  }

  void take(trace::RawUnsupported&& raw) {
    trace::Location location = locate(raw.chain);
    if (location.source == 0) location = stackLocations_[raw.stack];
    for (const auto& [stack, heapIsLibrarys] : heldStacks_) {
      if (location.source == 0 && stack.id == raw.stack && !stack.frames.empty()) location = stack.frames[0].location;
    }
    unsupported_ = {.outcome = trace::Outcome::Unsupported, .reason = std::move(raw.what), .location = location};
  }

  void take(trace::Symbol&& symbol) {
    symbol.name = variableName(symbol.name);
    emit_(std::move(symbol));
  }

  void take(const trace::RawBytes& /*bytes*/) {}

  template <class Plain>
    requires std::is_constructible_v<trace::Record, Plain>
  void take(Plain&& record) {
    emit_(std::forward<Plain>(record));
  }

  trace::Location locate(const std::vector<trace::RawLocation>& chain) {
    for (const trace::RawLocation& place : chain) {
      if (sources_.isUsers(place.file)) return sources_.locate(place.file, place.line, place.column);
    }
    return {};
  }

 private:
  friend Resolver;

  void write(const trace::Record& record) {
    types_.flush(emit_);
    emit_(record);
  }

  void describe(trace::Kernel& kernel, const Module& module, const Die& stub) {
    if (std::string name = module.qualifiedName(stub); name.size() <= kLongName) kernel.name = std::move(name);
    kernel.location = sources_.locate(stub.declaredFile(), stub.declaredLine());
    const std::vector<Die> parameters = parametersOf(stub);
    std::vector<std::string> written;
    if (kernel.location.source != 0) {
      written = parameterNames(sources_.text(kernel.location.source), kernel.location.line,
                               withoutTemplateArguments(stub.text()));
    }
    for (const Die& parameter : parameters) {
      std::string name = parameter.text();
      if (name.starts_with("__")) name = written.size() == parameters.size() ? written[kernel.parameters.size()] : "";
      kernel.parameters.push_back({std::move(name), types_.typeOf(module, parameter)});
    }
  }

  Emit emit_;
  Modules modules_;
  SourceFiles sources_;
  TypeTable types_{sources_};
  Stacks stacks_{modules_, sources_, types_};
  std::deque<ResolvedStack> heldStacks_;
  std::unordered_map<trace::StackId, trace::Location> stackLocations_;
  std::unordered_map<trace::KernelId, std::string> kernelNames_;
  std::optional<trace::Ending> unsupported_;
  bool hasDebugInfo_ = false;
};

Resolver::Resolver(const std::filesystem::path& folder, Emit emit)
    : state_(std::make_unique<State>(folder, std::move(emit))) {}

Resolver::~Resolver() = default;

void Resolver::resolve(trace::RawRecord&& record) {
  std::visit([this](auto& held) { state_->take(std::move(held)); }, record);
}

trace::Location Resolver::locate(const std::vector<trace::RawLocation>& chain) { return state_->locate(chain); }

bool Resolver::hasDebugInfo() const { return state_->hasDebugInfo_; }

std::string Resolver::kernelName(trace::KernelId kernel) const {
  const auto found = state_->kernelNames_.find(kernel);
  return found != state_->kernelNames_.end() ? found->second : "";
}

const std::optional<trace::Ending>& Resolver::unsupported() const { return state_->unsupported_; }

bool hasDebugInfo(const std::filesystem::path& program) { return Module({program}).hasDebugInfo(); }

}  // namespace memlane::symbols
