#include "core/scene/arrows.h"

#include <cmath>

#include "core/scene/router.h"

namespace memlane::scene {
namespace {

using replay::PointerState;

constexpr double kBackwardsPenalty = 70;
constexpr double kFaded = 0.4;

struct Request {
  Arrow arrow;
  std::vector<Port> starts;
  std::vector<Port> ends;
  Address target = 0;
  std::array<bool, 2> holds{};  ///< whether the pointer has this value, by phase
};

std::vector<Port> portsOf(const Box& box, double y, double leftPenalty, double rightPenalty) {
  double left = box.grid.right();
  double right = box.grid.x;
  for (const Cell& cell : box.cells) {
    if (y < cell.rect.y || y > cell.rect.bottom()) continue;
    left = std::min(left, cell.rect.x);
    right = std::max(right, cell.rect.right());
  }
  return {{{right, y}, box.bounds, true, rightPenalty}, {{left, y}, box.bounds, false, leftPenalty}};
}

bool isPointerRow(const Box& box, const Cell& cell) {
  return cell.rect.right() == box.grid.right() && (cell.faces[0].link || cell.faces[1].link);
}

/// Ports for arriving at a cell. The right side of a pointer is taken by its own arrow.
std::vector<Port> entriesTo(const Box& box, const Cell& cell, double offset, double rightPenalty) {
  std::vector<Port> ports = portsOf(box, cell.rect.centre().y + offset, 0, rightPenalty);
  if (isPointerRow(box, cell)) {
    ports.front() = portsOf(box, cell.rect.y + 4, 0, rightPenalty + kBackwardsPenalty).front();
  }
  return ports;
}

void requestPointers(const Arrangement& arrangement, const Box& box, const Cell& cell, std::vector<Request>& requests) {
  for (std::size_t phase = 0; phase < cell.faces.size(); ++phase) {
    const std::optional<Link>& link = cell.faces.at(phase).link;
    if (!link || (link->state != PointerState::Valid && link->state != PointerState::Dangling)) continue;
    if (phase == 1 && !requests.empty() && requests.back().arrow.cell == &cell &&
        requests.back().target == link->value) {
      requests.back().holds[1] = true;
      continue;
    }
    const Box* to = boxAt(arrangement, link->value);
    if (to == nullptr) to = boxAt(arrangement, link->value - 1);
    const bool isGone = to != nullptr && (to->item->kind == Item::Kind::Freed || to->item->vanishes);
    if (to == nullptr || (link->state == PointerState::Dangling && !isGone)) continue;
    Request request{{&box, to, &cell},
                    portsOf(box, cell.rect.centre().y, kBackwardsPenalty, 0),
                    entriesTo(*to, to->cellNear(link->value), 0, kBackwardsPenalty),
                    link->value};
    request.starts.front().point.x = cell.rect.right() - (kDotRoom * 0.75);
    if (cell.faces[0].link != cell.faces[1].link) request.starts.pop_back();
    request.holds.at(phase) = true;
    requests.push_back(std::move(request));
  }
}

std::optional<Request> requestCopy(const Stage& stage, const Arrangement& arrangement) {
  const auto* copy = stage.step().as<trace::Copy>();
  if (copy == nullptr) return std::nullopt;
  const Box* from = boxAt(arrangement, copy->source.address);
  const Box* to = boxAt(arrangement, copy->destination.address);
  if (from == nullptr || to == nullptr) return std::nullopt;
  // Pointers arrive in the middle of the first row, so the bytes take the second row, or the first one's lower part.
  const auto portsAt = [&](const Box& box, const Region& side) {
    const Cell& first = box.cellNear(side.address);
    const auto below = std::ranges::find_if(box.cells, [&](const Cell& cell) {
      return cell.rect.y > first.rect.y && cell.role != Cell::Role::Fold && !cell.outside && touches(side, cell.bytes);
    });
    if (below != box.cells.end() && !isPointerRow(box, *below)) return entriesTo(box, *below, 0, 0);
    return entriesTo(box, first, (first.rect.height / 2) - 4, 0);
  };
  return Request{{from, to}, portsAt(*from, copy->source), portsAt(*to, copy->destination)};
}

/// An arrow stops at the edge of its row. From there a thin line follows the row's top to the very byte.
void addCaret(Shapes& shapes, const Request& request, const Line& line) {
  const Box& box = *request.arrow.to;
  const Cell& cell = box.cellNear(request.target);
  if (request.target == box.item->block.range.address || cell.role == Cell::Role::Fold) return;
  const bool atEnd = request.target >= cell.bytes.end();
  const Point byte{atEnd ? cell.rect.right() : cell.rectOf({request.target, 1}).x, cell.rect.y};
  const Point edge = line.points.back();
  if (byte.x == edge.x) return;
  shapes.emplace_back(Line{{{edge.x, byte.y}, byte}, line.tone, Stroke::Medium, Tip::None, Tip::Dot, line.opacity});
}

void drawPointer(const Stage& stage, Request& request, const std::vector<Point>& path) {
  Arrow& arrow = request.arrow;
  const bool matters = arrow.from->item->rank != Rank::Rest && arrow.to->item->rank != Rank::Rest;
  for (std::size_t phase = 0; phase < request.holds.size(); ++phase) {
    Line line{path, Tone::Pointer, Stroke::Medium, Tip::Dot, Tip::Arrow, matters ? 1 : kFaded};
    Shapes& shapes = arrow.shapes.at(phase);
    if (const std::optional<Link>& link = arrow.cell->faces.at(phase).link; link && request.holds.at(phase)) {
      if (link->state == PointerState::Dangling) line.stroke = Stroke::Dashed;
      if (link->wrongSide) line.stroke = Stroke::Thick;
      if (link->wrongSide || arrow.to->item->kind == Item::Kind::Freed) line.tone = Tone::Wrong;
      addCaret(shapes, request, line);
      shapes.emplace_back(std::move(line));
      continue;
    }
    // A pointer that has just lost its block keeps a trace of the way there.
    const replay::Block* lost = stage.moment(Phase::After).blockAt(request.target);
    if (phase == 1 && lost != nullptr && !lost->reachable) {
      line.points.front().x = arrow.cell->rect.right();
      shapes.emplace_back(Line{line.points, Tone::Muted, Stroke::Dotted, Tip::None, Tip::Arrow});
    }
  }
}

void clearGutter(Arrangement& arrangement, const std::vector<Point>& path) {
  for (const auto& [a, b] : {std::pair(path[0], path[1]), std::pair(path.back(), path[path.size() - 2])}) {
    const Rect swept{std::min(a.x, b.x), a.y - 2, std::abs(a.x - b.x), 4};
    for (Box& box : arrangement.boxes)
      std::erase_if(box.gutter, [&](const Label& label) { return label.rect.overlaps(swept); });
  }
}

Router routerFor(const Arrangement& arrangement, const std::vector<Request>& requests) {
  std::vector<Rect> obstacles;
  std::vector<double> levels;
  for (const Box& box : arrangement.boxes) obstacles.push_back(box.bounds);
  for (const Label& label : arrangement.labels) obstacles.push_back(label.rect);
  for (const Request& request : requests) {
    for (const Port& port : request.starts) levels.push_back(port.point.y);
    for (const Port& port : request.ends) levels.push_back(port.point.y);
  }
  Router router(arrangement.size, obstacles, std::move(levels));
  for (const Shape& lane : arrangement.lanes) {
    router.avoidUpright(std::get<Panel>(lane).rect.x);
    router.avoidUpright(std::get<Panel>(lane).rect.right());
  }
  return router;
}

}  // namespace

const Box* boxAt(const Arrangement& arrangement, Address address) {
  const Box* overrunning = nullptr;
  for (const Box& box : arrangement.boxes) {
    if (!box.shows(address)) continue;
    if (box.item->block.range.contains(address)) return &box;
    overrunning = &box;
  }
  return overrunning;
}

std::vector<Arrow> routeArrows(const Stage& stage, Arrangement& arrangement) {
  std::vector<Request> requests;
  for (const Box& box : arrangement.boxes) {
    for (const Cell& cell : box.cells) requestPointers(arrangement, box, cell, requests);
  }
  // Those that matter, and then short ones, get the straightest ways.
  std::ranges::stable_sort(requests, {}, [](const Request& request) {
    const Point away = request.ends.back().point - request.starts.front().point;
    return std::pair(-static_cast<int>(request.arrow.to->item->rank), std::abs(away.x) + std::abs(away.y));
  });
  if (std::optional<Request> copy = requestCopy(stage, arrangement))
    requests.insert(requests.begin(), std::move(*copy));

  Router router = routerFor(arrangement, requests);
  std::vector<Arrow> arrows;
  for (Request& request : requests) {
    const auto sameTarget = std::ranges::find(requests, request.target, &Request::target);
    const std::vector<Point> path =
        router.route(request.starts, request.ends, static_cast<int>(sameTarget - requests.begin()) + 1);
    if (path.size() < 2) continue;
    clearGutter(arrangement, path);
    if (request.arrow.cell != nullptr) {
      drawPointer(stage, request, path);
    } else {
      const bool moved = stage.step().succeeded();
      const Line line{path, moved ? Tone::Moving : Tone::Wrong, moved ? Stroke::Thick : Stroke::Dashed, Tip::None,
                      Tip::Arrow};
      request.arrow.shapes = {Shapes{line}, Shapes{line}};
    }
    arrows.push_back(std::move(request.arrow));
  }
  return arrows;
}

}  // namespace memlane::scene
