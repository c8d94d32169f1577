#include "core/lab/lab_trace.h"

#include <map>
#include <set>
#include <sstream>

#include "core/lab/saved_program.h"

namespace memlane::lab {
namespace {

template <class... Kinds>
bool isAnyOf(const trace::Record& record) {
  return (std::holds_alternative<Kinds>(record) || ...);
}

template <class HeapAction>
bool isOnHeap(const trace::Call& call) {
  const auto* action = std::get_if<HeapAction>(&call.action);
  return action != nullptr && action->kind == trace::MemoryKind::Heap;
}

struct CallIndex {
  std::set<trace::CallId> housekeeping;  ///< for the lab's own strings and vectors, which it does not annotate
  std::map<trace::CallId, std::string> blockNames;
};

CallIndex indexCalls(const std::vector<trace::Record>& events) {
  CallIndex index;
  std::map<Address, trace::CallId> allocatedBy;
  std::set<Address> annotated;
  for (const trace::Record& event : events) {
    if (const auto* call = std::get_if<trace::Call>(&event)) {
      const bool freesOther =
          isOnHeap<trace::Free>(*call) && annotated.erase(get<trace::Free>(call->action).address) == 0;
      if (freesOther || isOnHeap<trace::Allocate>(*call) || holds_alternative<trace::ErrorCheck>(call->action)) {
        index.housekeeping.insert(call->id);
      }
    } else if (const auto* result = std::get_if<trace::Result>(&event)) {
      allocatedBy[result->address] = result->call;
    } else if (const auto* annotation = std::get_if<trace::Annotation>(&event)) {
      index.housekeeping.erase(allocatedBy[annotation->address]);
      index.blockNames[allocatedBy[annotation->address]] = annotation->name;
      annotated.insert(annotation->address);
    }
  }
  return index;
}

/// Gives calls stacks of one frame, in the saved program if there is one.
class StackWriter {
 public:
  StackWriter(std::string program, const Records& records, trace::Writer& writer)
      : program_(std::move(program)), writer_(writer) {
    if (!program_.empty()) writer_.write(trace::Source{kSource, "lab.cu", program_});
    for (const trace::Record& record : records.descriptions) {
      const auto* stack = std::get_if<trace::Stack>(&record);
      if (stack == nullptr) continue;
      for (const trace::Frame& frame : stack->frames) {
        if (frame.function.ends_with("copyAsEdited")) editedFrames_.emplace(stack->id, frame);
      }
    }
  }

  /// `blockName` is that of the block that the call allocates, if any.
  trace::StackId stackFor(const trace::Call& call, const std::string& blockName) {
    trace::Frame frame{"main"};
    if (const auto edited = editedFrames_.find(call.stack); edited != editedFrames_.end()) {
      frame = {"main", lastLineWith("cudaMemcpy", ""), edited->second.extent};
      for (trace::Variable variable : edited->second.variables) {
        variable.declared = lastLineWith("alloc", variable.name);
        if (variable.name != "call") frame.variables.push_back(std::move(variable));
      }
    } else if (!blockName.empty()) {
      frame.location = lastLineWith("alloc", blockName);
    }
    const auto [known, isNew] = ids_.try_emplace({call.stack, frame.location.line}, ids_.size() + 1);
    if (isNew) writer_.write(trace::Stack{known->second, {frame}});
    return known->second;
  }

 private:
  static constexpr trace::SourceId kSource = 1;

  /// A row of a jagged matrix, such as "host[2]", stands in the program as "host[r]".
  [[nodiscard]] trace::Location lastLineWith(std::string_view function, const std::string& name) const {
    const std::string variable = name.ends_with(']') ? name.substr(0, name.find('[')) + "[r]" : name;
    trace::Location location;
    std::istringstream lines(program_);
    std::string line;
    for (std::uint32_t number = 1; std::getline(lines, line); ++number) {
      const auto has = [&](std::string_view text) { return line.find(text) != std::string::npos; };
      const bool namesIt = variable.empty() || has(variable + " =") || has("&" + variable + ",");
      if (has(function) && namesIt) location = {kSource, number};
    }
    return location;
  }

  std::string program_;
  trace::Writer& writer_;
  std::map<trace::StackId, trace::Frame> editedFrames_;
  std::map<std::pair<trace::StackId, std::uint32_t>, trace::StackId> ids_;
};

}  // namespace

void Records::add(const trace::Record& record) {
  using namespace trace;
  if (isAnyOf<Source, Globals>(record)) return;
  if (const auto* kernel = std::get_if<Kernel>(&record)) {
    descriptions.emplace_back(Kernel{kernel->id, kernel->name.substr(kernel->name.rfind(':') + 1), kernel->parameters});
    return;
  }
  (isAnyOf<Type, Stack, DeviceInfo, Symbol, Remark>(record) ? descriptions : events).push_back(record);
}

void writeExperiment(const Experiment& experiment, const Records& records, trace::Writer& writer) {
  for (const trace::Record& record : records.descriptions) {
    if (!isAnyOf<trace::Stack>(record)) writer.write(record);
  }
  const auto* trip = std::get_if<RoundTrip>(&experiment);
  StackWriter stacks(trip != nullptr && trip->call ? programFor(*trip) : "", records, writer);
  CallIndex index = indexCalls(records.events);
  for (trace::Record event : records.events) {
    if (auto* call = std::get_if<trace::Call>(&event)) {
      if (index.housekeeping.contains(call->id)) continue;
      call->stack = stacks.stackFor(*call, index.blockNames[call->id]);
    }
    const auto* result = std::get_if<trace::Result>(&event);
    if (result == nullptr || !index.housekeeping.contains(result->call)) writer.write(event);
  }
  for (const trace::RawBytes& bytes : records.snapshots) {
    if (!index.housekeeping.contains(bytes.call)) writer.write(bytes);
  }
}

}  // namespace memlane::lab
