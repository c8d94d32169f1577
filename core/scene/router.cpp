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

// A* over states that are a node and the axis by which it was reached.
std::vector<Point> Router::route(const std::vector<Port>& starts, const std::vector<Port>& ends, int bundle) {
  const int goal = 2 * static_cast<int>(nodes_.size());
  std::vector<double> costs(goal + 1, kNever);
  std::vector<int> previous(goal + 1, -1);
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> open;
  std::vector<int> endNodes;
  for (const Port& end : ends) endNodes.push_back(nodeOf(end));
  const auto estimate = [&](int state) {
    double least = state == goal ? 0 : kNever;
    for (std::size_t i = 0; i < ends.size() && state != goal; ++i) {
      const Point away = pointOf(endNodes[i]) - pointOf(state / 2);
      least = std::min(least, std::abs(away.x) + std::abs(away.y) + (away.y != 0 ? kBendCost : 0) + ends[i].penalty);
    }
    return least;
  };
  const auto reach = [&](int state, int from, double cost) {
    if (cost >= costs[state]) return;
    costs[state] = cost;
    previous[state] = from;
    open.emplace(cost + estimate(state), state);
  };
  for (const Port& start : starts) reach((2 * nodeOf(start)) + Level, -1, start.penalty);

  while (!open.empty() && open.top().second != goal) {
    const auto [priority, state] = open.top();
    open.pop();
    if (priority > costs[state] + estimate(state)) continue;
    const int node = state / 2;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (endNodes[i] == node)
        reach(goal, state, costs[state] + ends[i].penalty + (state % 2 == Upright ? kBendCost : 0));
    }
    for (const int next : {node - 1, node + 1, node - columns_, node + columns_}) {
      const Axis axis = std::abs(next - node) == 1 ? Level : Upright;
      if (next < 0 || 2 * next >= goal || (axis == Level && next / columns_ != node / columns_)) continue;
      reach((2 * next) + axis, state,
            costs[state] + costOf(node, next, axis, bundle) + (state % 2 != axis ? kBendCost : 0));
    }
  }
  if (previous[goal] < 0) return {};

  std::vector<Point> path{ends[std::ranges::find(endNodes, previous[goal] / 2) - endNodes.begin()].point};
  int first = 0;
  for (int state = previous[goal]; state >= 0; state = previous[state]) {
    first = state / 2;
    occupy(first, static_cast<Axis>(state % 2), bundle);
    path.push_back(pointOf(first));
  }
  path.push_back(std::ranges::find(starts, first, [&](const Port& port) { return nodeOf(port); })->point);
  std::ranges::reverse(path);
  return corners(path);
}

}  // namespace memlane::scene
