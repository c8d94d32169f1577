#include "core/symbols/type_table.h"

#include <ranges>

#include "core/symbols/names.h"

namespace memlane::symbols {
namespace {

using trace::TypeId;
using trace::TypeKind;

/// More than the address space holds: the bound of an array whose declaration has not run yet.
constexpr std::uint64_t kAbsurdSize = std::uint64_t{1} << 47;

bool isQualifier(int tag) {
  return tag == DW_TAG_const_type || tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type ||
         tag == DW_TAG_atomic_type;
}

bool isConst(std::optional<Die> type) {
  for (; type && (isQualifier(type->tag()) || type->tag() == DW_TAG_typedef || type->tag() == DW_TAG_array_type);
       type = type->reference()) {
    if (type->tag() == DW_TAG_const_type) return true;
  }
  return false;
}

TypeKind scalarKind(const Die& type) {
  switch (type.number(DW_AT_encoding).value_or(type.tag() == DW_TAG_enumeration_type ? DW_ATE_signed : 0)) {
    case DW_ATE_boolean: return TypeKind::Bool;
    case DW_ATE_float: return TypeKind::Float;
    case DW_ATE_signed: return TypeKind::Signed;
    case DW_ATE_signed_char: return type.text() == "char" ? TypeKind::Char : TypeKind::Signed;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF: return TypeKind::Unsigned;
    default: return TypeKind::Opaque;
  }
}

}  // namespace

TypeId TypeTable::typeOf(const Module& module, const Die& entry, const FrameState* frame) {
  const auto type = entry.reference();
  return type ? idOf(module, *type, frame) : 0;
}

void TypeTable::flush(const Emit& emit) {
  for (; written_ < types_.size(); ++written_) {
    const Entry& entry = types_[written_];
    trace::Type type = entry.type;
    if (entry.membersFrom) type.members = membersOf(*entry.module, *entry.membersFrom);
    emit(std::move(type));
  }
}

TypeId TypeTable::idOf(const Module& module, const Die& type, const FrameState* frame) {
  if (const auto known = byEntry_.find(type.get()->addr); known != byEntry_.end()) return known->second;
  const std::uint64_t boundsBefore = runTimeBounds_;
  const TypeId id = describe(module, type, frame);
  if (runTimeBounds_ == boundsBefore) byEntry_.emplace(type.get()->addr, id);
  return id;
}

TypeId TypeTable::describe(const Module& module, const Die& type, const FrameState* frame) {
  if (isQualifier(type.tag())) return typeOf(module, type, frame);
  if (type.isClass()) return describeClass(module, type);
  switch (type.tag()) {
    case DW_TAG_typedef: return describeAlias(module, type, frame);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: return describePointer(module, type, frame);
    case DW_TAG_array_type: return describeArray(module, type, frame);
    default: break;
  }
  std::string name = type.tag() == DW_TAG_subroutine_type ? "function" : module.qualifiedName(type);
  const std::size_t length = name.size();
  return intern(
      {{.kind = scalarKind(type), .name = std::move(name), .size = type.number(DW_AT_byte_size).value_or(0)}, length});
}

TypeId TypeTable::describeAlias(const Module& module, const Die& type, const FrameState* frame) {
  const TypeId named = typeOf(module, type, frame);
  // Names such as vector<float>::pointer and __uint8_t say less than what they stand for.
  const auto scope = module.parentOf(type);
  if (named == 0 || type.text().starts_with('_') || (scope && scope->isClass())) return named;
  Entry alias = types_[named - 1];
  alias.type.name = module.qualifiedName(type);
  alias.declaratorAt = alias.type.name.size();
  return intern(std::move(alias));
}

TypeId TypeTable::describePointer(const Module& module, const Die& type, const FrameState* frame) {
  const TypeId target = typeOf(module, type, frame);
  const bool isReference = type.tag() != DW_TAG_pointer_type;
  std::string name = target == 0 ? "void" : types_[target - 1].type.name;
  std::size_t at = target == 0 ? name.size() : types_[target - 1].declaratorAt;
  if (name[at] == '[') {
    name.insert(at, " ()");
    at += 2;
  }
  name.insert(at, isReference ? "&" : "*");
  return intern({{.kind = TypeKind::Pointer,
                  .name = std::move(name),
                  .size = sizeof(Address),
                  .target = target,
                  .pointsToConst = isConst(type.reference()),
                  .isReference = isReference},
                 at + 1});
}

TypeId TypeTable::describeArray(const Module& module, const Die& type, const FrameState* frame) {
  TypeId element = typeOf(module, type, frame);
  const std::vector<Die> dimensions = type.children();
  for (const Die& dimension : std::views::reverse(dimensions)) {
    if (element == 0) break;
    const unsigned attribute = dimension.has(DW_AT_count) ? DW_AT_count : DW_AT_upper_bound;
    auto bound = dimension.number(attribute);
    if (!bound && dimension.has(attribute)) {
      ++runTimeBounds_;
      if (frame != nullptr) bound = frame->valueOf(dimension, attribute);
    }
    const Entry& inner = types_[element - 1];
    std::uint64_t count = bound ? *bound + (attribute == DW_AT_upper_bound ? 1 : 0) : 0;
    if (count > kAbsurdSize / std::max<std::uint64_t>(inner.type.size, 1)) count = 0;
    std::string name = inner.type.name;
    name.insert(inner.declaratorAt, "[" + (count > 0 ? std::to_string(count) : "") + "]");
    element =
        intern({{0, TypeKind::Array, std::move(name), count * inner.type.size, element, count}, inner.declaratorAt});
  }
  return element;
}

TypeId TypeTable::describeClass(const Module& module, const Die& type) {
  Entry entry{{.name = type.text().empty() ? "(unnamed)" : module.qualifiedName(type)}};
  const std::string& name = entry.type.name;
  entry.declaratorAt = name.size();
  if (!type.isDeclaration()) {
    entry.type.kind = type.tag() == DW_TAG_union_type ? TypeKind::Union : TypeKind::Struct;
    entry.type.size = type.number(DW_AT_byte_size).value_or(0);
    // The members of float3, cudaPitchedPtr and std::pair are the user's to use.
    const bool isPlain =
        name.starts_with("std::pair<") || (name.find("::") == std::string::npos && !name.starts_with('_'));
    entry.type.hidesMembers = !isPlain && !sources_->isUsers(type.declaredFile());
    entry.module = &module;
    entry.membersFrom = type;
  }
  return intern(std::move(entry));
}

std::vector<trace::Member> TypeTable::membersOf(const Module& module, const Die& type) {
  std::vector<trace::Member> members;
  for (const Die& member : type.children()) {
    if (member.tag() != DW_TAG_member && member.tag() != DW_TAG_inheritance) continue;
    // Static members, bit fields and virtual bases have no whole bytes at a fixed offset.
    if (member.isDeclaration() || member.has(DW_AT_bit_size) || member.has(DW_AT_virtuality)) continue;
    members.push_back({member.text(), typeOf(module, member), member.number(DW_AT_data_member_location).value_or(0)});
  }
  return members;
}

TypeId TypeTable::intern(Entry entry) {
  const trace::Type& type = entry.type;
  std::string shape = type.name;
  for (const std::uint64_t part : {static_cast<std::uint64_t>(type.kind), type.size, std::uint64_t{type.target},
                                   static_cast<std::uint64_t>(type.pointsToConst)}) {
    shape.append(" ").append(std::to_string(part));
  }
  if (const auto& definition = entry.membersFrom) {
    shape += " " + std::to_string(definition->declaredLine()) + ":" +
             std::to_string(definition->number(DW_AT_decl_column).value_or(0)) + definition->declaredFile();
    if (definition->text().empty() && type.name == "(unnamed)") shape += std::to_string(definition->offset());
  }
  const auto [known, isNew] = byShape_.emplace(std::move(shape), types_.size() + 1);
  if (isNew) types_.emplace_back(std::move(entry)).type.id = known->second;
  return known->second;
}

}  // namespace memlane::symbols
