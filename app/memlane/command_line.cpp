// The one file that knows CLI11, which is slow to compile.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <iostream>
#include <ranges>

#include "app/memlane/commands.h"
#include "app/memlane/lab.h"
#include "core/rules/catalog.h"
#include "core/run/build/plan.h"

namespace memlane::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  memlane                                 open the window, on the lessons
  memlane run program.cu                  build it, run it and name its memory mistakes
  memlane run program.cu --open           and show them
  memlane run --build make ./app -- data  the same for a project with a Makefile
  memlane explain pitch-mismatch          what a finding means
  memlane export run.mlane -o figure.svg  draw a run that was kept with -o
  memlane doctor                          what works on this machine

`memlane COMMAND --help` lists a command's options.)";

constexpr const char* kRunExamples = R"(What to run, one of:
  SOURCE... [FLAG...] [-- ARGUMENT...]       .cu, .cpp and .c files, with nvcc's flags (-I -D -l -L -O -std -rdc ...)
  --build COMMAND PROGRAM [-- ARGUMENT...]   a project with a build of its own
  PROGRAM [-- ARGUMENT...]                   a ready-made program; needs a GPU

Examples:
  memlane run main.cu kernels.cu -Iinclude -DSIZE=64 -- input.txt
  memlane run --build "cmake --build build" build/app
  memlane run --timeout 20 --fail-on warning --json result.json submission.cu

Exit status: 0 all is well; 1 an error was found; 2 memlane could not do the job;
3 no error was found, but the program failed or was cut short.)";

constexpr const char* kLabExamples = R"(Examples:
  memlane lab --rows 6 --columns 5 --host jagged --layout pitched -o lab.mlane
  memlane lab --rows 6 --columns 5 --mistake swapped-pitches --save swapped.cu)";

/// memlane-gui reads their arguments itself.
constexpr auto kWindowCommands = std::to_array<std::pair<const char*, const char*>>({
    {"open", "Open the window on a source, a trace, a lesson or a matrix"},
    {"export", "Draw a trace or a lesson into a picture, with no display"},
});

std::string checkRule(const std::string& name) {
  return rules::findRule(name) != nullptr ? "" : "there is no rule called " + name + "; `memlane explain` lists them";
}

template <class Choice>
void addChoice(CLI::App& command, const std::string& name, Choice& choice, const std::map<std::string, Choice>& choices,
               const std::string& description) {
  command
      .add_option_function<std::string>(
          name, [&choice, choices](const std::string& word) { choice = choices.at(word); }, description)
      ->check(CLI::IsMember(choices).description(""))
      ->type_name(fmt::format("{}", fmt::join(std::views::keys(choices), "|")));
}

void addDeviceOption(CLI::App& command, run::DeviceChoice& device) {
  using enum run::DeviceChoice;
  addChoice(command, "--device", device, {{"auto", Auto}, {"gpu", Gpu}, {"emulated", Emulated}},
            "Where kernels run; auto takes the GPU if there is one");
}

void addReportOptions(CLI::App& command, ReportOptions& options) {
  command.add_option("--json", options.json, "Write the findings as JSON")->type_name("FILE");
  command.add_option("--sarif", options.sarif, "Write the findings as SARIF")->type_name("FILE");
  command.add_option("--ignore", options.rules.ignoredRules, "Leave out a rule's findings; may be repeated")
      ->type_name("RULE")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(checkRule);
  command.add_flag_callback(
      "--no-inline-ignores", [&options] { options.rules.inlineIgnores = false; },
      "Disregard `// memlane: ignore RULE` comments");
  addChoice(command, "--fail-on", options.failOn,
            {{"error", rules::Severity::Error}, {"warning", rules::Severity::Warning}},
            "The mildest finding that gives exit status 1");
}

CLI::App& addRun(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Run a CUDA program and name its memory mistakes");
  run::Request& request = options.request;
  command.footer(kRunExamples)->allow_extras();
  addDeviceOption(command, request.device);
  command.add_option("--build", request.buildCommand, "The command that builds PROGRAM")->type_name("COMMAND");
  command
      .add_option_function<std::string>(
          "-o", [&request](const std::string& path) { request.trace = path; }, "Keep the trace")
      ->type_name("RUN.mlane");
  command.add_flag("--open", options.open, "Show the run in the window afterwards");
  command
      .add_option_function<double>(
          "--timeout", [&request](double seconds) { request.timeout.emplace(seconds); },
          "Stop the program after this long")
      ->check(CLI::Range(0.001, 1e7).description(""))
      ->type_name("SECONDS");
  command.add_option("--device-memory", request.deviceMemory, "The emulated device's memory, such as 512M or 8G")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 40).description(""))
      ->type_name("SIZE");
  command.add_option("--trace-limit", request.traceLimit, "A trace's size before compression; 1G unless given")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(run::kSmallestTraceLimit, run::kUsualTraceLimit).description(""))
      ->type_name("SIZE");
  addReportOptions(command, options.report);
  return command;
}

