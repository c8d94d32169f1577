#include "core/scene/caption.h"

#include <fmt/format.h>

#include <array>
#include <cstring>

namespace memlane::scene {
namespace {

std::string amountText(const Region& region) {
  if (region.rowCount() == 1) return bytesText(region.width);
  const std::string rows = fmt::format("{} of {}", rules::counted(region.height, "row"), bytesText(region.width));
  return region.depth == 1 ? rows : fmt::format("{} of {}", rules::counted(region.depth, "slice"), rows);
}

std::string listText(std::vector<std::string> names) {
  constexpr std::size_t kMostNames = 4;
  if (names.size() > kMostNames) {
    names[kMostNames - 1] = fmt::format("{} more", names.size() - kMostNames + 1);
    names.resize(kMostNames);
  }
  return rules::listed(names);
}

class Captioner {
 public:
  explicit Captioner(const Stage& stage) : stage_(stage), call_(stage.step().call.name) {}

  Caption operator()(const trace::Allocate& allocate) const {
    const std::string amount =
        amountText({.width = allocate.width, .height = allocate.height, .depth = allocate.depth});
    Caption caption{fmt::format("Allocate {} of {}", amount, memoryText(allocate.kind)), call_};
    const auto& result = stage_.step().result;
    if (!result || result->status != 0) return caption;
    if (const replay::Block* block = stage_.blockAt(result->address); block != nullptr && !block->name.empty()) {
      caption.title += " for " + block->name;
    }
    if (allocate.pitched) caption.subtitle += fmt::format(" starts the rows {} apart", bytesText(result->pitch));
    return caption;
  }

  Caption operator()(const trace::Free& free) const { return {"Free " + stage_.nameOf(free.address), call_}; }

  Caption operator()(const trace::Copy& copy) const {
    Caption caption{fmt::format("Copy {} from {} to {}", amountText(copy.source), stage_.nameOf(copy.source.address),
                                stage_.nameOf(copy.destination.address)),
                    call_};
    const std::string_view direction = directionText(trueDirection(stage_.history(), stage_.index(), copy));
    if (!direction.empty()) caption.subtitle += fmt::format(", {}", direction);
    if (copy.source.rowCount() > 1) {
      caption.subtitle += fmt::format(". Rows are read {} apart and written {} apart", bytesText(copy.source.pitch),
                                      bytesText(copy.destination.pitch));
    }
    return caption;
  }

  Caption operator()(const trace::Fill& fill) const {
    return {fmt::format("Set {} of {} to 0x{:02x}", amountText(fill.destination),
                        stage_.nameOf(fill.destination.address), static_cast<std::uint8_t>(fill.value)),
            call_ + " gives every single byte this value"};
  }

  Caption operator()(const trace::Launch& launch) const {
    Caption caption{"Launch " + stage_.history().label(stage_.index()),
                    fmt::format("{} block{} of {} thread{}", extentText(launch.grid), plural(launch.grid),
                                extentText(launch.block), plural(launch.block))};
    if (stage_.focus().mode != ThreadFocus::Mode::Launch) return {caption.title, focusText(launch)};
    const bool seen = stage_.step().effects || stage_.step().failed();
    caption.subtitle += seen ? accessesText() : ". What it read and wrote was not recorded";
    return caption;
  }

  Caption operator()(const trace::Order& order) const {
    constexpr std::array kTitles{"Wait for the device", "Wait for a stream",     "Wait for an event", "Record an event",
                                 "Make a stream wait",  "Queue a host function", "Reset the device"};
    const auto kind = static_cast<std::size_t>(order.kind);
    return {kind < kTitles.size() ? kTitles.at(kind) : call_, call_};
  }

  Caption operator()(const trace::LibraryCall& /*call*/) const {
    return {"Call " + call_, "A library routine" + accessesText()};
  }

  Caption operator()(const trace::ErrorCheck& /*check*/) const { return {"Ask for the last error", call_}; }

  Caption operator()(const trace::OtherCall& /*call*/) const { return {"Call " + call_, "It moves no memory"}; }

  Caption operator()(const trace::HostAccess& access) const {
    const std::string_view verb = rules::verb(access.access);
    const auto field = access.kind == trace::HostAccess::Kind::OutsideBlock
                           ? std::nullopt
                           : stage_.moment(Phase::Before).fieldAt(access.range.address);
    const std::string name =
        field ? field->path : stage_.nameOf(access.block != 0 ? access.block : access.range.address);
    using enum trace::HostAccess::Kind;
    switch (access.kind) {
      case BadIndex:
        return {fmt::format("The host indexes {} with {}",
                            stage_.finding() != nullptr && !stage_.finding()->subjects.empty()
                                ? stage_.nameOf(stage_.finding()->subjects.front())
                                : "an array",
                            access.index),
                "Its type is " + access.arrayType};
      case OutsideBlock: return {fmt::format("The host {} outside {}", verb, name), bytesText(access.range.size)};
      case Unwritten: return {fmt::format("The host {} {}", verb, name), "Nothing on the device wrote these bytes"};
      case Pending: return {fmt::format("The host {} {}", verb, name), "The device may still be using these bytes"};
      default: return {fmt::format("The host {} {}", verb, name), bytesText(access.range.size)};
    }
  }

