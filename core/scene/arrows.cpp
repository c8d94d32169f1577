#include "core/scene/arrows.h"

#include <cmath>
#include <numeric>

#include "core/scene/router.h"

namespace memlane::scene {
namespace {

using replay::PointerState;

constexpr double kBackwardsPenalty = 70;
constexpr double kFarSidePenalty = 400;  ///< an arrow at the wrong end of a row seems to mean its last cell
constexpr double kMisleadingPenalty = 600;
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

/// Null leads somewhere only where the step follows it.
bool isDrawn(const Box& box, const Face& face) {
  if (!face.link) return false;
  if (face.link->state == PointerState::Null)
    return face.tone == Tone::Wrong || (box.item->isSubject && box.cells.size() == 1);
  return face.link->state == PointerState::Valid || face.link->state == PointerState::Dangling;
}

bool matters(const Arrow& arrow) {
  const Item& from = *arrow.from->item;
  const Item& to = *arrow.to->item;
  return from.rank != Rank::Rest && to.rank != Rank::Rest && (!to.isAside || from.rank == Rank::Touched);
}

void requestPointers(const Stage& stage, const Arrangement& arrangement, const Box& box, const Cell& cell,
                     std::vector<Request>& requests) {
  for (std::size_t phase = 0; phase < cell.faces.size(); ++phase) {
    const std::optional<Link>& link = cell.faces.at(phase).link;
    if (!isDrawn(box, cell.faces.at(phase))) continue;
    if (phase == 1 && !requests.empty() && requests.back().arrow.cell == &cell &&
        requests.back().target == link->value) {
      requests.back().holds[1] = true;
      continue;
    }
    const Box* to = boxAt(arrangement, link->value);
    // A pointer just past a block is that block's, unless another begins there.
    if (to == nullptr && stage.blockAt(link->value) == nullptr) to = boxAt(arrangement, link->value - 1);
    const bool isGone = to != nullptr && (to->item->kind == Item::Kind::Freed || to->item->vanishes);
    if (to == nullptr || (link->state == PointerState::Dangling && !isGone)) continue;
    const Cell& target = to->cellNear(link->value);
    Request request{
        {&box, to, &cell},
        portsOf(box, cell.rect.centre().y, kBackwardsPenalty, 0),
        entriesTo(*to, target, 0, target.rect.right() == to->grid.right() ? kBackwardsPenalty : kFarSidePenalty),
        link->value};
    request.starts.front().point.x = cell.rect.right() - (kDotRoom * 0.75);
    if (cell.faces[0].link != cell.faces[1].link) request.starts.pop_back();
    request.holds.at(phase) = true;
    // A small step up or down is not worth two bends.
    const double level = request.starts.front().point.y;
    if (std::abs(level - target.rect.centre().y) < (target.rect.height / 2) - 4) {
      request.ends.back().point.y = level;
    }
    requests.push_back(std::move(request));
  }
}

/// Where a copy's arrow meets one of its blocks: on the row of the first byte, at a height within `top` and `bottom`.
struct Mouth {
  const Box* box = nullptr;
  const Cell* first = nullptr;
  double top = 0;
  double bottom = 0;
};

/// Pointers that arrive at the same row are moved to its upper half, and the copy takes the lower.
Mouth mouthOf(const Box& box, const Region& side, std::vector<Request>& pointers) {
  constexpr double kMargin = 5;
  const Cell& first = box.cellNear(side.address);
  const Rect row = first.rect;
  const double apart = std::max(std::floor(row.height / 4), kMargin);
  Mouth mouth{&box, &first, row.y + kMargin, row.bottom() - kMargin};
  for (Request& pointer : pointers) {
    if (pointer.arrow.to != &box || box.cellNear(pointer.target).rect.y != row.y) continue;
    for (Port& port : pointer.ends) port.point.y = std::min(port.point.y, row.centre().y - apart);
    mouth.top = mouth.bottom = row.centre().y + apart;
  }
  return mouth;
}

/// An end of the row that the copy does not reach, or reaches only by overrunning, would be taken for its first byte.
std::vector<Port> portsOf(const Mouth& mouth, const Region& side, double y) {
  const Cell* leftmost = mouth.first;
  const Cell* rightmost = mouth.first;
  for (const Cell& cell : mouth.box->cells) {
    if (cell.rect.y != mouth.first->rect.y || cell.role == Cell::Role::Padding) continue;
    if (cell.rect.x < leftmost->rect.x) leftmost = &cell;
    if (cell.rect.x > rightmost->rect.x) rightmost = &cell;
  }
  const auto penaltyAt = [&](const Cell& cell) {
    return touches(side, cell.bytes) && cell.outside == mouth.first->outside ? 0 : kMisleadingPenalty;
  };
  std::vector<Port> ports = portsOf(*mouth.box, y, penaltyAt(*leftmost), penaltyAt(*rightmost));
  if (isPointerRow(*mouth.box, *rightmost)) {
    ports.front().point.y = rightmost->rect.y + 4;
    ports.front().penalty += kBackwardsPenalty;
  }
  return ports;
}

std::optional<Request> requestCopy(const Stage& stage, const Arrangement& arrangement, std::vector<Request>& pointers) {
  const trace::Copy* copy = stage.copy();
  if (copy == nullptr) return std::nullopt;
  const Box* from = boxAt(arrangement, copy->source.address);
  const Box* to = boxAt(arrangement, copy->destination.address);
  if (from == nullptr || to == nullptr) return std::nullopt;
  const Mouth start = mouthOf(*from, copy->source, pointers);
  const Mouth end = mouthOf(*to, copy->destination, pointers);
  // Rows that are nearly level get a straight arrow.
  const double top = std::max(start.top, end.top);
  const double bottom = std::min(start.bottom, end.bottom);
  const auto heightAt = [&](const Mouth& mouth) {
    return top <= bottom ? std::midpoint(top, bottom) : std::midpoint(mouth.top, mouth.bottom);
  };
  return Request{
      {from, to}, portsOf(start, copy->source, heightAt(start)), portsOf(end, copy->destination, heightAt(end))};
}

/// An arrow stops at the edge of its row. From there a thin line follows the row's top to the very byte.
void addCaret(Shapes& shapes, const Request& request, const Line& line) {
  const Box& box = *request.arrow.to;
  const Cell& cell = box.cellNear(request.target);
  if (cell.role == Cell::Role::Fold || (request.target == cell.bytes.address && cell.rect.width == box.grid.width))
    return;
  const bool atEnd = request.target >= cell.bytes.end();
  const Point byte{atEnd ? cell.rect.right() : cell.rectOf({request.target, 1}).x, cell.rect.y};
  const Point edge = line.points.back();
  if (byte.x == edge.x) return;
  shapes.emplace_back(Line{{{edge.x, byte.y}, byte}, line.tone, Stroke::Medium, Tip::None, Tip::Dot, line.opacity});
}

void drawPointer(const Stage& stage, Request& request, const std::vector<Point>& path) {
  Arrow& arrow = request.arrow;

  for (std::size_t phase = 0; phase < request.holds.size(); ++phase) {
    Line line{path, Tone::Pointer, Stroke::Medium, Tip::Dot, Tip::Arrow, matters(arrow) ? 1 : kFaded};
    Shapes& shapes = arrow.shapes.at(phase);
    if (const std::optional<Link>& link = arrow.cell->faces.at(phase).link; link && request.holds.at(phase)) {
      if (link->state != PointerState::Valid) line.stroke = Stroke::Dashed;
      if (link->wrongSide) line.stroke = Stroke::Thick;
      if (link->wrongSide || arrow.to->item->kind != Item::Kind::Live) line.tone = Tone::Wrong;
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
  obstacles.reserve(arrangement.boxes.size() + arrangement.labels.size());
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
    for (const Cell& cell : box.cells) requestPointers(stage, arrangement, box, cell, requests);
  }
  if (stage.showsMistake()) std::erase_if(requests, [](const Request& request) { return !matters(request.arrow); });
  // Those that matter, and then short ones, get the straightest ways.
  std::ranges::stable_sort(requests, {}, [](const Request& request) {
    const Point away = request.ends.back().point - request.starts.front().point;
    return std::pair(-static_cast<int>(request.arrow.to->item->rank), std::abs(away.x) + std::abs(away.y));
  });
  if (std::optional<Request> copy = requestCopy(stage, arrangement, requests))
    requests.insert(requests.begin(), std::move(*copy));

  Router router = routerFor(arrangement, requests);
  std::vector<Arrow> arrows;
  for (Request& request : requests) {
    const auto sameTarget = std::ranges::find_if(requests, [&](const Request& other) {
      return other.target == request.target && (other.arrow.cell == nullptr) == (request.arrow.cell == nullptr);
    });
    const std::vector<Point> path =
        router.route(request.starts, request.ends, static_cast<int>(sameTarget - requests.begin()) + 1);
    if (path.size() < 2) continue;
    clearGutter(arrangement, path);
    if (request.arrow.cell != nullptr) {
      drawPointer(stage, request, path);
    } else {
      const Line line{path, stage.step().failed() ? Tone::Wrong : Tone::Moving,
                      stage.step().succeeded() || stage.crashesInside() ? Stroke::Thick : Stroke::Dashed, Tip::None,
                      Tip::Arrow};
      request.arrow.shapes = {Shapes{line}, Shapes{line}};
    }
    arrows.push_back(std::move(request.arrow));
  }
  return arrows;
}

}  // namespace memlane::scene
