// SPDX-License-Identifier: MIT
#include <cuda_runtime_api.h>

#include <cstdio>

#include "core/buffers/recorder_hooks.h"
#include "core/lab/program/experiments.h"

namespace memlane::lab {
namespace {

Health performNext(const Mailbox& mailbox) {
  try {
    return std::visit([&](const auto& experiment) { return perform(experiment, mailbox); }, mailbox.experiment());
  } catch (const std::exception& error) {
    mailbox.post(Reply{.error = error.what()});
    return Health::Damaged;
  }
}

}  // namespace

void serve(const Mailbox& mailbox) {
  cudaFree(
      nullptr);  // a GPU takes a second to start, which is better spent before the first request; that reports failure
  do {
    if (buffers::checkpoint != nullptr) buffers::checkpoint(std::string(kReady).c_str());
  } while (std::getchar() != EOF && performNext(mailbox) == Health::Sound);
}

}  // namespace memlane::lab