template <class Table, class Choice>
void addChoiceFrom(const Table& table, Choice Table::value_type::* value, CLI::App& command, const std::string& name,
                   Choice& choice, const std::string& description) {
  std::map<std::string, Choice> choices;
  for (const auto& entry : table) choices.emplace(entry.name, entry.*value);
  addChoice(command, name, choice, choices, description);
}

void addExperimentOptions(CLI::App& command, ExperimentOptions& options) {
  addDeviceOption(command, options.device);
  command.add_option("-o", options.trace, "Keep the trace")->type_name("RUN.mlane");
  command.add_option("--json", options.report.json, "Write the findings as JSON")->type_name("FILE");
}

CLI::App& addLab(CLI::App& app, LabOptions& options) {
  using buffers::Memory;
  using layout::KindInfo;
  CLI::App& command = *app.add_subcommand("lab", "Copy a matrix to the device and back, in layouts of your choice");
  command.footer(kLabExamples);
  lab::RoundTrip& trip = options.trip;
  const auto count = CLI::Range(std::int64_t{1}, std::numeric_limits<std::int64_t>::max()).description("");
  command.add_option("--rows", trip.rows, "Rows, in each slice")->required()->check(count)->type_name("N");
  command.add_option("--columns", trip.columns, "Columns")->required()->check(count)->type_name("N");
  command.add_option("--depth", trip.depth, "Slices; makes a pitched block 3D")->check(count)->type_name("N");
  addChoiceFrom(layout::elements(), &layout::ElementInfo::element, command, "--type", trip.element,
                "The element; float unless given");
  addChoiceFrom(layout::kinds(), &KindInfo::kind, command, "--host", trip.host, "The host's layout; flat unless given");
  addChoiceFrom(layout::kinds(), &KindInfo::kind, command, "--layout", trip.device,
                "The device's layout; pitched unless given");
  addChoice(command, "--memory", trip.memory,
            {{"pageable", Memory::Pageable}, {"pinned", Memory::Pinned}, {"managed", Memory::Managed}},
            "The kind of host memory");
  command.add_flag("--ragged", trip.ragged, "Give the rows different lengths");
  std::map<std::string, const lab::Mistake*> mistakes;
  for (const lab::Mistake& mistake : lab::mistakes()) mistakes.emplace(mistake.name, &mistake);
  addChoice(command, "--mistake", options.mistake, mistakes, "Make a classic mistake, in the layouts that it needs");
  for (const char* layout : {"--host", "--layout", "--depth", "--ragged"})
    command.get_option("--mistake")->excludes(layout);
  command.add_option("--pitch-alignment", options.pitchAlignment, "A model for the emulated device; GPUs use 512")
      ->type_name("BYTES");
  command.add_flag("--rates", options.measuresRates, "Measure upload rates too; needs a GPU");
  command.add_option("--save", options.program, "Write a CUDA program that does the same")->type_name("FILE.cu");
  addExperimentOptions(command, options);
  return command;
}

CLI::App& addKernel(CLI::App& app, const std::string& name, const std::string& description, KernelOptions& options) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.add_option("matrix", options.matrix, "Matrix Market, NPY, CSV, TSV or plain numbers")
      ->required()
      ->type_name("FILE");
  addExperimentOptions(command, options);
  return command;
}

void addLessons(CLI::App& app, LessonOptions& options, int& status) {
  CLI::App& command = *app.add_subcommand("lessons", "List the lessons, record one, or join several into a lecture");
  command.require_subcommand(0, 1)->callback(
      [&] { status = command.get_subcommands().empty() ? listLessons() : status; });
  CLI::App& record = *command.add_subcommand("record", "Build and run a lesson's source, and store the runs");
  record.add_option("source", options.source, "A CUDA program with //: captions")->required()->type_name("FILE.cu");
  record.add_option("-o", options.output, "Beside the source unless given")->type_name("FILE.mlesson");
  record.callback([&] { status = recordLesson(options.source, options.output); });
  CLI::App& join = *command.add_subcommand("join", "Put lessons into one file, in order");
  join.add_option("lessons", options.parts, "Each is lesson:NAME or a file")->required()->type_name("LESSON");
  join.add_option("--title", options.title, "The lecture's title")->type_name("TEXT");
  join.add_option("-o", options.output, "The lecture")->required()->type_name("FILE.mlesson");
  join.callback([&] { status = joinLessons(options.parts, options.title, options.output); });
}

