#include "tests/record/recording.h"

#include <cstring>

namespace memlane::record {
namespace {

/// Also checks what holds for every run: that nothing comes before what it refers to.
void add(Records& recording, trace::RawRecord&& record) {
  if (auto* call = std::get_if<trace::Call>(&record)) {
    EXPECT_EQ(call->id, recording.calls.size() + 1);
    EXPECT_TRUE(call->stack == 0 || recording.stacks.contains(call->stack));
    recording.calls.push_back(std::move(*call));
  } else if (auto* result = std::get_if<trace::Result>(&record)) {
    EXPECT_LE(result->call, recording.calls.size());
    EXPECT_TRUE(recording.results.emplace(result->call, *result).second);
  } else if (auto* bytes = std::get_if<trace::RawBytes>(&record)) {
    EXPECT_LE(bytes->call, recording.calls.size());
    recording.bytes.emplace(bytes->call, std::move(*bytes));
  } else if (auto* stack = std::get_if<trace::RawStack>(&record)) {
    recording.stacks.emplace(stack->id, std::move(*stack));
  } else if (auto* remark = std::get_if<trace::Remark>(&record)) {
    recording.remarks.push_back(remark->text);
  } else if (auto* unsupported = std::get_if<trace::RawUnsupported>(&record)) {
    recording.unsupported = unsupported->what;
  }
}

}  // namespace

run::ProcessOptions Recording::optionsFor(const std::string& scenario) {
  return {.command = {SUBJECT, scenario}, .recorder = RECORDER, .timeout = std::chrono::minutes(2)};
}

Recording::Recording(run::ProcessOptions options) {
  options.onRecord = [this, also = options.onRecord](trace::RawRecord&& record) {
    if (also) also(trace::RawRecord(record));
    add(*this, std::move(record));
  };
  options.onOtherProcess = [this, also = options.onOtherProcess](const run::Process& process) {
    if (also) also(process);
    Records& other = others.emplace_back(Records{process});
    return run::Listener{[&other](trace::RawRecord&& record) { add(other, std::move(record)); },
                         [&other](const run::ProcessResult& result) { other.result = result; }};
  };
  options.onOutput = [this](std::string_view text) { output += text; };
  result = run::runProcess(options);
}

Address Recording::shown(const std::string& name) const {
  return std::stoul(output.substr(output.find(name + "=")).substr(name.size() + 1));
}

std::vector<trace::Call> Records::callsNamed(std::string_view name) const {
  std::vector<trace::Call> found;
  std::ranges::copy_if(calls, std::back_inserter(found), [&](const trace::Call& call) { return call.name == name; });
  return found;
}

bool Records::returned(const trace::Call& call) const { return results.contains(call.id); }

bool Records::captured(const trace::Call& call) const {
  return intAt(frames(call).back().rsp, call, trace::Phase::Before).has_value();
}

std::optional<int> Records::intAt(Address address, const trace::Call& call, trace::Phase phase) const {
  for (auto [next, end] = bytes.equal_range(call.id); next != end; ++next) {
    const trace::RawBytes& piece = next->second;
    if (piece.phase != phase || !layout::Range{piece.address, piece.bytes.size()}.contains({address, sizeof(int)}))
      continue;
    int value = 0;
    std::memcpy(&value, &piece.bytes[address - piece.address], sizeof value);
    return value;
  }
  return std::nullopt;
}

const std::vector<trace::RawFrame>& Records::frames(const trace::Call& call) const {
  return stacks.at(call.stack).frames;
}

}  // namespace memlane::record
