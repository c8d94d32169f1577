// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/graph.h"

#include <set>

namespace memlane::emulator {

std::optional<std::vector<NodeId>> Graph::order() const {
  std::map<NodeId, std::size_t> unmet;
  std::multimap<NodeId, NodeId> followers;
  std::set<NodeId> ready;
  for (const auto& [id, node] : nodes) {
    unmet[id] = node.after.size();
    for (const NodeId earlier : node.after) followers.emplace(earlier, id);
    if (node.after.empty()) ready.insert(id);
  }
  std::vector<NodeId> ordered;
  while (!ready.empty()) {
    ordered.push_back(ready.extract(ready.begin()).value());
    for (auto [edge, end] = followers.equal_range(ordered.back()); edge != end; ++edge) {
      if (--unmet[edge->second] == 0) ready.insert(edge->second);
    }
  }
  if (ordered.size() != nodes.size()) return std::nullopt;
  return ordered;
}

}  // namespace memlane::emulator
