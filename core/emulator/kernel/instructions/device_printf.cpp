// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/device_printf.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace memlane::emulator::kernel {
namespace {

template <class Value>
std::string printed(const std::string& conversion, Value value) {
  constexpr int kLongest = 1 << 20;
  std::string text(std::clamp(std::snprintf(nullptr, 0, conversion.c_str(), value), 0, kLongest), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

bool isOneOf(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

/// `options` runs from the '%' to the precision.
std::string convert(const std::string& options, std::string_view length, char letter, PrintfSource& source) {
  if (letter == 's') return printed(options + letter, source.stringAt(source.nextArgument(8)).c_str());
  if (letter == 'p') return printed(options + letter, reinterpret_cast<void*>(source.nextArgument(8)));
  if (isOneOf(letter, "eEfFgGaA")) return printed(options + letter, std::bit_cast<double>(source.nextArgument(8)));
  if (length.find_first_of("lzjt") != std::string_view::npos && letter != 'c') {
    return printed(options + "ll" + letter, static_cast<unsigned long long>(source.nextArgument(8)));
  }
  const std::string_view narrowing = length == "h" || length == "hh" ? length : "";
  return printed(options + std::string(narrowing) + letter, static_cast<unsigned>(source.nextArgument(4)));
}

}  // namespace

Formatted formatPrintf(std::string_view format, PrintfSource& source) {
  Formatted result;
  for (std::size_t start = format.find('%'); start != std::string_view::npos; start = format.find('%')) {
    const std::size_t length = format.find_first_not_of("-+ #0123456789.*", start + 1);
    const std::size_t letter = format.find_first_not_of("hlLzjt", length);
    if (letter == std::string_view::npos) break;
    result.text += format.substr(0, start);
    if (isOneOf(format[letter], "diouxXcspeEfFgGaA")) {
      std::string options;
      for (const char option : format.substr(start, length - start)) {
        options += option == '*' ? std::to_string(static_cast<int>(source.nextArgument(4))) : std::string(1, option);
      }
      result.text += convert(options, format.substr(length, letter - length), format[letter], source);
      ++result.arguments;
    } else {
      result.text += format[letter] == '%' ? "%" : format.substr(start, letter + 1 - start);
    }
    format.remove_prefix(letter + 1);
  }
  result.text += format;
  return result;
}

}  // namespace memlane::emulator::kernel
