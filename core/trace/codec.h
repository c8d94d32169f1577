// SPDX-License-Identifier: MIT
// Turns any record into bytes and back, from its definition alone. docs/trace-format.md describes the encoding.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace memlane::trace {

class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept ByteString = std::is_same_v<T, std::string> || std::is_same_v<T, std::vector<std::uint8_t>>;

template <class T>
concept Struct = std::is_class_v<T> && std::is_aggregate_v<T>;

/// How many enumerators an enum has, which must count up from 0. In a function's name, compilers spell an enumerator
/// out, and write any other value as a cast: "(Kind)7".
template <class Enum, Enum kValue = Enum{}>
constexpr std::uint64_t enumeratorCount() {
  constexpr std::string_view kName = __PRETTY_FUNCTION__;
  constexpr std::string_view kArguments = kName.substr(0, kName.find_first_of(";]", kName.find("kValue = ")));
  constexpr auto kNumber = static_cast<std::uint64_t>(kValue);
  if constexpr (kArguments[kArguments.find_last_not_of("0123456789")] == ')') {
    return kNumber;
  } else {
    return enumeratorCount<Enum, static_cast<Enum>(kNumber + 1)>();
  }
}

/// Appends values to a buffer.
class Encoder {
 public:
  explicit Encoder(std::vector<std::uint8_t>& out) : out_(out) {}

  template <Number T>
  void put(T value) {
    auto bits = static_cast<std::uint64_t>(value);
    for (; bits >= 0x80; bits >>= 7) out_.push_back(static_cast<std::uint8_t>(bits | 0x80));
    out_.push_back(static_cast<std::uint8_t>(bits));
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(values.size());
    if constexpr (ByteString<std::vector<T>>) {
      out_.insert(out_.end(), values.begin(), values.end());
    } else {
      for (const T& value : values) put(value);
    }
  }
  void put(const std::string& text) {
    put(text.size());
    out_.insert(out_.end(), text.begin(), text.end());
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    put(pair.first);
    put(pair.second);
  }
  template <class... Ts>
  void put(const std::variant<Ts...>& value) {
    put(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }
  template <Struct T>
  void put(const T& record) {
    put(boost::pfr::tuple_size_v<T>);
    boost::pfr::for_each_field(record, [this](const auto& field) { this->put(field); });
  }

 private:
  std::vector<std::uint8_t>& out_;
};

/// Reads values from untrusted bytes, and throws FormatError at nonsense. Fields that an older writer did not know
/// keep their defaults.
class Decoder {
 public:
  /// `mostEntries` is for all lists together, other than those of bytes.
  explicit Decoder(std::span<const std::uint8_t> in,
                   std::uint64_t mostEntries = std::numeric_limits<std::uint64_t>::max())
      : in_(in), mostEntries_(mostEntries) {}

  [[nodiscard]] bool done() const { return in_.empty(); }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  std::span<const std::uint8_t> take(std::uint64_t size) {
    if (size > in_.size()) throw FormatError("a record ends too soon");
    const auto taken = in_.first(size);
    in_ = in_.subspan(size);
    return taken;
  }
  template <Number T>
  void get(T& value) {
    std::uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = take(1)[0];
      bits |= (byte & 0x7f) << shift;
      if (byte < 0x80) {
        if constexpr (std::is_enum_v<T>) {
          if (bits >= enumeratorCount<T>()) throw FormatError("a record has a field of an unknown kind");
        }
        value = static_cast<T>(bits);
        return;
      }
    }
    throw FormatError("a number is too long");
  }
  template <ByteString T>
  void get(T& text) {
    const auto bytes = take(next<std::uint64_t>());
    text.assign(bytes.begin(), bytes.end());
  }
  template <class T>
    requires(!ByteString<std::vector<T>>)
  void get(std::vector<T>& values) {
    const auto count = next<std::uint64_t>();
    if (count > in_.size()) throw FormatError("a record ends too soon");
    entries_ += count;
    if (entries_ > mostEntries_) {
      throw FormatError("its lists are past the limit of " + std::to_string(mostEntries_) + " entries");
    }
    while (values.size() < count) get(values.emplace_back());
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }
  template <class First, class Second>
  void get(std::pair<First, Second>& pair) {
    get(pair.first);
    get(pair.second);
  }
  template <class... Ts>
  void get(std::variant<Ts...>& value) {
    auto index = next<std::uint64_t>();
    if (!((index-- == 0 && (get(value.template emplace<Ts>()), true)) || ...)) {
      throw FormatError("a record is of an unknown kind");
    }
  }
  template <Struct T>
  void get(T& record) {
    const auto count = next<std::uint64_t>();
    if (count > boost::pfr::tuple_size_v<T>) throw FormatError("a record has unknown fields");
    boost::pfr::for_each_field(record, [&](auto& field, std::size_t index) {
      if (index < count) this->get(field);
    });
  }

  std::span<const std::uint8_t> in_;
  std::uint64_t mostEntries_;
  std::uint64_t entries_ = 0;
};

}  // namespace memlane::trace
