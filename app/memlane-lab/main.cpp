// SPDX-License-Identifier: MIT
#include <cstdio>

#include "core/lab/program/experiments.h"

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("this program is started by memlane; try `memlane lab --help`");
  if (argv[1] == std::string_view("--rates")) {
    memlane::lab::printUploadRates();
  } else {
    memlane::lab::serve(memlane::lab::Mailbox(argv[1]));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
