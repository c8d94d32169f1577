// SPDX-License-Identifier: MIT
// Graphs of kernels, copies, memsets and host functions, captured or built node by node.
// A launch issues the nodes to its stream one after another, each recorded as the call that it stands for.
#include "core/emulator/runtime/call.h"
#include "core/emulator/runtime/launches.h"
#include "core/emulator/runtime/transfers.h"

using namespace memlane;
using namespace memlane::emulator;
using Dependencies = std::span<const cudaGraphNode_t>;

namespace {

Work kernelWork(const cudaKernelNodeParams& kernel) {
  return launchWork(kernel.func, {kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes}, kernel.kernelParams);
}

bool hasAll(const Graph& graph, Dependencies nodes) {
  return std::ranges::all_of(nodes, [&](cudaGraphNode_t node) { return graph.nodes.contains(addressOf(node)); });
}

cudaError_t addNode(Call& call, cudaGraphNode_t* holder, cudaGraph_t handle, Dependencies after, GraphNode node) {
  return call.query([&] {
    Graph* graph = context().graphs.find(handle);
    if (graph == nullptr || !hasAll(*graph, after)) return cudaErrorInvalidValue;
    if (node.work && node.work->refusal != cudaSuccess) return node.work->refusal;
    for (cudaGraphNode_t earlier : after) node.after.push_back(addressOf(earlier));
    return answer(holder, pointerTo<cudaGraphNode_t>(graph->add(std::move(node))));
  });
}

cudaError_t issue(const RunnableGraph& runnable, cudaStream_t stream) {
  for (const NodeId id : runnable.order) {
    const GraphNode& node = runnable.graph.nodes.at(id);
    cudaError_t error = node.child ? issue(*node.child, stream) : cudaSuccess;
    if (std::optional<Work> work = node.work) {
      work->stage = nullptr;  // a node reads the host's memory when it runs
      error = Call(node.name).submit(std::move(*work), stream);
    }
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t replaceKernel(Graph* graph, cudaGraphNode_t node, const cudaKernelNodeParams* kernel) {
  if (graph == nullptr || kernel == nullptr || !hasAll(*graph, {&node, 1})) return cudaErrorInvalidValue;
  Work work = kernelWork(*kernel);
  if (work.refusal != cudaSuccess) return work.refusal;
  graph->nodes.at(addressOf(node)).work = std::move(work);
  return cudaSuccess;
}

std::optional<RunnableGraph> instantiate(cudaGraph_t handle) {
  const Graph* graph = context().graphs.find(handle);
  auto order = graph != nullptr ? graph->order() : std::nullopt;
  if (!order) return std::nullopt;
  return RunnableGraph{*graph, std::move(*order)};
}

cudaError_t addEdges(cudaGraph_t handle, Dependencies from, Dependencies to) {
  return Call("cudaGraphAddDependencies").query([&] {
    Graph* graph = context().graphs.find(handle);
    if (graph == nullptr || !hasAll(*graph, from) || !hasAll(*graph, to)) return cudaErrorInvalidValue;
    for (std::size_t i = 0; i < from.size(); ++i) graph->nodes.at(addressOf(to[i])).after.push_back(addressOf(from[i]));
    return cudaSuccess;
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode /*mode*/) {
  return Call(__func__).query([=] {
    const auto stream = context().streams.find(handle);
    if (!stream) return cudaErrorInvalidResourceHandle;
    if (stream->id == trace::kDefaultStream) return cudaErrorStreamCaptureUnsupported;
    if (stream->capturing) return cudaErrorIllegalState;
    stream->capturing = CapturePoint{std::make_shared<Capture>(Capture{{}, stream->id})};
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* holder) {
  return Call(__func__).query([=] {
    const auto stream = context().streams.find(handle);
    if (!stream) return cudaErrorInvalidResourceHandle;
    if (!stream->capturing) return cudaErrorIllegalState;
    const std::shared_ptr<Capture> capture = stream->capturing->capture;
    if (capture->origin != stream->id) return cudaErrorStreamCaptureUnmatched;
    context().streams.endCapture(*capture);
    for (auto& [id, event] : context().events) {
      if (event.captured && event.captured->capture == capture) event.captured.reset();
    }
    answer(holder, nullptr);
    if (capture->invalidated) return cudaErrorStreamCaptureInvalidated;
    return answer(holder, pointerTo<cudaGraph_t>(context().graphs.add(std::move(capture->graph))));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return Call(__func__).query([=] {
    const auto stream = context().streams.find(handle);
    if (!stream) return cudaErrorInvalidResourceHandle;
    if (!stream->capturing) return answer(status, cudaStreamCaptureStatusNone);
    const bool invalidated = stream->capturing->capture->invalidated;
    return answer(status, invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive);
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* holder, unsigned flags) {
  return Call(__func__).create(holder, {flags}, [] { return context().graphs.add({}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* holder, cudaGraph_t original) {
  return Call(__func__).create(holder, {addressOf(original)}, [=]() -> std::uint64_t {
    const Graph* graph = context().graphs.find(original);
    return graph != nullptr ? context().graphs.add(*graph) : 0;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return Call(__func__).destroy(addressOf(graph), [=] { return context().graphs.remove(addressOf(graph)); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t* nodes, std::size_t* count) {
  return Call(__func__).query([=] {
    const Graph* graph = context().graphs.find(handle);
    if (graph == nullptr || count == nullptr) return cudaErrorInvalidValue;
    if (nodes == nullptr) return answer(count, graph->nodes.size());
    auto next = graph->nodes.begin();
    for (cudaGraphNode_t& node : std::span(nodes, *count)) {
      node = next != graph->nodes.end() ? pointerTo<cudaGraphNode_t>((next++)->first) : nullptr;
    }
    return answer(count, std::min(*count, graph->nodes.size()));
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* holder, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   std::size_t count, const cudaKernelNodeParams* kernel) {
  Call call(__func__);
  if (kernel == nullptr) return call.conclude(cudaErrorInvalidValue);
  return addNode(call, holder, graph, {after, count}, {kLaunchName, kernelWork(*kernel)});
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* holder, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   std::size_t count, const cudaMemcpy3DParms* copy) {
  Call call(__func__);
  return addNode(call, holder, graph, {after, count}, {"cudaMemcpy3DAsync", volumeCopyWork(copy, Wait::Asynchronous)});
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* holder, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     std::size_t count, void* to, const void* from, std::size_t size, int kind) {
  Call call(__func__);
  return addNode(call, holder, graph, {after, count},
                 {"cudaMemcpyAsync", copyWork(flatCopy(to, from, size, kind), Wait::Asynchronous)});
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* holder, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   std::size_t count, const cudaMemsetParams* fill) {
  Call call(__func__);
  if (fill == nullptr) return call.conclude(cudaErrorInvalidValue);
  return addNode(call, holder, graph, {after, count}, {"cudaMemsetAsync", elementFillWork(*fill)});
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* holder, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 std::size_t count, const cudaHostNodeParams* host) {
  Call call(__func__);
  if (host == nullptr) return call.conclude(cudaErrorInvalidValue);
  return addNode(call, holder, graph, {after, count},
                 {"cudaLaunchHostFunc", hostFunctionWork(host->fn, host->userData)});
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* holder, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       std::size_t count, cudaGraph_t child) {
  Call call(__func__);
  auto runnable = instantiate(child);
  if (!runnable) return call.conclude(cudaErrorInvalidValue);
  return addNode(call, holder, graph, {after, count}, {.child = std::make_shared<RunnableGraph>(std::move(*runnable))});
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* holder, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  std::size_t count) {
  Call call(__func__);
  return addNode(call, holder, graph, {after, count}, {});
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const void* /*edgeData*/, std::size_t count) {
  return addEdges(graph, {from, count}, {to, count});
}

/// CUDA 13 put edge data before the count and kept the name.
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     std::size_t fourth, std::size_t fifth) {
  const ContextLock lock;
  const std::size_t count = context().code.cudaVersion() >= 13000 ? fifth : fourth;
  return addEdges(graph, {from, count}, {to, count});
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* kernel) {
  return Call(__func__).query([=] {
    const auto owner =
        std::ranges::find_if(context().graphs, [&](auto& entry) { return hasAll(entry.second, {&node, 1}); });
    return replaceKernel(owner != context().graphs.end() ? &owner->second : nullptr, node, kernel);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* holder, cudaGraph_t graph, unsigned long long /*flags*/) {
  return Call(__func__).create(holder, {addressOf(graph)}, [=]() -> std::uint64_t {
    auto runnable = instantiate(graph);
    return runnable ? context().runnableGraphs.add(std::move(*runnable)) : 0;
  });
}
[[gnu::alias("cudaGraphInstantiate")]] decltype(cudaGraphInstantiate) cudaGraphInstantiateWithFlags;

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  return Call(__func__).destroy(addressOf(graph), [=] { return context().runnableGraphs.remove(addressOf(graph)); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* kernel) {
  return Call(__func__).query([=] {
    RunnableGraph* runnable = context().runnableGraphs.find(handle);
    return replaceKernel(runnable != nullptr ? &runnable->graph : nullptr, node, kernel);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return Call(__func__).query([=] {
    RunnableGraph* runnable = context().runnableGraphs.find(handle);
    auto updated = instantiate(graph);
    if (runnable == nullptr || !updated || info == nullptr) return cudaErrorInvalidValue;
    const bool sameShape = updated->order.size() == runnable->order.size();
    *info = {sameShape ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
    return sameShape ? answer(runnable, *updated) : cudaErrorGraphExecUpdateFailure;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t /*stream*/) {
  return Call(__func__).query([=] { return validIf(context().runnableGraphs.find(graph) != nullptr); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  Call call(__func__);
  const RunnableGraph* runnable = context().runnableGraphs.find(handle);
  if (runnable == nullptr) return call.conclude(cudaErrorInvalidValue, {addressOf(handle)});
  return issue(*runnable, stream);
}
}
