// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <mutex>

#include "core/record/cupti/request.h"

namespace memlane::record::cupti {

/// Which context each block belongs to. A trace's reset frees all blocks, but with several devices or contexts a real
/// one frees only its own. Any thread may use this.
class Owners {
 public:
  /// Call for each recorded step that has succeeded.
  void note(const trace::Action& action, const trace::Result& result, CUcontext context);
  /// The wait and the frees that a reset of `context` comes to; none if it frees all blocks.
  std::vector<Part> partsOfReset(std::string_view name, CUcontext context);

 private:
  struct Block {
    CUcontext context = nullptr;
    trace::MemoryKind kind = trace::MemoryKind::Device;
  };

  std::mutex mutex_;
  std::map<Address, Block> blocks_;
};

}  // namespace memlane::record::cupti
