// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "core/record/channel.h"
#include "core/record/executable.h"
#include "core/record/unwind.h"

namespace memlane::record {

/// A distinct stack from which steps are recorded.
struct Site {
  trace::RawStack stack;       ///< its id is 0 until it is sent
  bool hasGrownFrame = false;  ///< so the same frames may hold arrays of another length next time
  bool isInsideLibrary = false;
  std::uint64_t visits = 0;
  std::uint64_t troubles = 0;
};

class Sites {
 public:
  Sites(const Executable& executable, Channel& channel) : executable_(executable), channel_(channel) {}

  /// The site of an earlier walk from `rsp` whose return addresses are all still in place. Far cheaper than a walk.
  Site* recall(Address rsp);
  /// `rsp` is the stack pointer of the function that will recall it, or 0.
  Site& intern(const std::vector<WalkedFrame>& walked, Address rsp);
  /// Sends the stack and its modules, if that is still to do. `refresh` sends it anew if its arrays may have changed.
  trace::StackId publish(Site& site, bool refresh, bool withMemory);
  void forgetVisits();
  void forgetStacksSent();

 private:
  struct Trail {
    std::vector<std::pair<Address, Address>> returnAddresses;  ///< where, and what
    Site* site = nullptr;
  };

  struct Code {
    bool mayHaveGrown = false;
    bool isLibrary = false;
  };

  const Code& codeOf(const WalkedFrame& walked);
  void remember(const std::vector<WalkedFrame>& walked, Address rsp, Site& site);
  void sendModuleOf(Address pc);
  [[nodiscard]] std::vector<std::pair<Address, trace::Bytes>> frameMemory(const Site& site) const;

  const Executable& executable_;
  Channel& channel_;
  std::map<std::vector<Address>, Site> sites_;
  std::unordered_map<Address, std::vector<Trail>> trails_;
  std::unordered_map<Address, Code> code_;
  std::set<Address> sentModules_;
  trace::StackId lastId_ = 0;
};

}  // namespace memlane::record
