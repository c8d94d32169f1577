#include "tests/record/mock_gpu/mock_driver.h"

using namespace mock;

namespace {

std::vector<Node>& nodesOf(CUgraph graph) { return *reinterpret_cast<std::vector<Node>*>(graph); }

template <class Parameters>
CUresult tell(CUgraphNode node, Parameters* out) {
  return answer(out, *static_cast<const Parameters*>(reinterpret_cast<Node*>(node)->parameters));
}

}  // namespace

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  for (Node& node : nodesOf(graph)) {
    if (nodes != nullptr) *nodes++ = reinterpret_cast<CUgraphNode>(&node);
  }
  return answer(count, nodesOf(graph).size());
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* /*kinds*/,
                            std::size_t* count) {
  *count = 0;
  for (Node& node : nodesOf(graph)) {
    if (node.after == nullptr) continue;
    if (from != nullptr) {
      from[*count] = reinterpret_cast<CUgraphNode>(node.after);
      to[*count] = reinterpret_cast<CUgraphNode>(&node);
    }
    ++*count;
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return answer(type, reinterpret_cast<Node*>(node)->type);
}
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* out) { return tell(node, out); }
CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* out) { return tell(node, out); }
CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* out) { return tell(node, out); }
CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* out) { return tell(node, out); }
CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* out) { return tell(node, out); }
CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* out) { return tell(node, out); }
CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* out) { return tell(node, out); }
CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* out) { return tell(node, out); }
