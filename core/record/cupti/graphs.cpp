// SPDX-License-Identifier: MIT
#include "core/record/cupti/graphs.h"

#include <map>
#include <set>

#include "core/record/cupti/driver.h"
#include "core/record/recorder.h"

namespace memlane::record::cupti {
namespace {

using trace::MemoryKind;
using trace::Order;

constexpr std::uint64_t kEarlyLaunches = 16;
constexpr std::string_view kUnseenName = "cudaGraphLaunch";

/// Each after those that it depends on, and otherwise as they were added. None if the driver will not tell.
std::optional<std::vector<CUgraphNode>> nodesInOrder(CUgraph graph) {
  std::size_t nodeCount = 0;
  std::size_t edgeCount = 0;
  if (driver.graphNodes(graph, nullptr, &nodeCount) != CUDA_SUCCESS ||
      driver.graphEdges(graph, nullptr, nullptr, nullptr, &edgeCount) != CUDA_SUCCESS) {
    return std::nullopt;
  }
  std::vector<CUgraphNode> nodes(nodeCount);
  std::vector<CUgraphNode> from(edgeCount);
  std::vector<CUgraphNode> to(edgeCount);
  std::vector<CUgraphEdgeData> kinds(edgeCount);
  if (nodeCount > 0) driver.graphNodes(graph, nodes.data(), &nodeCount);
  if (edgeCount > 0) driver.graphEdges(graph, from.data(), to.data(), kinds.data(), &edgeCount);

  std::unordered_map<CUgraphNode, std::size_t> places;
  for (CUgraphNode node : nodes) places.emplace(node, places.size());
  std::vector<std::size_t> unmet(nodes.size());
  std::multimap<std::size_t, std::size_t> followers;
  for (std::size_t edge = 0; edge < from.size(); ++edge)
    ++unmet[followers.emplace(places[from[edge]], places[to[edge]])->second];
  std::set<std::size_t> ready;
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    if (unmet[place] == 0) ready.insert(place);
  }
  std::vector<CUgraphNode> ordered;
  while (!ready.empty()) {
    const std::size_t place = ready.extract(ready.begin()).value();
    ordered.push_back(nodes[place]);
    for (auto [edge, end] = followers.equal_range(place); edge != end; ++edge) {
      if (--unmet[edge->second] == 0) ready.insert(edge->second);
    }
  }
  return ordered;
}

template <class Parameters>
std::optional<Parameters> ask(CUresult (*function)(CUgraphNode, Parameters*), CUgraphNode node) {
  Parameters parameters{};
  return function(node, &parameters) == CUDA_SUCCESS ? std::optional(parameters) : std::nullopt;
}

std::optional<Part> transferPart(std::string_view name, const Request& request) {
  return request.role == Role::Ordinary ? std::optional(Part{name, request.action}) : std::nullopt;
}

std::optional<Part> plainPart(CUgraphNode node, CUgraphNodeType type) {
  if (type == CU_GRAPH_NODE_TYPE_HOST) return Part{"cudaLaunchHostFunc", Order{Order::Kind::HostFunction}};
  if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    if (const auto copy = ask(driver.copyNode, node)) return transferPart("cudaMemcpyAsync", volumeCopy(&*copy));
  } else if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
    if (const auto fill = ask(driver.fillNode, node)) {
      const Region rows =
          rowsAt(fill->dst, fill->height > 1 ? fill->pitch : 0, fill->width * fill->elementSize, fill->height);
      return transferPart("cudaMemsetAsync", patternFill(rows, fill->value, fill->elementSize));
    }
  } else if (type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
    if (const auto block = ask(driver.allocationNode, node)) {
      return Part{"cudaMallocAsync", trace::Allocate{MemoryKind::Device, 0, block->bytesize}, block->dptr};
    }
  } else if (type == CU_GRAPH_NODE_TYPE_MEM_FREE) {
    if (const auto block = ask(driver.releaseNode, node))
      return Part{"cudaFreeAsync", trace::Free{MemoryKind::Device, *block}};
  } else if (type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
    if (const auto event = ask(driver.recordNode, node)) {
      return Part{"cudaEventRecord", Order{Order::Kind::RecordEvent, addressOf(*event)}};
    }
  } else if (type == CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
    if (const auto event = ask(driver.waitNode, node)) {
      return Part{"cudaStreamWaitEvent", Order{Order::Kind::StreamWaitsForEvent, addressOf(*event)}};
    }
  }
  return std::nullopt;
}

}  // namespace

void Graphs::read(CUgraphExec runnable, CUgraph graph) {
  Runnable read;
  addParts(graph, read.whole);
  for (const Part& part : read.whole) {
    if (!isWork(part.action)) {
      read.abridged.push_back(part);
    } else if (read.abridged.empty() || !isWork(read.abridged.back().action)) {
      read.abridged.push_back(unseenPart());
    }
  }
  const std::scoped_lock lock(mutex_);
  runnables_[runnable] = std::move(read);
}

void Graphs::change(CUgraphExec runnable) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = runnables_.find(runnable); found != runnables_.end()) found->second.whole.clear();
  }
  if (static std::atomic_flag said; said.test_and_set()) return;
  write(trace::Remark{"A graph's node was changed after instantiation, so that graph's launches were not checked."});
}

void Graphs::forget(CUgraphExec runnable) {
  const std::scoped_lock lock(mutex_);
  runnables_.erase(runnable);
}

std::vector<Part> Graphs::partsOfLaunch(CUgraphExec runnable) {
  const std::scoped_lock lock(mutex_);
  const auto found = runnables_.find(runnable);
  if (found == runnables_.end()) return {};
  auto& [whole, abridged, launches, frees] = found->second;
  ++launches;
  const bool isSampled = launches <= kEarlyLaunches || std::has_single_bit(launches);
  const bool followsFree = std::exchange(frees, frees_.load()) != frees_;
  return (isSampled || followsFree) && !whole.empty() ? whole : abridged;
}

void Graphs::addParts(CUgraph graph, std::vector<Part>& parts) {
  const auto nodes = nodesInOrder(graph);
  if (!nodes) return parts.push_back(unseenPart());
  for (CUgraphNode node : *nodes) {
    const CUgraphNodeType type = ask(driver.nodeType, node).value_or(CU_GRAPH_NODE_TYPE_CONDITIONAL);
    if (const auto child = type == CU_GRAPH_NODE_TYPE_GRAPH ? ask(driver.childGraph, node) : std::nullopt) {
      addParts(*child, parts);
    } else if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      parts.push_back(kernelPart(node));
    } else if (type != CU_GRAPH_NODE_TYPE_EMPTY) {
      auto part = plainPart(node, type);
      parts.push_back(part ? std::move(*part) : unseenPart());
    }
  }
}

Part Graphs::kernelPart(CUgraphNode node) {
  const auto p = ask(driver.kernelNode, node);
  if (!p) return unseenPart();
  trace::Launch launch{
      0, {p->gridDimX, p->gridDimY, p->gridDimZ}, {p->blockDimX, p->blockDimY, p->blockDimZ}, p->sharedMemBytes};
  const void* kernel = p->func != nullptr ? static_cast<const void*>(p->func) : p->kern;
  kernels_.describe(launch, {kernel, p->kernelParams, p->extra}, nullptr, 0);
  return {"cudaLaunchKernel", std::move(launch)};
}

Part Graphs::unseenPart() { return {kUnseenName, trace::Launch{kernels_.named(kUnseenName), {1, 1, 1}, {1, 1, 1}}}; }

}  // namespace memlane::record::cupti
