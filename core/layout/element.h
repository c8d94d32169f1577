// SPDX-License-Identifier: MIT
// The types that a matrix can be made of, described as data so that they can be chosen at run time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace memlane::layout {

enum class Element : std::uint8_t {
  UInt8,
  Int16,
  Int32,
  Int64,
  Float,
  Double,
  ComplexFloat,
  ComplexDouble,
  Float3,
  Particle,  ///< a struct with padding inside and at its end
};

struct Field {
  std::string_view name;  ///< empty for the one field of a number
  Element scalar = Element::Float;
  std::uint32_t offset = 0;
};

struct ElementInfo {
  Element element = Element::Float;
  std::string_view name;      ///< on the command line: "uint8"
  std::string_view typeName;  ///< in C++: "uint8_t"
  std::uint32_t size = 0;
  std::span<const Field> fields;

  [[nodiscard]] bool isStruct() const { return fields.size() > 1; }
  [[nodiscard]] bool isFloatingPoint() const { return element == Element::Float || element == Element::Double; }
};

/// In the order of the enumerators.
std::span<const ElementInfo> elements();
const ElementInfo& infoOf(Element element);

}  // namespace memlane::layout
