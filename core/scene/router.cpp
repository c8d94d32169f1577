#include "core/scene/router.h"

#include <cmath>
#include <limits>
#include <queue>

namespace memlane::scene {
namespace {

constexpr double kSpacing = 8;
constexpr double kClearance = 3.5;
constexpr double kComfort = 12;
constexpr double kTightCost = 3;
constexpr double kRoomForTip = 13;
constexpr double kBendCost = 40;
constexpr double kCrossingCost = 24;
constexpr double kOverlapCost = 90;
constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr int kForbidden = -1;

/// Drops points that lie on the way between their neighbours.
std::vector<Point> corners(const std::vector<Point>& path) {
  std::vector<Point> kept;
  for (const Point point : path) {
    if (kept.size() >= 2) {
      const Point a = kept[kept.size() - 2];
      const Point b = kept.back();
      if ((a.x == b.x && b.x == point.x) || (a.y == b.y && b.y == point.y)) kept.pop_back();
    }
    kept.push_back(point);
  }
  return kept;
}

}  // namespace

Router::Router(Size area, const std::vector<Rect>& obstacles, std::vector<double> levels)
    : columns_(static_cast<int>(area.width / kSpacing) + 1), levels_(std::move(levels)) {
  const std::vector<double> ports = levels_;
  for (int row = 1; row * kSpacing < area.height - kClearance; ++row) {
    const double y = row * kSpacing;
    if (std::ranges::none_of(ports, [&](double port) { return std::abs(port - y) < kSpacing / 2; }))
      levels_.push_back(y);
  }
  std::ranges::sort(levels_);
  levels_.erase(std::ranges::unique(levels_).begin(), levels_.end());
  nodes_.resize(levels_.size() * columns_);
  for (const Rect obstacle : obstacles) {
    flag(obstacle.grown(kClearance), &Node::blocked);
    flag(obstacle.grown(kComfort), &Node::tight);
  }
}

void Router::flag(Rect area, bool Node::* which) {
  const int first = std::max(static_cast<int>(std::ceil(area.x / kSpacing)), 0);
  const int last = std::min(static_cast<int>(area.right() / kSpacing), columns_ - 1);
  for (auto level = std::ranges::lower_bound(levels_, area.y); level != levels_.end() && *level <= area.bottom();
       ++level) {
    for (int column = first; column <= last; ++column)
      nodes_[((level - levels_.begin()) * columns_) + column].*which = true;
  }
}

void Router::avoidUpright(double x) {
  for (const double near : {std::floor(x / kSpacing), std::ceil(x / kSpacing)}) {
    const int column = std::clamp(static_cast<int>(near), 0, columns_ - 1);
    for (std::size_t row = 0; row < levels_.size(); ++row)
      nodes_[(row * columns_) + column].bundle[Upright] = kForbidden;
  }
}

int Router::nodeOf(const Port& port) const {
  const double column = port.onRight ? std::ceil((port.bounds.right() + kRoomForTip) / kSpacing)
                                     : std::floor((port.bounds.x - kRoomForTip) / kSpacing);
  const auto row = static_cast<int>(std::ranges::lower_bound(levels_, port.point.y) - levels_.begin());
  return (row * columns_) + std::clamp(static_cast<int>(column), 0, columns_ - 1);
}

Point Router::pointOf(int node) const { return {(node % columns_) * kSpacing, levels_[node / columns_]}; }

double Router::costOf(int from, int to, Axis axis, int bundle) const {
  const Node& node = nodes_[to];
  if (node.blocked) return kNever;
  const Point move = pointOf(to) - pointOf(from);
  const int along = node.bundle.at(axis);
  const int across = node.bundle.at(1 - axis);
  return std::abs(move.x + move.y) + (node.tight ? kTightCost : 0) +
         (along != 0 && along != bundle ? kOverlapCost : 0) + (across > 0 && across != bundle ? kCrossingCost : 0);
}

void Router::occupy(int node, Axis axis, int bundle) {
  nodes_[node].bundle.at(axis) = bundle;
  if (axis == Upright) return;
  for (const int neighbour : {node - columns_, node + columns_}) {
    if (neighbour < 0 || neighbour >= static_cast<int>(nodes_.size())) continue;
    const bool tooClose = std::abs(pointOf(neighbour).y - pointOf(node).y) < kSpacing - 2;
    if (tooClose && nodes_[neighbour].bundle[Level] == 0) nodes_[neighbour].bundle[Level] = kForbidden;
  }
}

/// A* over states that are a node and the axis by which it was reached.
class Router::Search {
 public:
  Search(const Router& router, const std::vector<Port>& ends, int bundle)
      : router_(router),
        bundle_(bundle),
        goal_(2 * static_cast<int>(router.nodes_.size())),
        costs_(goal_ + 1, kNever),
        previous_(goal_ + 1, -1) {
    for (const Port& end : ends) ends_.emplace_back(router.nodeOf(end), end.penalty);
  }

