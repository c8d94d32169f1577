// The subcommands that run memlane-lab.
#pragma once

#include "app/memlane/commands.h"
#include "core/lab/mistakes.h"

namespace memlane::cli {

struct ExperimentOptions {
  run::DeviceChoice device = run::DeviceChoice::Auto;
  std::string trace;
  ReportOptions report;
};

struct LabOptions : ExperimentOptions {
  lab::RoundTrip trip;
  const lab::Mistake* mistake = nullptr;
  std::uint64_t pitchAlignment = 0;
  bool measuresRates = false;
  std::string program;
};

struct KernelOptions : ExperimentOptions {
  std::string matrix;
  std::string vectors;
};

int roundTrip(const LabOptions& options);
int diagonal(const KernelOptions& options);
int eigen(const KernelOptions& options);

}  // namespace memlane::cli
