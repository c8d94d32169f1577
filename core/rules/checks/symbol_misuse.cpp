// A __device__ variable used as if it were the host's, or a symbol call given something that is no symbol.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// The symbol that `address` is the host's stand-in for. A __managed__ variable is rightly used from the host.
const Allocation* standInAt(const Inquiry& inquiry, Address address) {
  const Allocation* symbol = inquiry.history().symbolStandingAt(address);
  return symbol != nullptr && symbol->kind != MemoryKind::Managed ? symbol : nullptr;
}

std::string_view qualifier(const Allocation& symbol) {
  return symbol.kind == MemoryKind::Constant ? "__constant__" : "__device__";
}

Claim about(const Inquiry& inquiry, const Allocation& symbol, std::string message, std::string help) {
  Claim claim(inquiry, std::move(message), std::move(help));
  claim.finding.subjects = {symbol.symbol->hostAddress, symbol.range.address};
  claim.causes = {{Harm::Kind::Contents, symbol.range},
                  {Harm::Kind::Contents, {symbol.symbol->hostAddress, symbol.range.size}}};
  claim.follows = claim.causes;
  if (const Block* standIn = inquiry.moment().blockAt(symbol.symbol->hostAddress);
      standIn != nullptr && standIn->variable != nullptr) {
    claim.addNotes(
        {{standIn->variable->declared,
          fmt::format(
              "{} is declared {} here, so it lives on the device; in host code its name means an unrelated stand-in",
              symbol.symbol->name, qualifier(symbol))}});
  }
  return claim;
}

Verdict allocatesIntoStandIn(const Inquiry& inquiry) {
  const Address holder = inquiry.as<trace::Allocate>()->holder;
  const Allocation* symbol = standInAt(inquiry, holder);
  if (symbol == nullptr) return std::nullopt;
  const std::string& name = symbol->symbol->name;
  Claim claim =
      about(inquiry, *symbol,
            fmt::format(
                "{} stores the block's address in the host's stand-in for {}; the {} that kernels see stays as it was",
                inquiry.callName(), name, name),
            fmt::format(
                "allocate into an ordinary pointer p, then set the device's with cudaMemcpyToSymbol({}, &p, sizeof p)",
                name));
  claim.finding.wrong = {{holder, sizeof(Address)}};
  claim.causes.push_back({Harm::Kind::Contents, kNullPage});
  if (inquiry.step().succeeded()) claim.causes.push_back({Harm::Kind::Block, {inquiry.step().result->address, 1}});
  return claim;
}

/// The symbol that an argument spells as "name" or &name.
const Allocation* symbolSpelled(const Inquiry& inquiry, Snippet argument) {
  const auto identifiers = identifiersIn(argument.text);
  for (const Allocation& block : inquiry.history().allocations()) {
    if (!block.symbol) break;
    if (identifiers.size() == 1 && identifiers.front() == block.symbol->name) return &block;
  }
  return nullptr;
}

Verdict namesNoSymbol(const Inquiry& inquiry, const Use& side) {
  if (!inquiry.step().failed() || inquiry.step().result->statusName != "cudaErrorInvalidSymbol") return std::nullopt;
  const Use& other = *inquiry.opposite(side);
  Claim claim(
      inquiry,
      fmt::format(
          "{} is given {} as its symbol, which is no __device__ or __constant__ variable, so nothing is copied {} {}",
          inquiry.callName(), side.text.empty() ? side.name : side.text.spelled(),
          side.access == Access::Write ? "from" : "to", other.name),
      side.onDevice() ? "use cudaMemcpy for memory from cudaMalloc"
                      : "pass the variable itself: no quotes, no & and no cast");
  claim.concerns(inquiry, other);
  if (const Allocation* meant = symbolSpelled(inquiry, side.text)) {
    claim.finding.fix = inquiry.text().rewritten({{side.text, meant->symbol->name}});
    claim.finding.subjects.push_back(meant->range.address);
    claim.causes.push_back({Harm::Kind::Contents, meant->range});
  }
  return claim;
}

/// A symbol call reaches a pointer's own eight bytes, not the block that it points to.
Verdict copiesOntoPointerSymbol(const Inquiry& inquiry, const Use& side) {
  if (!side.overruns() || inquiry.type(side.block->type).kind != TypeKind::Pointer) return std::nullopt;
  Claim claim(inquiry,
              fmt::format("{} is a pointer, so {} reaches only its own 8 bytes, not room for {}", side.name,
                          inquiry.callName(), sized(side.region.width)),
              fmt::format("declare {0} as an array; or copy with cudaMemcpy to a block p, and set the pointer with "
                          "cudaMemcpyToSymbol({0}, &p, sizeof p)",
                          side.name));
  claim.finding.wrong = {side.excess()};
  claim.concerns(inquiry, side);
  claim.concerns(inquiry, *inquiry.opposite(side));
  return claim;
}

