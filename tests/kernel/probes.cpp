#include "tests/kernel/probes.h"

#include <bit>
#include <cmath>
#include <map>
#include <random>

namespace memlane::testing {
namespace {

using Values = std::vector<std::uint64_t>;

struct Domain {
  std::string registerType;
  unsigned bits = 0;
  unsigned fractionBits = 0;  ///< 0 for an integer
  std::uint64_t limit = 0;    ///< of a small integer
  bool moderate = false;
  bool pair = false;
};

Domain domainOf(const std::string& name) {
  static const std::map<std::string, Domain> special{
      {"pred", {"pred", 1, 0, 2}},
      {"count", {"b32", 32, 0, 71}},
      {"lane", {"b32", 32, 0, 32}},
      {"few", {"b32", 32, 0, 4}},
      {"u8", {"b16", 16}},
      {"s8", {"b16", 16}},
      {"f16", {"b16", 16, 10}},
      {"bf16", {"b16", 16, 7}},
      {"f16x2", {"b32", 16, 10, 0, false, true}},
      {"bf16x2", {"b32", 16, 7, 0, false, true}},
      {"f32", {"b32", 32, 23}},
      {"f64", {"b64", 64, 52}},
      {"moderate16", {"b16", 16, 10, 0, true}},
      {"moderate32", {"b32", 32, 23, 0, true}},
      {"moderate64", {"b64", 64, 52, 0, true}},
  };
  if (special.contains(name)) return special.at(name);
  return {"b" + name.substr(1), static_cast<unsigned>(std::stoul(name.substr(1)))};
}

std::uint64_t bitsOfOne(const Domain& domain) {
  return ((std::uint64_t{1} << (domain.bits - domain.fractionBits - 2)) - 1) << domain.fractionBits;
}

Values edgesOf(const Domain& domain) {
  const std::uint64_t sign = std::uint64_t{1} << (domain.bits - 1);
  if (domain.limit != 0) return {0, 1, 31 % domain.limit, 32 % domain.limit, 64 % domain.limit};
  if (domain.fractionBits == 0) return {0, 1, ~std::uint64_t{0}, sign, sign - 1, 2, sign + 1, 128, 255};
  const std::uint64_t unit = std::uint64_t{1} << domain.fractionBits;
  const std::uint64_t one = bitsOfOne(domain);
  const std::uint64_t infinity = sign - unit;
  if (domain.moderate) return {0, one, one | sign, one - unit};
  return {0,
          sign,
          one,
          one | sign,
          infinity,
          infinity | sign,
          sign - 1,
          1,
          unit - 1 + sign,
          unit,
          infinity - 1,
          one - unit,
          one + 1,
          one + unit / 2,
          one + unit + unit / 4,
          one - unit + sign};
}

std::uint64_t randomIn(const Domain& domain, std::mt19937_64& random) {
  const std::uint64_t bits = random();
  const std::uint64_t choice = random();
  if (domain.limit != 0) return bits % domain.limit;
  if (domain.fractionBits == 0) return choice % 2 == 0 ? bits : static_cast<std::int64_t>(bits) >> (choice / 2 % 64);
  if (choice % 4 == 0 && !domain.moderate) return bits;
  // Mostly of like size, or sums would never round and conversions would always overflow.
  const std::uint64_t unit = std::uint64_t{1} << domain.fractionBits;
  const std::uint64_t span = domain.moderate ? 6 : choice % 4 == 1 && domain.bits > 16 ? 72 : 12;
  const std::uint64_t magnitude = bitsOfOne(domain) + (choice / 4 % span - 4) * unit + bits % unit;
  return magnitude | (bits >> 63U) << (domain.bits - 1);
}

std::string declarationAndLoad(const std::string& name, const std::string& type, std::size_t index) {
  const std::string address = "[%in+" + std::to_string(8 * index) + "]";
  if (type == "pred") {
    return ".reg .pred " + name + "; ld.global.b32 x, " + address + "; setp.ne.b32 " + name + ", x, 0;\n";
  }
  return ".reg ." + type + " " + name + "; ld.global." + type + " " + name + ", " + address + ";\n";
}

std::string kernelOf(const Probe& probe, std::size_t number) {
  std::string text = ".visible .entry probe" + std::to_string(number) + R"((.param .u64 operands, .param .u64 results) {
.reg .b64 %in, %out, w; .reg .b32 x, y; .reg .pred p, q;
mov.u32 x, %ctaid.x; mov.u32 y, %ntid.x; mul.lo.u32 x, x, y; mov.u32 y, %tid.x; add.u32 x, x, y;
ld.param.u64 %in, [operands]; mad.wide.u32 %in, x, 32, %in;
ld.param.u64 %out, [results]; mad.wide.u32 %out, x, 8, %out;
)";
  for (std::size_t i = 0; i < probe.operands.size(); ++i) {
    text += declarationAndLoad(std::string(1, "abce"[i]), domainOf(probe.operands[i]).registerType, i);
  }
  const std::string type = domainOf(probe.result).registerType;
  text += ".reg ." + type + " d, t, u;\n" + probe.code + ";\n";
  text += type == "pred" ? "selp.b32 x, 1, 0, d; st.global.b32 [%out], x;" : "st.global." + type + " [%out], d;";
  return text + "\nret;\n}\n";
}

}  // namespace

