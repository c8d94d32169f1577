#include "core/run/build/build.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/run/build/checked_kernels.h"
#include "core/run/build/link.h"

namespace memlane::run {
namespace {

/// Throws the failure of the first unit that has one.
void compileEach(const std::vector<std::size_t>& indices, const Plan& plan, const BuildContext& context,
                 std::span<const std::string> otherPtx, std::vector<Object>& objects) {
  std::vector<std::exception_ptr> failures(indices.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < indices.size(); at = next++) {
      try {
        objects[indices[at]] = compile(plan.units[indices[at]], context, otherPtx);
      } catch (...) {
        failures[at] = std::current_exception();
        next = indices.size();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    const std::size_t count = std::min<std::size_t>(indices.size(), std::thread::hardware_concurrency());
    for (std::size_t helper = 1; helper < count; ++helper) helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace

Built build(const Plan& plan, const BuildContext& context, const std::function<void(const std::string&)>& onCompile) {
  std::vector<Object> objects(plan.units.size());
  const auto bringUpToDate = [&](const auto& isWanted, std::span<const std::string> otherPtx) {
    std::vector<std::size_t> changed;
    for (std::size_t index = 0; index < objects.size(); ++index) {
      if (!isWanted(objects[index])) continue;
      const auto object = findCompiled(plan.units[index], context, otherPtx);
      if (!object) changed.push_back(index);
      objects[index] = object.value_or(Object{});
    }
    if (!changed.empty() && onCompile) onCompile(plan.units[changed.front()].source);
    compileEach(changed, plan, context, otherPtx, objects);
  };
  bringUpToDate([](const Object& /*object*/) { return true; }, {});

  std::vector<std::string> allPtx;
  for (const Object& object : objects) {
    if (!object.ptx.empty()) allPtx.push_back(object.ptx);
  }
  if (allPtx.size() > 1) bringUpToDate([](const Object& object) { return gainsFromOtherFiles(object.ptx); }, allPtx);

  Built built{link(plan, objects, context), plan.notes};
  for (const Object& object : objects) built.warnings += object.warnings;
  return built;
}

}  // namespace memlane::run