Verdict copiesStandIn(const Inquiry& inquiry, const Use& use) {
  const Allocation* symbol = standInAt(inquiry, use.address);
  if (symbol == nullptr) return std::nullopt;
  const std::string& name = symbol->symbol->name;
  std::string help = fmt::format("get its device address with cudaGetSymbolAddress(&p, {}), and pass p", name);
  if (inquiry.as<trace::Copy>() != nullptr) {
    help = use.access == Access::Write ? fmt::format("use cudaMemcpyToSymbol({}, ...)", name)
                                       : fmt::format("use cudaMemcpyFromSymbol(..., {}, ...)", name);
  }
  Claim claim = about(inquiry, *symbol,
                      fmt::format("{} is a {} variable, so {} gets the address of the host's stand-in for it as its {}",
                                  name, qualifier(*symbol), inquiry.callName(), use.role),
                      help);
  claim.finding.wrong = {use.region};
  return claim;
}

/// A stand-in starts as zeros, and only a mistaken store by the host's own code changes it.
Verdict hostAssignedStandIn(const Inquiry& inquiry) {
  constexpr std::uint64_t kBytesLookedAt = 256;
  for (const Allocation& symbol : inquiry.history().allocations()) {
    if (!symbol.symbol) break;
    const Range standIn{symbol.symbol->hostAddress, std::min(symbol.range.size, kBytesLookedAt)};
    const Block* variable = inquiry.moment().blockAt(standIn.address);
    if (symbol.kind == MemoryKind::Managed || variable == nullptr || variable->variable == nullptr) continue;
    if (lastWriter(inquiry, symbol.range) != kNoStep || lastWriter(inquiry, standIn) != kNoStep) continue;
    const trace::Bytes now = inquiry.history().read(standIn, before(inquiry.index())).bytes;
    const replay::Contents atFirst = inquiry.history().read(standIn, before(0));
    const bool declaredWithValue =
        inquiry.program().code(variable->variable->declared.source).line(variable->variable->declared.line).find('=') !=
        std::string_view::npos;
    if (std::ranges::count(now, 0) == std::ssize(now) ||
        (declaredWithValue && (!atFirst.known() || atFirst.bytes == now))) {
      continue;
    }
    const std::string& name = symbol.symbol->name;
    Claim claim = about(
        inquiry, symbol,
        fmt::format(
            "host code has assigned to {}, which changes only the host's stand-in; kernel {} does not see the value",
            name, inquiry.history().label(inquiry.index())),
        fmt::format("send the value with cudaMemcpyToSymbol({}, &value, sizeof value), or declare {} __managed__", name,
                    name));
    claim.finding.severity = Severity::Warning;
    claim.finding.wrong = {{standIn.address, symbol.range.size}};
    return claim;
  }
  return std::nullopt;
}

Verdict onStep(const Inquiry& inquiry) {
  if (inquiry.as<trace::Allocate>() != nullptr) return allocatesIntoStandIn(inquiry);
  if (inquiry.as<trace::Launch>() != nullptr && inquiry.step().captured) return hostAssignedStandIn(inquiry);
  const auto* copy = inquiry.as<trace::Copy>();
  for (const Use& use : inquiry.uses()) {
    const bool isSymbolSide = copy != nullptr && (use.access == Access::Write ? copy->toSymbol : copy->fromSymbol);
    if (Verdict claim = isSymbolSide ? namesNoSymbol(inquiry, use) : copiesStandIn(inquiry, use)) return claim;
    if (Verdict claim = isSymbolSide ? copiesOntoPointerSymbol(inquiry, use) : std::nullopt) return claim;
  }
  return std::nullopt;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const Allocation* symbol =
      access.fault.kind == FaultKind::NoBlock ? standInAt(launch, access.fault.pointer) : nullptr;
  if (symbol == nullptr) return std::nullopt;
  const std::string& name = symbol->symbol->name;
  Claim claim =
      about(launch, *symbol,
            fmt::format(
                "{} is a {} variable, so passing it from host code gives kernel {} the address of the host's stand-in",
                name, qualifier(*symbol), access.kernel),
            fmt::format("use {} directly in the kernel, or pass the address that cudaGetSymbolAddress gives", name));
  if (!access.inferred) {
    claim.addNotes({{access.location, fmt::format("{} fails here on {}", access.who(), access.name), launch.index()}});
  }
  return claim;
}

}  // namespace

extern const Rule kSymbolMisuse{
    .name = "symbol-misuse", .needs = Needs::Names, .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
