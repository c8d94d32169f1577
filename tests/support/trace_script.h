#pragma once

#include <cstring>

#include "core/replay/history.h"
#include "core/trace/writer.h"
#include "tests/support/scratch_folder.h"

namespace memlane::testing {

/// Writes a trace by hand, for what no small program would produce.
class TraceScript {
 public:
  explicit TraceScript(const trace::Run& run = {.program = "main.cu", .hasDebugInfo = true}) : writer_(path()) {
    add(run);
  }

  void add(const trace::Record& record) { writer_.write(record); }

  /// A call on stack 1, with its result.
  trace::CallId call(const std::string& name, const trace::Action& action, trace::Result result = {}) {
    add(trace::Call{.id = ++lastCall_, .name = name, .stack = 1, .action = action});
    result.call = lastCall_;
    add(result);
    return lastCall_;
  }
  void allocate(layout::Range range) {
    call("cudaMalloc", trace::Allocate{.width = range.size}, {.address = range.address});
  }

  /// Bytes around `call`, or else the latest one.
  template <class T>
  void see(trace::Phase phase, Address address, const std::vector<T>& values, trace::CallId call = 0) {
    trace::Bytes bytes(values.size() * sizeof(T));
    std::memcpy(bytes.data(), values.data(), bytes.size());
    writer_.write(trace::RawBytes{call != 0 ? call : lastCall_, phase, address, bytes});
  }

  [[nodiscard]] std::filesystem::path path() const { return folder_ / "run.mlane"; }
  replay::History finish() {
    writer_.finish();
    return replay::History::open(path());
  }

 private:
  ScratchFolder folder_;
  trace::Writer writer_;
  trace::CallId lastCall_ = 0;
};

}  // namespace memlane::testing
