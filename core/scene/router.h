#pragma once

#include <array>

#include "core/scene/scene.h"

namespace memlane::scene {

/// A place on the side of a box where a line may start or end.
struct Port {
  Point point;  ///< on the box's cells
  Rect bounds;  ///< of the whole box
  bool onRight = true;
  double penalty = 0;  ///< in pixels of detour that are worth avoiding it for
};

/// Finds level and upright paths that go round obstacles, with few bends and crossings, and apart from each other.
class Router {
 public:
  /// `levels` are the heights of all the ports that will be used.
  Router(Size area, const std::vector<Rect>& obstacles, std::vector<double> levels);

  /// From the best of `starts` to the best of `ends`; empty if there is no way. Paths of one `bundle` may merge.
  std::vector<Point> route(const std::vector<Port>& starts, const std::vector<Port>& ends, int bundle);
  /// Makes lines keep from running along the upright at `x`.
  void avoidUpright(double x);

 private:
  class Search;
  enum Axis : std::uint8_t { Level, Upright };
  struct Node {
    bool blocked = false;
    bool tight = false;           ///< close to a box
    std::array<int, 2> bundle{};  ///< of the path that runs through here, for each axis
  };

  void flag(Rect area, bool Node::* which);
  [[nodiscard]] int nodeOf(const Port& port) const;
  [[nodiscard]] Point pointOf(int node) const;
  [[nodiscard]] double costOf(int from, int to, Axis axis, int bundle) const;
  void occupy(int node, Axis axis, int bundle);

  int columns_;
  std::vector<double> levels_;
  std::vector<Node> nodes_;
};

}  // namespace memlane::scene
