#include "core/gpu_checks/instrument/instrument.h"

#include <fmt/format.h>

#include "core/gpu_checks/instrument/twin.h"
#include "core/trace/codec.h"

namespace memlane::gpu_checks {
namespace {

bool isLibraryKernel(const ptx::Declaration& kernel) {
  return kernel.name.starts_with("_ZN3cub") || kernel.name.starts_with("_ZN6thrust");
}

std::string variableWith(const Description& description, std::string_view kernel) {
  trace::Bytes bytes;
  trace::Encoder(bytes).put(description);
  return fmt::format(".weak .global .b8 {}{}[{}] = {{{}}};\n", kernel, kDescriptionSuffix, bytes.size(),
                     fmt::join(bytes, ","));
}

}  // namespace

std::string checkedTwins(std::string_view ptx, std::string_view hooksPtx, const Linking& linking) {
  Hooks hooks(hooksPtx);
  Definitions definitions(ptx, linking.otherFiles);
  std::vector<const ptx::Declaration*> kernels;  // reading a body adds declarations
  for (const ptx::Declaration& declaration : definitions.home().declarations()) {
    if (declaration.kind == ptx::Declaration::Kind::Kernel && declaration.body && !isLibraryKernel(declaration))
      kernels.push_back(&declaration);
  }
  std::string twins;
  std::string descriptions;
  for (const ptx::Declaration* kernel : kernels) {
    Survey survey(*kernel, definitions);
    if (survey.description().refusal.empty()) twins += writeTwin(survey, hooks, linking.relocatable);
    descriptions += variableWith(survey.description(), kernel->name);
  }
  return (twins.empty() ? "" : hooks.support()) + twins + descriptions;
}

bool callsOtherFiles(std::string_view ptx) {
  const ptx::Module module(ptx);
  const auto isKernel = [](const ptx::Declaration& each) { return each.kind == ptx::Declaration::Kind::Kernel; };
  const auto isElsewhere = [](const ptx::Declaration& each) {
    return each.isCode() && each.linkage == ptx::Declaration::Linkage::External && !isSystemCall(each);
  };
  return std::ranges::any_of(module.declarations(), isKernel) &&
         std::ranges::any_of(module.declarations(), isElsewhere);
}

}  // namespace memlane::gpu_checks
