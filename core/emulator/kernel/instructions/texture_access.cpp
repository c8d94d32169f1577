// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/families.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

struct Shape {
  Geometry geometry;
  unsigned dimensions;
  bool layered = false;
};

constexpr auto kShapes = std::to_array<std::pair<std::string_view, Shape>>({
    {"1d", {Geometry::Line, 1}},
    {"2d", {Geometry::Plane, 2}},
    {"3d", {Geometry::Volume, 3}},
    {"a1d", {Geometry::LayeredLine, 1, true}},
    {"a2d", {Geometry::LayeredPlane, 2, true}},
    {"cube", {Geometry::Cube, 3}},
    {"acube", {Geometry::LayeredCube, 3, true}},
});

/// An instruction on a texture or surface object, which is served one lane at a time.
class ObjectAction : public Action {
 public:
  using Words = std::array<U64, 4>;

  Next run(Warp& warp) const override {
    const Textures* textures = warp.block().grid().options().textures;
    forEachLane(warp.lanes(), [&](unsigned lane) {
      Words words{};
      if (textures == nullptr || !serve(*textures, warp.frame(), lane, words)) fail(warp, lane);
      for (std::size_t i = 0; i < results.size(); ++i) {
        const std::size_t size = results[i].isWide() ? 8 : 4;
        std::memcpy(static_cast<std::uint8_t*>(warp.frame().write(results[i])) + lane * size, &words[i], size);
      }
    });
    return Next::Continue;
  }

  /// Takes "[object, {layer, x, y}]" apart.
  void address(Decoder& d, std::size_t position) {
    object = d.source(position, kB64);
    if (d.mnemonic().opcode.ends_with('q')) return;
    const Shape shape = chosenBy(d, kShapes);
    geometry = shape.geometry;
    std::size_t next = 1;
    if (shape.layered) layer = d.source(d.operand(position, next++), kB32);
    for (unsigned axis = 0; axis < shape.dimensions; ++axis) {
      coordinates[axis] = d.source(d.operand(position, next++), kB32);
    }
    uses = {object, layer, coordinates[0], coordinates[1], coordinates[2]};
  }

  void takeResults(Decoder& d) {
    for (std::size_t i = 0; i < std::min(d.operands(0).size(), Words().size()); ++i) results.push_back(d.result(i));
  }

 protected:
  virtual bool serve(const Textures& textures, const Frame& frame, unsigned lane, Words& words) const = 0;

  template <class T>
  [[nodiscard]] std::array<T, 3> position(const Frame& frame, unsigned lane) const {
    const auto along = [&](unsigned axis) { return loadAs<T>(frame.read(coordinates[axis]), lane); };
    return {along(0), along(1), along(2)};
  }

  Slot object;
  Geometry geometry = Geometry::Line;
  Slot layer;
  std::array<Slot, 3> coordinates;

 private:
  [[noreturn]] void fail(Warp& warp, unsigned lane) const {
    const U64 handle = warp.frame().value(object, lane);
    const trace::Access access = results.empty() ? trace::Access::Write : trace::Access::Read;
    warp.block().report(warp, {trace::KernelFault::Kind::NoBlock, warp.thread(lane), access, {handle, 1}, handle});
    warp.block().fail(KernelError::IllegalAddress);
  }
};

class Fetch : public ObjectAction {
 public:
  bool integerCoordinates = false;
  Slot level;
  std::optional<std::uint8_t> gather;

 protected:
  bool serve(const Textures& textures, const Frame& frame, unsigned lane, Words& words) const override {
    TextureFetch fetch{frame.value(object, lane), geometry, integerCoordinates};
    if (integerCoordinates) {
      fetch.index = position<S32>(frame, lane);
    } else {
      fetch.position = position<float>(frame, lane);
    }
    fetch.layer = frame.value(layer, lane);
    fetch.level = loadAs<float>(frame.read(level), lane);
    fetch.gather = gather;
    const auto texel = textures.fetch(fetch);
    if (texel) std::ranges::copy(*texel, words.begin());
    return texel.has_value();
  }
};

