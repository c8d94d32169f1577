// SPDX-License-Identifier: MIT
// The routines of cuBLAS and cuSOLVER whose operands are checked on a GPU.
#pragma once

#include <span>
#include <string_view>

#include "core/trace/calls.h"

namespace memlane::record::cupti {

/// All their parameters are integers or pointers, and so are passed alike.
inline constexpr std::size_t kMostParameters = 16;
using Arguments = std::array<std::uint64_t, kMostParameters>;

class Routine {
 public:
  /// None unless `function` is one of them. Its text must stay.
  static std::optional<Routine> named(std::string_view function);

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::size_t parameterCount() const { return parameters_.size(); }
  /// `scalarsOnDevice` is cuBLAS's pointer mode.
  [[nodiscard]] trace::LibraryCall describe(const Arguments& arguments, bool scalarsOnDevice) const;

  class Operands;

 private:
  std::string_view name_;
  char type_ = 'S';
  std::vector<std::string_view> parameters_;
  void (*declare_)(Operands&) = nullptr;
};

}  // namespace memlane::record::cupti