  Caption operator()(const trace::Crash& crash) const {
    if (crash.exhaustedStack != 0) {
      return {"The program runs out of stack", "The stack's limit is " + bytesText(crash.exhaustedStack)};
    }
    const char* const signal = sigdescr_np(crash.signal);
    Caption caption{"The program crashes", signal != nullptr ? signal : fmt::format("Signal {}", crash.signal)};
    if (crash.addressKnown) {
      caption.subtitle += fmt::format(" while the host {} {}", rules::verb(crash.access), stage_.nameOf(crash.address));
    }
    return caption;
  }

 private:
  static const char* plural(trace::Dim3 extent) { return extent == trace::Dim3{1, 1, 1} ? "" : "s"; }

  [[nodiscard]] std::string focusText(const trace::Launch& launch) const {
    const ThreadFocus& focus = stage_.focus();
    const char* const caveat =
        stage_.step().effects->allAccesses ? "" : ". Only the first accesses of the first warps were recorded";
    if (focus.mode == ThreadFocus::Mode::Grid) {
      return fmt::format("Each cell names the {}thread that used it{}", volume(launch.grid) > 1 ? "block:" : "",
                         caveat);
    }
    const trace::ThreadIndex index = indexOf(focus.thread, launch);
    const bool isWarp = focus.mode == ThreadFocus::Mode::Warp;
    std::string who =
        isWarp ? fmt::format("Warp {} of block {}", focus.thread.thread / kWarpSize, rules::spelled(index.block))
               : threadText(index);
    who.front() = static_cast<char>(std::toupper(who.front()));
    const std::vector<ThreadAccess> accesses = accessesOf(stage_.step(), focus);
    if (focus.access >= accesses.size())
      return fmt::format("{} has no recorded access to global memory{}", who, caveat);
    const ThreadAccess& access = accesses[focus.access];
    const auto field = stage_.moment(Phase::Before).fieldAt(access.bytes.front().address);
    const std::string what =
        isWarp  ? fmt::format("{} for each of {}, in {} of {} bytes", bytesText(access.bytes.front().size),
                              rules::counted(access.bytes.size(), "thread"),
                              rules::counted(sectorsOf(access).size(), "sector"), kSectorSize)
        : field ? field->path
                : stage_.nameOf(access.bytes.front().address);
    return fmt::format("{} {} {}: access {} of {}{}", who, rules::verb(access.access), what, focus.access + 1,
                       accesses.size(), caveat);
  }

  [[nodiscard]] std::string accessesText() const {
    std::string text;
    for (const Mark::Kind kind : {Mark::Kind::Read, Mark::Kind::Written}) {
      std::vector<const replay::Block*> blocks;
      std::vector<std::string> names;
      for (const Mark& mark : stage_.marks()) {
        const replay::Block* block = mark.kind == kind && !mark.ghost ? stage_.blockAt(mark.owner) : nullptr;
        if (block == nullptr || (!blocks.empty() && blocks.back() == block)) continue;
        blocks.push_back(block);
        names.push_back(stage_.nameOf(block->range.address));
      }
      if (names.empty()) continue;
      text += fmt::format("{} {} {}", text.empty() ? ". It" : ", and", kind == Mark::Kind::Read ? "reads" : "writes",
                          listText(std::move(names)));
    }
    return text;
  }

  const Stage& stage_;
  std::string call_;
};

}  // namespace

Caption captionOf(const Stage& stage) {
  const replay::Step& step = stage.step();
  Caption caption = std::visit(Captioner(stage), step.call.action);
  const bool isCall = step.as<trace::Crash>() == nullptr && step.as<trace::HostAccess>() == nullptr;
  if (step.result && step.failed()) {
    caption.subtitle += ". It returns " + step.result->statusName;
  } else if (isCall && !step.result) {
    const char* const otherwise =
        stage.history().ending() ? ". It never returns" : ". The trace ends before it returns";
    caption.subtitle += stage.crashesInside() ? ". The program crashes inside it" : otherwise;
  }
  if (const std::string& library = stage.history().stack(stage.index()).library; !library.empty()) {
    caption.subtitle += (caption.subtitle.find(". ") == std::string::npos ? ", inside " : ". Called inside ") + library;
  }
  if (caption.subtitle.find(' ') != std::string::npos) caption.subtitle += '.';
  return caption;
}

}  // namespace memlane::scene
