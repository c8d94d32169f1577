#include "core/run/build/build.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/run/build/link.h"

namespace memlane::run {
namespace {

/// Throws the failure of the first unit that has one.
void compileEach(const std::vector<std::size_t>& indices, const Plan& plan, const BuildContext& context,
                 std::vector<Object>& objects) {
  std::vector<std::exception_ptr> failures(indices.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < indices.size(); at = next++) {
      try {
        objects[indices[at]] = compile(plan.units[indices[at]], context);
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
  std::vector<Object> objects;
  std::vector<std::size_t> changed;
  for (const Unit& unit : plan.units) {
    const auto object = findCompiled(unit, context);
    if (!object) changed.push_back(objects.size());
    objects.push_back(object.value_or(Object{}));
  }
  if (!changed.empty() && onCompile) onCompile(plan.units[changed.front()].source);
  compileEach(changed, plan, context, objects);

  Built built{link(plan, objects, context), plan.notes};
  for (const Object& object : objects) built.warnings += object.warnings;
  return built;
}

}  // namespace memlane::run