Probe languageProbe(const std::string& kernel) {
  return {"language", kernel, "u64", {"moderate32", "moderate32", "moderate32", "u64"}};
}

std::string probeModule(const std::vector<Probe>& probes) {
  std::string text = ".version 8.0\n.target sm_90\n.address_size 64\n";
  for (std::size_t number = 0; number < probes.size(); ++number) text += kernelOf(probes[number], number);
  return text;
}

Values probeOperands(const Probe& probe) {
  constexpr unsigned kEdgeThreads = kProbeThreads / 2;
  Values operands(std::size_t{kProbeThreads} * kOperandsInThread);
  std::mt19937_64 random(1);
  std::size_t combinations = 1;
  for (const std::string& name : probe.operands) combinations *= edgesOf(domainOf(name)).size();
  // Where there are too many combinations, a stride that shares no factor with their number picks among them.
  const std::size_t stride = combinations > kEdgeThreads ? 37 : 1;
  std::size_t place = 1;
  for (std::size_t i = 0; i < probe.operands.size(); ++i) {
    const Domain domain = domainOf(probe.operands[i]);
    const Values edges = edgesOf(domain);
    for (std::size_t thread = 0; thread < kProbeThreads; ++thread) {
      const bool edge = thread < std::min<std::size_t>(combinations, kEdgeThreads) && probe.family != "language";
      std::uint64_t value = edge ? edges[thread * stride / place % edges.size()] : randomIn(domain, random);
      if (domain.pair) {
        value = thread % 2 == 0 ? value % 0x10000 | randomIn(domain, random) << 16U : value << 16U | 0x3555;
      }
      operands[thread * kOperandsInThread + i] = value;
    }
    place *= edges.size();
  }
  return operands;
}

Values summarize(const Probe& probe, Values results) {
  // Which of its operands' payloads a double NaN keeps depends on the order that the assembler gives them.
  for (std::uint64_t& result : results) {
    if (probe.result == "f64" && std::isnan(std::bit_cast<double>(result))) result = ~std::uint64_t{0};
  }
  if (probe.isExact()) {
    std::uint64_t hash = 0;
    for (const std::uint64_t result : results) hash = std::rotl((hash ^ result) * 0x9e3779b97f4a7c15 + 1, 29);
    return {hash};
  }
  constexpr std::size_t kFromEachEnd = 24;
  results.erase(results.begin() + kFromEachEnd, results.end() - kFromEachEnd);
  return results;
}

}  // namespace memlane::testing