  /// The states of the cheapest way, from its end back to its start.
  std::vector<int> run(const std::vector<Port>& starts) {
    for (const Port& start : starts) reach((2 * router_.nodeOf(start)) + Level, -1, start.penalty);
    while (!open_.empty() && open_.top().second != goal_) {
      const auto [priority, state] = open_.top();
      open_.pop();
      if (priority <= costs_[state] + estimate(state)) expand(state);
    }
    std::vector<int> states;
    for (int state = previous_[goal_]; state >= 0; state = previous_[state]) states.push_back(state);
    return states;
  }

 private:
  [[nodiscard]] double estimate(int state) const {
    if (state == goal_) return 0;
    double least = kNever;
    for (const auto& [node, penalty] : ends_) {
      const Point away = router_.pointOf(node) - router_.pointOf(state / 2);
      least = std::min(least, std::abs(away.x) + std::abs(away.y) + (away.y != 0 ? kBendCost : 0) + penalty);
    }
    return least;
  }

  void reach(int state, int from, double cost) {
    if (cost >= costs_[state]) return;
    costs_[state] = cost;
    previous_[state] = from;
    open_.emplace(cost + estimate(state), state);
  }

  void expand(int state) {
    const int node = state / 2;
    const int columns = router_.columns_;
    const auto facing = [&](Axis axis) { return costs_[state] + (state % 2 != axis ? kBendCost : 0); };
    for (const auto& [end, penalty] : ends_) {
      if (end == node) reach(goal_, state, facing(Level) + penalty);
    }
    for (const int next : {node - 1, node + 1, node - columns, node + columns}) {
      const Axis axis = std::abs(next - node) == 1 ? Level : Upright;
      if (next < 0 || 2 * next >= goal_ || (axis == Level && next / columns != node / columns)) continue;
      reach((2 * next) + axis, state, facing(axis) + router_.costOf(node, next, axis, bundle_));
    }
  }

  const Router& router_;
  int bundle_;
  int goal_;
  std::vector<std::pair<int, double>> ends_;  ///< nodes and penalties
  std::vector<double> costs_;
  std::vector<int> previous_;
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open_;
};

std::vector<Point> Router::route(const std::vector<Port>& starts, const std::vector<Port>& ends, int bundle) {
  const std::vector<int> states = Search(*this, ends, bundle).run(starts);
  if (states.empty()) return {};
  const auto pointAt = [&](const std::vector<Port>& ports, int state) {
    return std::ranges::find(ports, state / 2, [&](const Port& port) { return nodeOf(port); })->point;
  };
  std::vector<Point> path{pointAt(ends, states.front())};
  for (const int state : states) {
    occupy(state / 2, static_cast<Axis>(state % 2), bundle);
    path.push_back(pointOf(state / 2));
  }
  path.push_back(pointAt(starts, states.back()));
  std::ranges::reverse(path);
  return corners(path);
}

}  // namespace memlane::scene
