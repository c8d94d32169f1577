// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <vector>

#include "core/record/address.h"

namespace memlane::record {

/// A set of addresses.
class RangeSet {
 public:
  /// Returns the parts that were not in it before.
  std::vector<Range> add(Range range);
  /// Returns the parts that were in it.
  std::vector<Range> remove(Range range);

 private:
  std::map<Address, Address> firstByEnd_;
};

}  // namespace memlane::record
