// What a kernel and the functions that it calls do, as far as that decides how they are checked.
#pragma once

#include <map>

#include "core/gpu_checks/description.h"
#include "core/gpu_checks/instrument/accesses.h"
#include "core/gpu_checks/instrument/definitions.h"

namespace memlane::gpu_checks {

class Survey {
 public:
  Survey(const ptx::Declaration& kernel, Definitions& definitions);

  [[nodiscard]] const ptx::Declaration& kernel() const { return *functions_.front(); }
  /// The kernel, and then the functions that it may call and that get twins too.
  [[nodiscard]] const std::vector<const ptx::Declaration*>& functions() const { return functions_; }
  /// The one among them that a call goes to, or null.
  [[nodiscard]] const ptx::Declaration* definitionFor(const ptx::Instruction& call) const;
  /// In the order of the description's.
  [[nodiscard]] const std::vector<const ptx::Declaration*>& sharedVariables() const { return shared_; }
  /// kUnknownVariable unless it is a shared one.
  [[nodiscard]] std::uint32_t indexOf(const ptx::Declaration* variable) const;
  /// How many the description will have.
  [[nodiscard]] std::size_t siteCount() const { return sites_; }
  [[nodiscard]] const Description& description() const { return description_; }

  /// The index in Launch::pointers for addresses that derive from these; none if there are too many.
  std::optional<std::uint32_t> addPointer(const std::vector<Argument>& arguments);
  /// Adds a site to the description. `constant` may be null.
  Access addSite(const ptx::Function& function, ptx::LocationId location, const MemoryInstruction& access,
                 std::uint32_t root, const ptx::Declaration* constant);

  /// Adds one for an assertion or a trap, and returns its index.
  std::uint32_t addSite(const ptx::Function& function, ptx::LocationId location, std::string condition);

 private:
  void visit(const ptx::Declaration& function);
  void inspect(const ptx::Instruction& instruction, const ptx::Declaration& function);
  void inspectCall(const ptx::Instruction& call);
  void inspectOperand(const ptx::Operand& operand, const ptx::Declaration& function);
  std::uint32_t placeOf(const ptx::Function& function, ptx::LocationId location);

  Definitions* definitions_;
  std::vector<const ptx::Declaration*> functions_;
  std::vector<const ptx::Declaration*> callers_;  ///< of the function that is being visited
  std::vector<const ptx::Declaration*> shared_;
  std::size_t sites_ = 0;
  bool followsRaces_ = true;  ///< false if barriers cannot all be counted
  Description description_;
  std::map<std::pair<const ptx::Function*, ptx::LocationId>, std::uint32_t> places_;
  std::map<std::pair<std::string_view, std::uint32_t>, std::uint32_t> lines_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> loads_;  ///< by line and root
};

}  // namespace memlane::gpu_checks