class SurfaceTransfer : public ObjectAction {
 public:
  SurfaceAccess::Boundary boundary = SurfaceAccess::Boundary::Trap;
  std::size_t size = 0;      ///< of an element
  std::vector<Slot> stored;  ///< empty for a load

 protected:
  bool serve(const Textures& textures, const Frame& frame, unsigned lane, Words& words) const override {
    const SurfaceAccess access{frame.value(object, lane), geometry, position<S32>(frame, lane),
                               static_cast<U32>(frame.value(layer, lane)), boundary};
    std::array<std::uint8_t, sizeof(Words)> bytes{};
    for (std::size_t i = 0; i < stored.size(); ++i) storeAs(&bytes[i * size], frame.value(stored[i], lane));
    if (!stored.empty()) return textures.store(access, std::span(bytes).first(stored.size() * size));
    if (!textures.load(access, std::span(bytes).first(results.size() * size))) return false;
    for (std::size_t i = 0; i < results.size(); ++i) std::memcpy(&words[i], &bytes[i * size], size);
    return true;
  }
};

class Query : public ObjectAction {
 public:
  std::string_view property;

 protected:
  bool serve(const Textures& textures, const Frame& frame, unsigned lane, Words& words) const override {
    const std::optional<U32> answer = textures.query(frame.value(object, lane), property);
    words[0] = answer.value_or(0);
    return answer.has_value();
  }
};

void decodeFetch(Decoder& d) {
  constexpr auto kComponents =
      std::to_array<std::pair<std::string_view, std::uint8_t>>({{"r", 0}, {"g", 1}, {"b", 2}, {"a", 3}});
  if (d.type().isHalf() || d.operands(0).size() != 4) throw Unsupported{};
  Fetch fetch;
  fetch.address(d, 1);
  fetch.integerCoordinates = d.type(1).isInteger();
  if (d.has("level") && !fetch.integerCoordinates) fetch.level = d.source(2, kB32);
  if (d.mnemonic().opcode == "tld4") fetch.gather = chosenBy(d, kComponents);
  fetch.takeResults(d);
  d.act(std::move(fetch));
}

void decodeSurfaceTransfer(Decoder& d) {
  using Boundary = SurfaceAccess::Boundary;
  constexpr auto kBoundaries = std::to_array<std::pair<std::string_view, Boundary>>(
      {{"trap", Boundary::Trap}, {"clamp", Boundary::Clamp}, {"zero", Boundary::Zero}});
  const bool stores = d.mnemonic().opcode == "sust";
  SurfaceTransfer transfer;
  transfer.address(d, stores ? 0 : 1);
  transfer.boundary = chosenBy(d, kBoundaries);
  transfer.size = d.type().bytes();
  if (stores) {
    if (d.operands(1).size() > 4) throw Unsupported{};
    for (const ptx::Operand& value : d.operands(1)) transfer.stored.push_back(d.source(value, d.type()));
  } else {
    transfer.takeResults(d);
  }
  d.act(std::move(transfer));
}

void decodeQuery(Decoder& d) {
  if (d.mnemonic().modifiers.empty()) throw Unsupported{};
  Query query;
  query.address(d, 1);
  query.property = d.mnemonic().modifiers.front();
  query.takeResults(d);
  d.act(std::move(query));
}

constexpr std::string_view kTransferring = "b 1d 2d 3d a1d a2d v2 v4 trap clamp zero ca cg cs cv wb wt";
constexpr std::string_view kProperties = "width height depth array_size";

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"tex", decodeFetch, "1d 2d 3d a1d a2d cube acube v4 base level"},
    {"tld4", decodeFetch, "r g b a 2d a2d v4"},
    {"suld", decodeSurfaceTransfer, kTransferring},
    {"sust", decodeSurfaceTransfer, kTransferring},
    {"txq", decodeQuery, kProperties},
    {"suq", decodeQuery, kProperties},
});

}  // namespace

Family textureFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
