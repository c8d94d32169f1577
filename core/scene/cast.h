// Who appears in a step's picture, where, and how much each matters.
#pragma once

#include <array>

#include "core/scene/form.h"
#include "core/scene/scene.h"

namespace memlane::scene {

enum class Lane : std::uint8_t { Host, Managed, Device };

/// From left to right, the way that pointers mostly lead.
enum class Column : std::uint8_t { Variables, HostTables, HostData, Managed, DeviceTables, DeviceData };
inline constexpr std::size_t kColumnCount = 6;

Lane laneOf(Column column);
Tone toneOf(MemoryKind kind);

enum class Rank : std::uint8_t {
  Rest,
  Near,  ///< points to what the step touches, or is pointed to by it
  Touched,
};

/// What an item adds to the picture, and so the order in which items go when there is no room.
enum class Weight : std::uint8_t { Bystander, Kernel, Scalar, Near, Touched, Read, Table, Written, Vital, Gauge };

struct Remark {
  std::string text;
  Tone tone = Tone::Muted;
};

struct Item {
  enum class Kind : std::uint8_t {
    Live,
    Freed,
    OnChip,   ///< shared or local memory that a fault names
    Nowhere,  ///< bytes that were asked for where there is no block
    Kernel,   ///< a launch with its arguments
    Gauge,    ///< `block.range.size` bytes asked of `capacity`
  };
  Kind kind = Kind::Live;
  replay::Block block;
  Form form;
  Rank rank = Rank::Rest;
  Weight weight = Weight::Bystander;
  Column column = Column::Variables;
  std::string section;
  std::string title;
  Range extent;  ///< the block, and what the step reaches outside it
  bool appears = false;
  bool vanishes = false;
  bool isAside = false;    ///< touched, but no part of the mistake that the step shows
  bool isSubject = false;  ///< the finding names it
  std::uint64_t capacity = 0;
  std::vector<Mark> marks;  ///< those that touch the extent
  std::vector<Remark> remarks;
  std::size_t likeItLeftOut = 0;  ///< blocks like this one that follow it, and are only counted
};

struct Cast {
  std::vector<Item> items;  ///< by column, and in the same order at every step
  std::array<std::size_t, kColumnCount> leftOut{};
  bool isPartial = false;  ///< a lane with no items may yet hold blocks
};

Cast castOf(const Stage& stage, const View& view);

/// What to write beneath an item.
std::vector<Remark> remarksOn(const Stage& stage, const Item& item);

}  // namespace memlane::scene
