// Its inputs are trace files, so `memlane report` reproduces most of what it finds. It changes their records field by
// field and writes right checksums, since random bytes would never get past those.
#include <cstring>
#include <random>

#include "core/trace/codec.h"
#include "tests/fuzz/tour.h"
#include "tests/fuzz/trace_parts.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace memlane::testing {
namespace {

template <class Container>
void mutateBytes(Container& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 16);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

class Mutator {
 public:
  Mutator(TraceParts& parts, unsigned seed) : parts_(parts), random_(seed) {}

  void mutateOnce() {
    if (parts_.records.empty()) parts_.records.emplace_back();
    if (oneIn(12) && !parts_.chunks.empty()) return mutateWord(anyOf(parts_.chunks));
    if (oneIn(10)) return rearrange(parts_.records);
    change(anyRecord());
  }

 private:
  bool oneIn(std::uint64_t count) { return random_() % count == 0; }

  template <class List>
  typename List::value_type& anyOf(List& list) {
    return list[random_() % list.size()];
  }

  /// Types and snapshots far outnumber the rest, so they are passed over half of the time.
  trace::Record& anyRecord() {
    for (;;) {
      trace::Record& record = anyOf(parts_.records);
      const bool isCommon =
          std::holds_alternative<trace::Type>(record) || std::holds_alternative<trace::Snapshot>(record);
      if (!isCommon || oneIn(3)) return record;
    }
  }

  /// An address or a size that means something in this trace.
  std::uint64_t numberFromTrace() {
    for (int attempt = 0; attempt < 16; ++attempt) {
      const trace::Record& record = anyOf(parts_.records);
      if (const auto* snapshot = std::get_if<trace::Snapshot>(&record)) {
        return oneIn(4) ? snapshot->range.size : snapshot->range.address;
      }
    }
    return 1;
  }

  std::uint64_t numberNear(std::uint64_t number) {
    const std::uint64_t little = random_() % 9;
    switch (random_() % 8) {
      case 0: return 0;
      case 1: return little;
      case 2: return ~little;
      case 3: return number + little - 4;
      case 4: return number << (random_() % 40);
      case 5: return (std::uint64_t{1} << (random_() % 64)) - (little % 2);
      case 6: return random_() % 64;
      default: return numberFromTrace() + (oneIn(2) ? 0 : little);
    }
  }

  void mutateWord(trace::Bytes& bytes) {
    std::uint64_t word = 0;
    if (bytes.size() < sizeof word) return;
    std::uint8_t* place = &bytes[random_() % (bytes.size() / sizeof word) * sizeof word];
    std::memcpy(&word, place, sizeof word);
    word = numberNear(word);
    std::memcpy(place, &word, sizeof word);
  }

  template <class T>
  void rearrange(std::vector<T>& list) {
    if (list.empty()) return list.resize(1);
    const auto place = list.begin() + (random_() % list.size());
    switch (random_() % 4) {
      case 0: list.erase(place); break;
      case 1: list.insert(place, T(anyOf(list))); break;
      case 2: std::iter_swap(place, &anyOf(list)); break;
      default: list.erase(place, list.end());
    }
  }

  template <trace::Number T>
  void change(T& number) {
    if constexpr (std::is_enum_v<T>) {
      number = static_cast<T>(random_() % trace::enumeratorCount<T>());
    } else if constexpr (std::is_same_v<T, bool>) {
      number = !number;
    } else {
      number = static_cast<T>(numberNear(number));
    }
  }
  void change(std::string& text) { oneIn(4) ? text.resize(random_() % (text.size() + 1)) : mutateBytes(text); }
  void change(trace::Bytes& bytes) { oneIn(4) ? mutateBytes(bytes) : mutateWord(bytes); }
  template <class T>
  void change(std::vector<T>& list) {
    list.empty() || oneIn(6) ? rearrange(list) : change(anyOf(list));
  }
  template <class T>
  void change(std::optional<T>& value) {
    value ? value.reset() : change(value.emplace());
  }
  template <class... Ts>
  void change(std::variant<Ts...>& value) {
    if (oneIn(16)) {
      const std::array<std::variant<Ts...>, sizeof...(Ts)> blanks{Ts()...};
      value = blanks.at(random_() % blanks.size());
    }
    std::visit([this](auto& held) { this->change(held); }, value);
  }
  /// Ids are left to rearrange(): most changes to one only get the trace refused.
  void change(trace::Call& call) { oneIn(4) ? change<trace::Call>(call) : change(call.action); }
  template <trace::Struct T>
  void change(T& record) {
    const std::size_t chosen = random_() % std::max<std::size_t>(boost::pfr::tuple_size_v<T>, 1);
    boost::pfr::for_each_field(record, [&](auto& field, std::size_t index) {
      if (index == chosen) this->change(field);
    });
  }

  TraceParts& parts_;
  std::mt19937_64 random_;
};

std::string mutated(std::string file, unsigned seed) {
  if (seed % 32 == 0) {
    mutateBytes(file);
    return file;
  }
  TraceParts parts = TraceParts::of(file);
  Mutator mutator(parts, seed);
  for (unsigned change = 0; change <= (seed >> 8) % 8; ++change) mutator.mutateOnce();
  trace::Bytes encoded = parts.encodedRecords();
  if (seed % 32 == 1) mutateBytes(encoded);
  return parts.fileWith(encoded);
}

}  // namespace
}  // namespace memlane::testing

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  const std::string file = memlane::testing::mutated({data, data + size}, seed);
  return file.copy(reinterpret_cast<char*>(data), most);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace memlane;
  const std::string_view file(reinterpret_cast<const char*>(data), size);
  std::shared_ptr<const scene::Recording> recording;
  try {
    recording = scene::Recording::open(testing::MemoryFile(file).path());
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).starts_with("cannot open")) return 0;
    throw;
  }
  testing::tour(recording, std::hash<std::string_view>()(file), 2);
  return 0;
}
