#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "app/memlane/commands.h"
#include "core/record/drain/child.h"
#include "core/run/build/toolkit.h"
#include "core/run/checkup.h"

namespace memlane::cli {
namespace {

void fetchNvcc() {
  record::Child fetch(
      {.command = run::Toolkit::fetchCommand(), .environment = record::ownEnvironment(), .output = STDERR_FILENO});
  if (fetch.wait() != 0) throw run::RequestError("nvcc could not be fetched");
}

}  // namespace

void offerNvcc() {
  if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDERR_FILENO) == 0 || run::Toolkit::find()) return;
  fmt::print(stderr, "memlane: {} [y/N] ", run::Toolkit::fetchQuestion());
  std::string answer;
  std::getline(std::cin, answer);
  if (answer.starts_with('y') || answer.starts_with('Y')) fetchNvcc();
}

int doctor(bool fetchesNvcc) {
  if (fetchesNvcc) fetchNvcc();
  bool isWell = true;
  for (const run::Check& check : run::checkMachine()) {
    const char* verdict = check.isNeeded ? "FAIL" : "no";
    fmt::print("{:6}{:17}{}\n", check.works ? "ok" : verdict, check.subject, check.finding);
    if (!check.remedy.empty()) fmt::print("{:23}{}\n", "", check.remedy);
    isWell = isWell && (check.works || !check.isNeeded);
  }
  return isWell ? 0 : 1;
}

}  // namespace memlane::cli
