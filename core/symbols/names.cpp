#include "core/symbols/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace memlane::symbols {
namespace {

constexpr std::size_t kNone = std::string::npos;

/// How the names begin of the namespaces that libraries and nvcc slip in.
constexpr auto kHiddenNamespaces =
    std::to_array<std::string_view>({"__cxx11", "__4", "THRUST_", "CUB_", "_V_", "_INTERNAL_", "_GLOBAL__N_"});

constexpr auto kDefaultArguments = std::to_array<std::string_view>({
    ", std::allocator<",
    ", std::char_traits<",
    ", std::default_delete<",
    ", thrust::device_allocator<",
});

constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"(anonymous namespace)::", ""},
    {"[abi:cxx11]", ""},
    {" >", ">"},
    {"long long unsigned int", "unsigned long long"},
    {"long unsigned int", "unsigned long"},
    {"short unsigned int", "unsigned short"},
    {"long int", "long"},
    {"short int", "short"},
    {"std::basic_string<char>", "std::string"},
});

/// Just past the `>` that closes the `<` at `open`.
std::size_t pastArguments(std::string_view name, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < name.size(); ++at) {
    if (name[at] == '<') ++depth;
    if (name[at] == '>' && --depth == 0) return at + 1;
  }
  return name.size();
}

/// With -rdc, nvcc writes a file-local symbol as __nv_static_LENGTH_MODULE_SYMBOL.
std::string_view withoutModule(std::string_view symbol) {
  constexpr std::string_view kPrefix = "__nv_static_";
  if (!symbol.starts_with(kPrefix)) return symbol;
  std::size_t length = 0;
  const char* end = std::from_chars(symbol.data() + kPrefix.size(), symbol.data() + symbol.size(), length).ptr;
  return symbol.substr(std::min(symbol.size(), end - symbol.data() + length + 2));
}

/// Where "operator" stands in the name itself. The types of the parameters may have it too, if they are lambdas.
std::size_t operatorIn(std::string_view name) {
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (depth == 0 && name.substr(at).starts_with("operator")) return at;
    if (name[at] == '(') ++depth;
    if (name[at] == ')') --depth;
  }
  return kNone;
}

std::string demangled(std::string_view symbol) {
  symbol = withoutModule(symbol);
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  const std::string plain(symbol.substr(0, symbol.find_first_of("$.@")));  // copies and versions have suffixes
  const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr),
                                                         &std::free);
  return text ? tidied(text.get()) : plain;
}

}  // namespace

std::string functionName(std::string_view symbol) {
  std::string name = withoutTemplateArguments(demangled(symbol));
  const std::size_t special = operatorIn(name);
  name = name.substr(0, name.find('(', special == kNone ? 0 : special + std::string_view("operator(").size()));
  return name.substr(name.rfind(' ', special) + 1);
}

std::string variableName(std::string_view symbol) {
  const std::string name = demangled(symbol);
  const std::size_t scope = name.rfind("::");
  return withoutModule(symbol).starts_with("_ZZ") && scope != kNone ? name.substr(scope + 2) : name;
}

std::string tidied(std::string name) {
  for (const std::string_view start : kHiddenNamespaces) {
    for (std::size_t at = name.find(start); at != kNone; at = name.find(start, at)) {
      const std::size_t end = std::find_if_not(name.begin() + at, name.end(), isIdentifierLetter) - name.begin();
      if ((at == 0 || !isIdentifierLetter(name[at - 1])) && name.compare(end, 2, "::") == 0) {
        name.erase(at, end + 2 - at);
      } else {
        at = end;
      }
    }
  }
  for (const std::string_view start : kDefaultArguments) {
    for (std::size_t at = name.find(start); at != kNone; at = name.find(start, at)) {
      name.erase(at, pastArguments(name, at) - at);
    }
  }
  for (const auto& [theirs, ours] : kSpellings) {
    while (name.find(theirs) != kNone) boost::replace_all(name, theirs, ours);
  }
  return name;
}

std::string withoutTemplateArguments(std::string_view name) {
  std::string plain;
  for (std::size_t at = 0; at < name.size();) {
    if (name[at] == '<' && !plain.ends_with("operator") && !plain.ends_with("operator<")) {
      if (plain.ends_with(' ')) plain.pop_back();
      at = pastArguments(name, at);
    } else {
      plain += name[at++];
    }
  }
  return plain;
}

bool isIdentifierLetter(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return code >= 0x80 || std::isalnum(code) != 0 || letter == '_';
}

}  // namespace memlane::symbols
