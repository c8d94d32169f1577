// The subcommands. Each returns the exit status, and throws what keeps it from doing its job.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/rules/diagnose.h"
#include "core/run/run.h"

namespace memlane::cli {

inline constexpr int kCannotDoTheJob = 2;

struct ReportOptions {
  std::string json;
  std::string sarif;
  bool steps = false;
  rules::Options rules;
  rules::Severity failOn = rules::Severity::Error;
};

struct RunOptions {
  run::Request request;
  std::vector<std::string> inputs;  ///< sources and flags, or the program
  bool open = false;
  ReportOptions report;
};

/// The trace of one of a run's processes.
struct ProcessTrace {
  std::filesystem::path path;
  std::string process;  ///< "process 2", "rank 3"; empty if it is the only one
  std::string program;  ///< empty if not known
  bool isKept = false;
};

struct LessonOptions {
  std::string source;
  std::vector<std::string> parts;
  std::string title;
  std::string output;
};

int runCommandLine(const std::vector<std::string>& words);

int run(RunOptions options);
int report(const std::filesystem::path& trace, const ReportOptions& options);
/// On each in turn, and with one JSON and one SARIF file for all.
int report(const std::vector<ProcessTrace>& traces, const ReportOptions& options);
/// With no rule, lists them all.
int explain(const std::string& rule);
int doctor(bool fetchesNvcc);
int listLessons();
/// With no output, the lesson goes beside its source.
int recordLesson(const std::filesystem::path& source, std::filesystem::path output);
int joinLessons(const std::vector<std::string>& names, const std::string& title, const std::filesystem::path& output);
/// A line for each of these rules that has a lesson, with the command that opens it.
std::string lessonLinks(const std::vector<std::string_view>& rules);
/// If there is no nvcc and someone is at the terminal, asks whether to fetch one.
void offerNvcc();

/// Replaces this process by memlane-gui.
[[noreturn]] void becomeWindow(const std::vector<std::string>& arguments);
/// Shows the trace in memlane-gui until that is closed.
void showInWindow(const std::filesystem::path& trace);

/// A file with no name, which cannot be left behind however memlane ends.
std::filesystem::path namelessFile();
/// Throws if writing `output` would destroy `input`.
void refuseToOverwrite(const std::filesystem::path& output, const std::filesystem::path& input);
/// True if standard error is a terminal that takes escape codes.
bool reportsToTerminal();
/// Call it before writing to standard error. Throws if any of standard output could not be written.
void flushOutput();

}  // namespace memlane::cli
