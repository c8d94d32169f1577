// SPDX-License-Identifier: MIT
// The experiments as memlane-lab carries them out. Each posts its own reply.
#pragma once

#include "core/lab/mailbox.h"

namespace memlane::lab {

enum class Health : std::uint8_t { Sound, Damaged };

Health perform(const RoundTrip& trip, const Mailbox& mailbox);
Health perform(const Diagonal& problem, const Mailbox& mailbox);
Health perform(const Eigenproblem& problem, const Mailbox& mailbox);

/// Makes `call` as it stands, whatever comes of it.
void copyAsEdited(void* host, void* device, const CopyCall& call);

/// Prints a line for each way to upload a large matrix: its name, a tab, and gigabytes a second.
void printUploadRates();

/// Performs the mailbox's experiment for each line of standard input, until that ends or one damages this process.
void serve(const Mailbox& mailbox);

}  // namespace memlane::lab
