// SPDX-License-Identifier: MIT
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace memlane::record {

/// The rank that a launcher such as mpirun, srun or torchrun gave this process.
inline std::optional<std::uint32_t> rankInEnvironment() {
  // A launcher that is started by another comes before that one.
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "RANK", "PMIX_RANK", "PMI_RANK",
                               "PALS_RANKID", "SLURM_PROCID"}) {
    const char* value = std::getenv(variable);
    const std::string_view text = value != nullptr ? value : "";
    if (std::uint32_t rank = 0; std::from_chars(text.begin(), text.end(), rank).ec == std::errc()) return rank;
  }
  return std::nullopt;
}

}  // namespace memlane::record