int dispatch(const std::vector<std::string>& words) {
  const auto isFirstWord = [&](const auto& command) { return words[0] == command.first; };
  if (words.empty() || std::ranges::any_of(kWindowCommands, isFirstWord)) becomeWindow(words);
  if (std::error_code ignored; run::languageOf(words[0]) && std::filesystem::exists(words[0], ignored)) {
    throw run::RequestError("a command comes first, as in: memlane run " + words[0]);
  }

  CLI::App app("memlane: a visual debugger for CUDA host and device memory", "memlane");
  app.set_version_flag("--version", "memlane " MEMLANE_VERSION);
  app.require_subcommand(0, 1)->get_formatter()->column_width(36);
  int status = 0;

  RunOptions runOptions;
  CLI::App& runCommand = addRun(app, runOptions);
  runCommand.callback([&] {
    runOptions.inputs = runCommand.remaining();
    status = run(runOptions);
  });

  std::string trace;
  ReportOptions reportOptions;
  CLI::App& reportCommand = *app.add_subcommand("report", "Report on a trace that was recorded earlier");
  reportCommand.add_option("trace", trace, "From `memlane run -o`")->required()->type_name("RUN.mlane");
  reportCommand.add_flag("--steps", reportOptions.steps, "Print a step a line on standard output");
  addReportOptions(reportCommand, reportOptions);
  reportCommand.callback([&] { status = report(trace, reportOptions); });

  for (const auto& [name, description] : kWindowCommands) app.add_subcommand(name, description);

  LabOptions labOptions;
  addLab(app, labOptions).callback([&] { status = roundTrip(labOptions); });
  KernelOptions kernelOptions;
  addKernel(app, "diagonal", "Print a matrix's diagonal, found by a CSR kernel", kernelOptions).callback([&] {
    status = diagonal(kernelOptions);
  });
  addKernel(app, "eigen", "Print the eigenvalues of a symmetric or Hermitian matrix, ascending", kernelOptions)
      .callback([&] { status = eigen(kernelOptions); })
      ->add_option("--vectors", kernelOptions.vectors, "Write the eigenvectors, one a column: .mtx, .npy, .csv or text")
      ->type_name("FILE");

  LessonOptions lessonOptions;
  addLessons(app, lessonOptions, status);

  std::string rule;
  CLI::App& explainCommand = *app.add_subcommand("explain", "Explain a rule, or list them all");
  explainCommand.add_option("rule", rule, "As named in a finding")->type_name("RULE")->check(checkRule);
  explainCommand.callback([&] { status = explain(rule); });

  bool fetchesNvcc = false;
  CLI::App& doctorCommand = *app.add_subcommand("doctor", "Say what works on this machine, and how to mend the rest");
  doctorCommand.add_flag("--fetch-nvcc", fetchesNvcc, "First fetch a CUDA toolkit into your home folder");
  doctorCommand.callback([&] { status = doctor(fetchesNvcc); });

  app.footer(kExamples);  // last, or each subcommand would inherit it

  const auto end = words[0] == "run" ? std::ranges::find(words, "--") : words.end();
  if (end != words.end()) runOptions.request.arguments.assign(end + 1, words.end());
  try {
    if (words[0] == "help") throw CLI::CallForHelp();
    app.parse(std::vector(std::make_reverse_iterator(end), words.rend()));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw run::RequestError(std::string(error.what()) + " (see --help)");
  }
  return status;
}

}  // namespace

int runCommandLine(const std::vector<std::string>& words) {
  try {
    const int status = dispatch(words);
    flushOutput();
    return status;
  } catch (const std::bad_alloc&) {
    std::cerr << "memlane: there is not enough memory\n";
    return kCannotDoTheJob;
  } catch (const std::exception& error) {
    std::cerr << "memlane: " << error.what() << '\n';
    return kCannotDoTheJob;
  }
}

}  // namespace memlane::cli
