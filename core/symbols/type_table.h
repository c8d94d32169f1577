#pragma once

#include <deque>

#include "core/symbols/expression.h"
#include "core/symbols/module.h"
#include "core/symbols/source_files.h"

namespace memlane::symbols {

/// Turns DWARF types into a trace's. A type has one id, however many units describe it.
class TypeTable {
 public:
  explicit TypeTable(SourceFiles& sources) : sources_(&sources) {}

  /// The type of a variable, parameter or member; 0 for void. `frame` gives the bounds of variable-length arrays.
  trace::TypeId typeOf(const Module& module, const Die& entry, const FrameState* frame = nullptr);
  [[nodiscard]] std::uint64_t sizeOf(trace::TypeId type) const { return type == 0 ? 0 : types_[type - 1].type.size; }
  /// Writes the types that are new, with all that they refer to.
  void flush(const Emit& emit);

 private:
  struct Entry {
    trace::Type type;
    std::size_t declaratorAt = 0;  ///< where in its name a variable's would stand: after the star in "float (*)[4]"
    const Module* module = nullptr;
    std::optional<Die> membersFrom;  ///< read only when it is written, since members may lead back to it
  };
  trace::TypeId idOf(const Module& module, const Die& type, const FrameState* frame);
  trace::TypeId describe(const Module& module, const Die& type, const FrameState* frame);
  trace::TypeId describeAlias(const Module& module, const Die& type, const FrameState* frame);
  trace::TypeId describePointer(const Module& module, const Die& type, const FrameState* frame);
  trace::TypeId describeArray(const Module& module, const Die& type, const FrameState* frame);
  trace::TypeId describeClass(const Module& module, const Die& type);
  std::vector<trace::Member> membersOf(const Module& module, const Die& type);
  trace::TypeId intern(Entry entry);

  SourceFiles* sources_;
  std::deque<Entry> types_;
  std::size_t written_ = 0;
  std::unordered_map<const void*, trace::TypeId> byEntry_;
  std::unordered_map<std::string, trace::TypeId> byShape_;
  std::uint64_t runTimeBounds_ = 0;  ///< how many have been met; a type that has one is not remembered by its entry
};

}  // namespace memlane::symbols
