#include "core/symbols/stacks.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "core/symbols/names.h"

namespace memlane::symbols {
namespace {

using Prefixes = std::span<const std::string_view>;

/// A variable this large is listed from the start of its block, since it may exhaust the stack before it is declared.
constexpr std::uint64_t kLargeVariable = 64 << 10;

constexpr auto kGenerated = std::to_array<std::string_view>({
    "__device_stub_",
    "__wrapper__device_stub_",
    "__sti__",
    "__nv_",
    "____nv_",
    "_GLOBAL__sub_",
});
constexpr auto kHeaderLibraries =
    std::to_array<std::string_view>({"std::", "__gnu_cxx::", "thrust::", "cub::", "cuda::"});
constexpr auto kCudaFamilies = std::to_array<std::string_view>({
    "cuda",
    "__cuda",
    "cu",
    "cublas",
    "cusolver",
    "cusparse",
    "cufft",
    "curand",
});
constexpr auto kAllocators = std::to_array<std::string_view>({
    "operator new",
    "operator delete",
    "malloc",
    "calloc",
    "realloc",
    "free",
    "aligned_alloc",
    "posix_memalign",
});
/// What these allocate is the user's data.
constexpr auto kAllocateForCaller = std::to_array<std::string_view>({
    "strdup",
    "strndup",
    "getline",
    "getdelim",
    "asprintf",
    "std::string",
    "std::basic_string",
    "std::getline",
});

bool startsWithAny(std::string_view name, Prefixes prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool isCudaFunction(std::string_view name) {
  return name.starts_with("libcudart_static") || name.starts_with("__cudart") ||
         std::ranges::any_of(kCudaFamilies, [&](std::string_view family) {
           return name.size() > family.size() && name.starts_with(family) &&
                  std::isupper(static_cast<unsigned char>(name[family.size()])) != 0;
         });
}

std::string_view unqualified(std::string_view name) {
  const std::size_t scope = name.rfind("::");
  return scope == std::string_view::npos ? name : name.substr(scope + 2);
}

/// nvcc replaces a kernel by a host function of its name, which calls a generated one that has the name in its own.
bool isStubCaller(std::string_view function, std::string_view generated) {
  const std::string name(unqualified(withoutTemplateArguments(function)));
  return withoutTemplateArguments(generated).ends_with("__wrapper__device_stub_" + name) ||
         generated.find(std::to_string(name.size()) + name) != std::string_view::npos;
}

/// "thrust::device_vector<int>::device_vector" is "thrust::device_vector".
std::string libraryName(std::string_view function) {
  std::string name = withoutTemplateArguments(function);
  const std::string last(unqualified(name));
  if (name.ends_with(last + "::" + last)) name.resize(name.size() - last.size() - 2);
  return name;
}

struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

Place placeOf(const Die& unit, Address pc) {
  Dwarf_Line* row = dwarf_getsrc_die(unit.get(), pc);
  int line = 0;
  int column = 0;
  dwarf_lineno(row, &line);
  dwarf_linecol(row, &column);
  return {unit.path(dwarf_linesrc(row, nullptr, nullptr)), static_cast<std::uint32_t>(line),
          static_cast<std::uint32_t>(column)};
}

Place callerOf(const Die& inlined) {
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(inlined.unit().get(), &files, nullptr);
  return {inlined.path(dwarf_filesrc(files, inlined.number(DW_AT_call_file).value_or(0), nullptr, nullptr)),
          static_cast<std::uint32_t>(inlined.number(DW_AT_call_line).value_or(0)),
          static_cast<std::uint32_t>(inlined.number(DW_AT_call_column).value_or(0))};
}

}  // namespace

Module* Modules::holding(Address address) {
  const auto found = std::ranges::find_if(modules_, [&](const Module& module) { return module.contains(address); });
  return found != modules_.end() ? &*found : nullptr;
}

Address Modules::addressOf(const std::string& function) {
  for (Module& module : modules_) {
    if (const Address address = module.hasDebugInfo() ? module.addressOf(function) : 0; address != 0) return address;
  }
  return 0;
}

ResolvedStack Stacks::resolve(const trace::RawStack& raw) {
  ResolvedStack resolved{{raw.id}};
  trace::Stack& stack = resolved.stack;
  const Activation* callee = nullptr;
  for (const trace::RawFrame& frame : raw.frames) {
    const Site& site = siteAt(frame.pc);
    for (const Activation& activation : site.activations) {
      const std::string& name = activation.function;
      const bool isStub =
          callee != nullptr && callee->owner == Owner::Generated && isStubCaller(name, callee->function);
      callee = &activation;
      if (activation.owner == Owner::User && !isStub) {
        stack.frames.push_back(frameOf(site, activation, raw, frame));
      } else if (stack.frames.empty()) {
        const bool isAllocator = startsWithAny(name, kAllocators);
        const bool isThin = isStub || isAllocator || activation.owner == Owner::Generated || isCudaFunction(name) ||
                            name.starts_with("libmemlane-");
        stack.library = isThin ? "" : name;
        if (activation.owner == Owner::Library) {
          resolved.heapIsLibrarys = !isAllocator && !startsWithAny(name, kAllocateForCaller);
        }
      }
    }
  }
  stack.library = stack.frames.empty() ? "" : libraryName(stack.library);
  return resolved;
}

const Stacks::Site& Stacks::siteAt(Address pc) {
  const auto [entry, isNew] = sites_.try_emplace(pc);
  Site& site = entry->second;
  if (!isNew) return site;
  Module* module = modules_->holding(pc);
  site.module = module;
  if (module == nullptr) {
    site.activations.emplace_back();
  } else if (const std::vector<Die> scopes = module->scopesAt(pc); !scopes.empty()) {
    site.function = scopes.front();
    site.activations = activationsIn(*module, scopes, pc - module->bias());
  } else {
    Activation& activation = site.activations.emplace_back();
    const std::string& name = activation.function = module->isMemlanes() ? "" : functionName(module->symbolAt(pc));
    if (!module->isMain()) {
      if (name.empty()) activation.function = module->fileName();
    } else if (startsWithAny(unqualified(name), kGenerated)) {
      activation.owner = Owner::Generated;
    } else if (startsWithAny(name, kHeaderLibraries)) {
      activation.owner = Owner::Header;
    } else if (!name.starts_with('_') && !isCudaFunction(name) && !(name.empty() && module->hasDebugInfo())) {
      activation.owner = Owner::User;
    }
  }
  return site;
}

std::vector<Stacks::Activation> Stacks::activationsIn(const Module& module, const std::vector<Die>& scopes,
                                                      Address pc) {
  const Die unit = scopes.front().unit();
  // The host compiler sees a .cu file as nvcc has rewritten it, with the same lines but other columns.
  const bool hasColumns = unit.text().find(".cudafe1.") == std::string::npos;
  Place place = placeOf(unit, pc);
  std::vector<Activation> activations;
  for (std::size_t end = scopes.size(), start = end; start-- > 0;) {
    const Die& function = scopes[start];
    if (function.tag() == DW_TAG_lexical_block) continue;
    Activation& activation = activations.emplace_back(Owner::Header, module.qualifiedName(function));
    if (startsWithAny(function.text(), kGenerated)) {
      activation.owner = Owner::Generated;
    } else if (sources_->isUsers(place.file)) {
      activation.owner = Owner::User;
      activation.location = sources_->locate(place.file, place.line, hasColumns ? place.column : 0);
      for (std::size_t scope = start; scope < end; ++scope) addLocals(scopes[scope], activation);
    }
    if (start > 0) place = callerOf(function);
    end = start;
  }
  return activations;
}

void Stacks::addLocals(const Die& scope, Activation& activation) {
  for (const Die& entry : scope.children()) {
    const bool isParameter = entry.tag() == DW_TAG_formal_parameter;
    if (!isParameter && entry.tag() != DW_TAG_variable) continue;
    std::string name = entry.text();
    const bool isCompilers = name.empty() || name.starts_with("__") || (entry.has(DW_AT_artificial) && name != "this");
    if (isCompilers) continue;
    const trace::Location declared = sources_->locate(entry.declaredFile(), entry.declaredLine());
    const trace::Location& here = activation.location;
    activation.locals.push_back({entry,
                                 {.name = std::move(name), .declared = declared, .isParameter = isParameter},
                                 !isParameter && declared.source == here.source && declared.line > here.line});
  }
}

trace::Frame Stacks::frameOf(const Site& site, const Activation& activation, const trace::RawStack& stack,
                             const trace::RawFrame& raw) {
  trace::Frame frame{activation.function, activation.location};
  Address low = raw.rsp;
  if (site.function) {
    const FrameState state(stack, raw, *site.function, raw.pc - site.module->bias());
    for (const Local& local : activation.locals) {
      const auto address = state.addressOf(local.entry);
      if (!address) continue;
      trace::Variable variable = local.variable;
      variable.address = *address;
      variable.type = types_->typeOf(*site.module, local.entry, local.isDeclaredLater ? nullptr : &state);
      const std::uint64_t size = types_->sizeOf(variable.type);
      if (size < (local.isDeclaredLater ? kLargeVariable : 1)) continue;
      constexpr Address kRedZone = 128;  // a function that calls none keeps variables below the stack pointer
      if (*address < low && raw.rsp - *address <= kRedZone) low = *address;
      frame.variables.push_back(std::move(variable));
    }
  }
  if (low < raw.base) frame.extent = {low, raw.base - low};
  return frame;
}

}  // namespace memlane::symbols
