#pragma once

#include "core/scene/scene.h"
#include "core/scene/threads.h"

namespace memlane::scene {

/// The user's own row length for the blocks with this title. No columns means a block's own shape.
struct Reshaping {
  std::string block;
  std::uint64_t columns = 0;

  bool operator==(const Reshaping&) const = default;
};

/// How a step is to be shown.
struct View {
  Size room{1000, 420};   ///< for the lanes
  bool fillsRoom = true;  ///< or else the lanes are only as tall as what is in them
  bool stableAddresses = false;
  bool trueScale = false;         ///< padding is not folded
  std::optional<Address> chosen;  ///< a byte of a block to show large, whatever the step touches
  std::vector<Address> only;      ///< a byte of each block to show, and no others; empty to let the step choose
  bool hidesOutcome = false;      ///< nothing at time 0 gives away what the step will do
  std::vector<Address> favoured;  ///< a byte of each block to show large, as far as the step leaves room
  ThreadFocus threads;
  std::vector<Reshaping> shapes;         ///< the first for a block applies
  std::optional<std::size_t> mostItems;  ///< those of least weight are only counted
  bool mayShrink = true;                 ///< a little, in order to show more

  bool operator==(const View&) const = default;
};

}  // namespace memlane::scene
