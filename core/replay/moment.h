#pragma once

#include "core/replay/fields.h"

namespace memlane::replay {

/// A variable or an allocation, with the name and type by which the program reaches it.
struct Block {
  MemoryKind kind = MemoryKind::Stack;
  Range range;  ///< with `kind`, the same at every step of its life
  /// A variable's name, or the expression that points to an allocation ("modes[2]", "mesh.points", a std::vector's
  /// name). A block that nothing points to any more keeps its last name. Empty if it never had one.
  std::string name;
  /// A variable's own type; for an allocation, the type of each element. 0 if not known.
  trace::TypeId type = 0;
  const trace::Variable* variable = nullptr;  ///< null for an allocation
  const Allocation* allocation = nullptr;     ///< null for a variable
  int frame = -1;                             ///< a stack variable's index in the step's stack
  bool reachable = true;                      ///< false if no pointer that memlane can follow leads here
};

enum class PointerState : std::uint8_t {
  Valid,  ///< into a live block, or just past its end
  Null,
  Dangling,     ///< into a freed block
  Overwritten,  ///< a copy or a memset put bytes here that are no pointer
  Elsewhere,    ///< into no block that memlane knows: never set, or a library's own memory
  NotRecorded,
};

/// A word that the program's types say is a pointer.
struct Pointer {
  Address location = 0;
  Address value = 0;
  std::string name;  ///< "gpuModes", "modes[1]", "dry.samples"
  trace::TypeId type = 0;
  PointerState state = PointerState::NotRecorded;
  bool inLibraryClass = false;  ///< the data pointer of a std::vector, a smart pointer or the like
};

/// The program's memory just before or after one step, found by following typed pointers from its variables.
/// The History must outlive it.
class Moment {
 public:
  Moment(const History& history, When when);

  [[nodiscard]] const History& history() const { return *history_; }
  [[nodiscard]] When when() const { return when_; }
  /// Variables declared so far, and live allocations, by address. The host's stand-ins for symbols are Global blocks.
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  /// Nearest to the step first. Of a very large table, only the first and last.
  [[nodiscard]] const std::vector<Pointer>& pointers() const { return pointers_; }

  [[nodiscard]] const Block* blockAt(Address address) const;
  [[nodiscard]] const Pointer* pointerAt(Address location) const;
  /// The scalar or pointer at `address`, with its offset in the block and its whole expression as the path.
  [[nodiscard]] std::optional<Field> fieldAt(Address address) const;

 private:
  class Walk;
  /// Without the names that blocks have only at other steps.
  Moment(const History* history, When when);
  void borrowNames();

  const History* history_;
  When when_;
  std::vector<Block> blocks_;
  std::vector<Pointer> pointers_;
};

}  // namespace memlane::replay
