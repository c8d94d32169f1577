#include "core/scene/launch_shape.h"

#include <cstring>

#include "core/scene/threads.h"

namespace memlane::scene {
namespace {

/// Every aligned 32-bit word of the arguments above 1, so that a struct's fields count too.
std::vector<std::uint64_t> numbersOf(const trace::Launch& launch) {
  std::vector<std::uint64_t> numbers;
  for (const trace::Bytes& argument : launch.arguments) {
    std::uint32_t word = 0;
    for (std::size_t at = 0; at + sizeof word <= argument.size(); at += sizeof word) {
      std::memcpy(&word, &argument[at], sizeof word);
      if (word > 1) numbers.push_back(word);
    }
  }
  return numbers;
}

std::optional<Address> firstAccess(const replay::Step& step, std::uint32_t thread, Range block) {
  for (const ThreadAccess& access : accessesOf(step, {.mode = ThreadFocus::Mode::Thread, .thread = {0, thread}})) {
    if (block.contains(access.bytes.front())) return access.bytes.front().address;
  }
  return std::nullopt;
}

/// Whether there is a thread for each of `count` elements, and less than a block of them to spare.
bool covers(std::uint64_t blocks, std::uint64_t threads, std::uint64_t count) {
  return count <= blocks * threads && (blocks * threads) - count < threads;
}

}  // namespace

std::vector<std::uint64_t> columnsSuggestedBy(const replay::Step& launch, Range block, std::uint64_t elementSize) {
  const trace::Launch& call = *launch.as<trace::Launch>();
  if (call.grid.y <= 1 && call.block.y <= 1) return {};
  std::vector<std::uint64_t> numbers = numbersOf(call);
  numbers.push_back(std::uint64_t{call.grid.x} * call.block.x);
  const auto isGiven = [&](std::uint64_t number) { return std::ranges::count(numbers, number) > 0; };
  std::vector<std::uint64_t> suggested;

  // Neighbouring threads that start a row apart, whichever way the kernel turns the matrix.
  const std::optional<Address> first = firstAccess(launch, 0, block);
  for (const std::uint32_t neighbour : {1U, call.block.x}) {
    const std::optional<Address> next = first ? firstAccess(launch, neighbour, block) : std::nullopt;
    if (first && next && isGiven((*next - *first) / elementSize)) suggested.push_back((*next - *first) / elementSize);
  }
  // A thread to an element; or, as for the factors of a product, a thread to a row or a column.
  for (const int sidesNeeded : {2, 1}) {
    for (const std::uint64_t columns : numbers) {
      const std::uint64_t rows = block.size / elementSize / std::max<std::uint64_t>(columns, 1);
      const int sides =
          (covers(call.grid.x, call.block.x, columns) ? 1 : 0) + (covers(call.grid.y, call.block.y, rows) ? 1 : 0);
      if (sides == sidesNeeded && (sides == 2 || isGiven(rows))) suggested.push_back(columns);
    }
  }
  return suggested;
}

}  // namespace memlane::scene
