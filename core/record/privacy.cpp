// SPDX-License-Identifier: MIT
#include "core/record/privacy.h"

#include <sys/auxv.h>

#include <cstring>

namespace memlane::record {
namespace {

Address endOfText(const char* text) { return addressOf(text) + std::strlen(text) + 1; }

}  // namespace

// Upwards from the stack lie the tables of arguments, environment and auxiliary values, then the arguments' text, the
// environment's text and the program's path.
Privacy::Privacy(int argumentCount, char** arguments)
    : startOfLoaderData_(addressOf(static_cast<void*>(arguments))),
      argumentText_(argumentCount > 0 ? between(addressOf(arguments[0]), endOfText(arguments[argumentCount - 1]))
                                      : Range{startOfLoaderData_, 0}),
      environment_(between(argumentText_.end(), roundUp(endOfText(pointerTo<char>(getauxval(AT_EXECFN))), kPage))) {}

bool Privacy::follow(const trace::Action& action, const Footprint& footprint, const CudaBlocks& blocks) {
  const bool wasTainted = deviceIsTainted_;
  deviceIsTainted_ |= std::ranges::any_of(
      footprint, [this](const Touch& touch) { return touch.reads && touch.region.span().overlaps(environment_); });
  if (!deviceIsTainted_) return false;

  if (std::holds_alternative<trace::Launch>(action)) {
    hostIsTainted_ |= !blocks.shared().empty();
  } else if (std::holds_alternative<trace::LibraryCall>(action)) {
    hostIsTainted_ = true;
  } else if (std::holds_alternative<trace::Copy>(action)) {
    const CudaBlock* destination = blocks.find(footprint.front().region.address);
    hostIsTainted_ |= destination == nullptr || destination->shared();
  }
  return !wasTainted;
}

std::array<Range, 3> Privacy::publicParts(Range range) const {
  return {range.intersection({0, startOfLoaderData_}), range.intersection(argumentText_),
          between(std::max(range.address, environment_.end()), range.end())};
}

}  // namespace memlane::record
