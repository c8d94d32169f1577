// SPDX-License-Identifier: MIT
#include "core/ptx/debug_entries.h"

#include <vector>

#include "core/ptx/lexer.h"

namespace memlane::ptx {
namespace {

enum class Tag : std::uint16_t {
  Array = 0x01,
  Pointer = 0x0f,
  Reference = 0x10,
  Subrange = 0x21,
  Subprogram = 0x2e,
  RvalueReference = 0x42
};
enum class Attribute : std::uint16_t {
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0b,
  UpperBound = 0x2f,
  AbstractOrigin = 0x31,
  Count = 0x37,
  Type = 0x49,
};
enum class Form : std::uint8_t {
  Address = 0x01,
  Block2 = 0x03,
  Block4 = 0x04,
  Data2 = 0x05,
  Data4 = 0x06,
  Data8 = 0x07,
  String = 0x08,
  Block = 0x09,
  Block1 = 0x0a,
  Data1 = 0x0b,
  Flag = 0x0c,
  SignedData = 0x0d,
  StringOffset = 0x0e,
  UnsignedData = 0x0f,
  SectionReference = 0x10,
  UnitReference = 0x13,
};
constexpr std::uint64_t kPushAddress = 0x03;
constexpr std::uint64_t kAddConstant = 0x23;

using Bytes = std::span<const std::uint8_t>;

class Cursor {
 public:
  explicit Cursor(Bytes bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] bool atEnd() const { return position_ == bytes_.size(); }

  Bytes take(std::uint64_t count) {
    if (count > bytes_.size() - position_) throw ParseError("The PTX's debug information is cut short.");
    position_ += count;
    return bytes_.subspan(position_ - count, count);
  }

  std::uint64_t fixed(unsigned size) {
    std::uint64_t value = 0;
    for (unsigned byte = 0; byte < size; ++byte) value |= std::uint64_t{take(1)[0]} << (8 * byte);
    return value;
  }

  std::uint64_t leb128() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7fU) << (shift % 64);
      if (byte < 0x80) return value;
    }
  }

  Bytes string() {
    const std::uint64_t start = position_;
    while (fixed(1) != 0) {
    }
    return bytes_.subspan(start, position_ - start - 1);
  }

 private:
  Bytes bytes_;
  std::uint64_t position_ = 0;
};

struct Abbreviation {
  Tag tag{};
  std::vector<std::pair<Attribute, Form>> attributes;
};

std::map<std::uint64_t, Abbreviation> readAbbreviations(Cursor cursor) {
  std::map<std::uint64_t, Abbreviation> table;
  while (const std::uint64_t code = cursor.leb128()) {
    Abbreviation& abbreviation = table[code];
    abbreviation.tag = static_cast<Tag>(cursor.leb128());
    cursor.take(1);  // whether it has children
    while (const std::uint64_t attribute = cursor.leb128()) {
      abbreviation.attributes.emplace_back(static_cast<Attribute>(attribute), static_cast<Form>(cursor.leb128()));
    }
    cursor.take(1);
  }
  return table;
}

struct Value {
  std::uint64_t number = 0;
  Bytes bytes;
};

Value readValue(Cursor& cursor, Form form, std::uint64_t unit) {
  switch (form) {
    case Form::Data1:
    case Form::Flag: return {cursor.fixed(1)};
    case Form::Data2: return {cursor.fixed(2)};
    case Form::Data4:
    case Form::StringOffset: return {cursor.fixed(4)};
    case Form::Data8:
    case Form::Address:
    case Form::SectionReference: return {cursor.fixed(8)};
    case Form::UnitReference: return {unit + cursor.fixed(4)};
    case Form::SignedData:
    case Form::UnsignedData: return {cursor.leb128()};
    case Form::String: return {0, cursor.string()};
    case Form::Block: return {0, cursor.take(cursor.leb128())};
    case Form::Block1: return {0, cursor.take(cursor.fixed(1))};
    case Form::Block2: return {0, cursor.take(cursor.fixed(2))};
    case Form::Block4: return {0, cursor.take(cursor.fixed(4))};
  }
  throw ParseError("The PTX's debug information has an unknown form.");
}

void readLocation(Cursor expression, DebugEntry& entry) {
  if (expression.atEnd() || expression.fixed(1) != kPushAddress) return;
  const std::uint64_t symbol = expression.fixed(8);
  if (!expression.atEnd()) {
    if (expression.fixed(1) != kAddConstant) return;
    entry.symbolOffset = expression.leb128();
  }
  if (expression.atEnd()) entry.symbol = symbol;
}

DebugEntry readEntry(Cursor& cursor, const Abbreviation& abbreviation, std::uint64_t unit) {
  const Tag tag = abbreviation.tag;
  DebugEntry entry;
  if (tag == Tag::Pointer || tag == Tag::Reference || tag == Tag::RvalueReference) entry.byteSize = 8;
  if (tag == Tag::Subrange) entry.elements = 0;
  for (const auto& [attribute, form] : abbreviation.attributes) {
    const Value value = readValue(cursor, form, unit);
    switch (attribute) {
      case Attribute::Location: readLocation(Cursor(value.bytes), entry); break;
      case Attribute::Name: entry.name.assign(value.bytes.begin(), value.bytes.end()); break;
      case Attribute::ByteSize: entry.byteSize = value.number; break;
      case Attribute::UpperBound: entry.elements = value.number + 1; break;
      case Attribute::Count: entry.elements = value.number; break;
      case Attribute::AbstractOrigin: entry.abstractOrigin = value.number; break;
      case Attribute::Type: entry.type = value.number; break;
    }
  }
  return entry;
}

}  // namespace

DebugEntries readDebugEntries(Bytes info, Bytes abbreviations) {
  DebugEntries entries;
  if (info.empty()) return entries;
  const std::map<std::uint64_t, Abbreviation> table = readAbbreviations(Cursor(abbreviations));
  for (Cursor cursor(info); !cursor.atEnd();) {
    const std::uint64_t unit = cursor.position();
    const std::uint64_t end = unit + 4 + cursor.fixed(4);
    cursor.take(7);  // the version, the offset of the one table of abbreviations, and the size of an address
    DebugEntry* array = nullptr;
    while (cursor.position() < end) {
      const std::uint64_t position = cursor.position();
      const std::uint64_t code = cursor.leb128();
      if (code == 0) continue;
      const auto abbreviation = table.find(code);
      if (abbreviation == table.end()) throw ParseError("The PTX's debug information has an unknown abbreviation.");
      const Tag tag = abbreviation->second.tag;
      DebugEntry entry = readEntry(cursor, abbreviation->second, unit);
      if (tag == Tag::Subrange && array != nullptr) {
        array->elements *= entry.elements;
      } else if (tag != Tag::Subprogram) {
        DebugEntry& added = entries.emplace_hint(entries.end(), position, std::move(entry))->second;
        array = tag == Tag::Array ? &added : nullptr;
      }
    }
  }
  return entries;
}

}  // namespace memlane::ptx
