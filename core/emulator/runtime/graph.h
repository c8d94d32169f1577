// SPDX-License-Identifier: MIT
#pragma once

#include <memory>
#include <optional>

#include "core/emulator/runtime/handles.h"
#include "core/emulator/runtime/work.h"

namespace memlane::emulator {

using NodeId = std::uint64_t;

struct RunnableGraph;

struct GraphNode {
  std::string_view name;     ///< of the call that would do the same outside a graph
  std::optional<Work> work;  ///< nothing for an empty node or a child graph
  std::vector<NodeId> after;
  std::shared_ptr<const RunnableGraph> child;
};

/// Work that is kept to be issued later, any number of times.
struct Graph {
  std::map<NodeId, GraphNode> nodes;

  NodeId add(GraphNode node) { return nodes.emplace(newHandle(), std::move(node)).first->first; }
  /// The nodes, each after all that it depends on; nothing if there is a cycle.
  [[nodiscard]] std::optional<std::vector<NodeId>> order() const;
};

struct RunnableGraph {
  Graph graph;
  std::vector<NodeId> order;
};

}  // namespace memlane::emulator
