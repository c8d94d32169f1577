// One item of the cast, drawn to a given level of detail.
#pragma once

#include "core/scene/cast.h"

namespace memlane::scene {

/// Where a pointer leads.
struct Link {
  Address value = 0;
  replay::PointerState state = replay::PointerState::Null;
  bool wrongSide = false;  ///< kept on the device, but leading to memory that only the host can reach
  bool operator==(const Link&) const = default;
};

/// What a cell shows at one moment.
struct Face {
  std::string text;
  Tone tone = Tone::Host;
  Fill fill = Fill::Soft;
  Pattern pattern = Pattern::None;
  std::optional<Link> link;
};

struct Cell {
  enum class Role : std::uint8_t {
    Value,
    Padding,
    Many,   ///< several elements, without their values
    Strip,  ///< a row or a block to scale
    Fold,   ///< rows that are left out
  };
  Role role = Role::Value;
  Range bytes;  ///< empty for a kernel's argument
  trace::TypeId type = 0;
  bool outside = false;  ///< not in the box's block
  std::string name;      ///< written inside, at the left
  std::array<Face, 2> faces;
  Rect rect;

  [[nodiscard]] const Face& face(Phase phase) const { return faces.at(static_cast<std::size_t>(phase)); }
  /// Where some of its bytes lie; never too narrow to see.
  [[nodiscard]] Rect rectOf(Range part) const;
};

struct Box {
  const Item* item = nullptr;
  bool isChip = false;
  bool isToScale = false;  ///< its rows are strips
  Rect bounds;             ///< of everything below
  Rect grid;               ///< of the cells
  std::vector<Cell> cells;
  std::vector<Label> gutter;     ///< the rows' labels, which give way to arrows
  Shapes trim;                   ///< title, rulers and remarks
  std::array<Shapes, 2> status;  ///< type and size, or that nothing leads here; by phase

  void move(Point by);
  /// The cell that holds `address`, or else the nearest.
  [[nodiscard]] const Cell& cellNear(Address address) const;
  [[nodiscard]] bool shows(Address address) const;
};

struct Detail {
  std::size_t rows = 0;  ///< 0 for a chip: one line with the name inside
  std::size_t columns = 8;
  bool trueScale = false;  ///< padding is not folded
  auto operator<=>(const Detail&) const = default;
};

/// What every kind of box is built from.
struct Workshop {
  const Stage& stage;
  const Measurer& measurer;
  const Item& item;
  Detail detail;

  /// A cell with its faces, not yet placed.
  [[nodiscard]] Cell cell(Cell::Role role, Range bytes, trace::TypeId type = 0) const;
  /// The face of a value that is in no memory.
  [[nodiscard]] Face argumentFace(trace::TypeId type, const trace::Bytes& bytes) const;
  [[nodiscard]] double widthFor(const Cell& cell) const;
  /// Bytes that should be in view, the most important first.
  [[nodiscard]] std::vector<Address> anchors() const;
};

inline constexpr double kCellHeight = 25;
inline constexpr double kFoldHeight = 17;
inline constexpr double kCellInset = 8;
inline constexpr double kDotRoom = 16;     ///< at the right of a pointer's cell
inline constexpr double kStubLength = 20;  ///< of a pointer that leads nowhere

/// Its top left corner is at the origin.
Box boxOf(const Workshop& workshop);

// The kinds of box, without title or remarks.
Box tableBox(const Workshop& workshop);
Box listBox(const Workshop& workshop);
Box chipBox(const Workshop& workshop);
Box kernelBox(const Workshop& workshop);

}  // namespace memlane::scene
