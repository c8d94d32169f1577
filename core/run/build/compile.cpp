// nvcc compiles a staged file of one line, which includes the user's. So the preprocessor alone meets the user's names,
// and it puts them in messages, debug information and PTX.
#include "core/run/build/compile.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <random>

#include "core/record/build_flags.h"
#include "core/record/inline_shadow.h"
#include "core/run/build/checked_kernels.h"
#include "core/run/installation.h"
#include "core/run/run.h"
#include "core/symbols/file_text.h"
#include "core/symbols/source_files.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

constexpr int kEmulatedArchitecture = 80;  // whatever -arch says: CUB picks kernels by what the device reports

std::string includeLine(const std::string& path) {
  if (path.find_first_of("\"\r\n") == std::string::npos) return "#include \"" + path + "\"\n";
  if (path.find_first_of(">\r\n") == std::string::npos) return "#include <" + path + ">\n";
  throw RequestError("the compiler cannot open " + path + "; rename it");
}

/// All that is handed to the compiler for one unit, but for the staging folder.
class Job {
 public:
  Job(const Unit& unit, const BuildContext& context, std::span<const std::string> otherPtx)
      : unit_(&unit),
        context_(&context),
        otherPtx_(otherPtx),
        root_(unit.folder == context.folder ? fs::path(symbols::kStartFolder) : unit.folder / ""),
        isEmulatedCuda_(unit.language == Language::Cuda && context.target.device == trace::DeviceKind::Emulated) {
    for (const std::string& header : unit.flags.preIncludes) {
      text_ += includeLine(exists(unit.folder / header) ? (root_ / header).string() : header);
    }
    text_ += includeLine(root_ / unit.source);
    if (isEmulatedCuda_) registration_ = symbols::fileText(installedPart("registration.h")).value_or("");
    chooseHostFlags();
    chooseNvccFlags();
    key_ = context.toolkit.identity();
    key_.add(text_).addContent(unit.folder / unit.source).add(extension()).add(unit.flags.macros);
    key_.add(forNvcc_).add(forHost_).add(unit.flags.forNvcc).add(unit.flags.forHost).add(unit.flags.hostCompiler);
    key_.add(registration_);
    if (getsChecks()) addChecksToKey(key_);
    for (const std::string& ptx : otherPtx) key_.add(ptx);
  }

  [[nodiscard]] std::optional<Object> find() const {
    const auto inputs = context_->cache->read(key_.name(".inputs"));
    if (!inputs) return std::nullopt;
    const Digest key = keyWith(splitQuoted(*inputs));
    const auto object = context_->cache->find(key.name(".o"));
    if (!object) return std::nullopt;
    return Object{*object, context_->cache->read(key.name(".log")).value_or(""),
                  context_->cache->read(key.name(".ptx")).value_or("")};
  }

  [[nodiscard]] Object run() const {
    NvccCall call(*context_, unit_->flags);
    // nvcc derives the names of file-local device symbols from this one.
    const std::string stem = "unit" + key_.name().substr(0, 8);
    const std::string source = call.stage(stem + extension(), text_);
    call.addForNvcc(forNvcc_);
    call.addForNvcc({"--keep", "--keep-dir", call.staged(""), "-c", source, "-o", call.staged("unit.o")});
    call.addForHost(forHost_);
    call.addForHost({"-include", call.stage("macros.h", macros())});
    call.setVariable("SUNPRO_DEPENDENCIES", call.staged("inputs"));  // each pass of g++ adds the files that it read
    if (isEmulatedCuda_) {
      std::ignore = call.stage("crt/host_runtime.h", fmt::format("#define MEMLANE_PTX_FILE \"{}\"\n{}",
                                                                 call.staged(stem + ".ptx"), registration_));
    }
    auto [warnings, ptx] =
        getsChecks() ? compileWithChecks(call, call.staged(stem + ".ptx"), unit_->flags.relocatable, otherPtx_)
                     : CheckedCompilation{call.run()};
    if (!unit_->flags.relocatable) ptx.clear();

    Words inputs = prerequisites(symbols::fileText(call.staged("inputs")).value_or(""));
    std::erase_if(inputs, [&](const std::string& input) { return call.isStaged(input); });
    Digest key = keyWith(inputs);
    if (inputs.empty() || changedSince(source, inputs)) key.add(std::to_string(std::random_device()()));
    if (!warnings.empty()) context_->cache->write(key.name(".log"), warnings);
    if (!ptx.empty()) context_->cache->write(key.name(".ptx"), ptx);
    context_->cache->write(key_.name(".inputs"), joinQuoted(inputs));
    return {context_->cache->store(key.name(".o"), call.staged("unit.o")), warnings, ptx};
  }

 private:
  [[nodiscard]] bool getsChecks() const { return unit_->language == Language::Cuda && !isEmulatedCuda_; }

  void chooseHostFlags() {
    const Flags& flags = unit_->flags;
    forHost_.assign(record::kHostCompilerFlags.begin(), record::kHostCompilerFlags.end());
    if (!flags.optimisation.empty() && flags.optimisation != "0" && record::canCheckInline()) {
      forHost_.insert(forHost_.end(), record::kInlineCheckFlags.begin(), record::kInlineCheckFlags.end());
    }
    forHost_.emplace_back("-gdwarf-4");  // given version 5, ld names the staged file in its messages
    forHost_.push_back("-O" + (flags.optimisation.empty() ? "0" : flags.optimisation));
    if (fs::path(unit_->source).is_relative()) forHost_.push_back("-fmacro-prefix-map=" + root_.string() + "=");
    for (const auto& folder : flags.includeFolders) append(forHost_, {"-I", root_ / folder});
    for (const auto& folder : flags.quoteFolders) append(forHost_, {"-iquote", root_ / folder});
    for (const auto& folder : flags.systemFolders) append(forHost_, {"-isystem", root_ / folder});
    const bool isCppStandard = flags.standard.find("++") != std::string::npos;
    if (!flags.standard.empty() && unit_->language == (isCppStandard ? Language::Cpp : Language::C)) {
      forHost_.push_back("-std=" + flags.standard);
    }
  }

  void chooseNvccFlags() {
    const Flags& flags = unit_->flags;
    forNvcc_ = {"-g"};
    if (unit_->language != Language::Cuda) return;
    if (const std::size_t year = flags.standard.find("++"); year != std::string::npos) {
      forNvcc_.push_back("-std=c" + flags.standard.substr(year));
    }
    if (flags.relocatable) forNvcc_.emplace_back("-rdc=true");
    if (isEmulatedCuda_) {
      append(forNvcc_, {"-G", fmt::format("-arch=compute_{}", kEmulatedArchitecture)});
    } else {
      append(forNvcc_, {"-lineinfo", "-arch=" + context_->target.gpuArchitecture});
    }
  }

  [[nodiscard]] std::string extension() const {
    if (unit_->language == Language::Cuda) return ".cu";
    return unit_->language == Language::Cpp ? ".cpp" : ".c";
  }

  /// The last pass over a .cu file reads text in which they are expanded already.
  [[nodiscard]] std::string macros() const {
    const std::string& lines = unit_->flags.macros;
    return unit_->language == Language::Cuda ? "#ifdef __CUDACC__\n" + lines + "#endif\n" : lines;
  }

  [[nodiscard]] fs::path located(std::string_view input) const {
    if (input.starts_with(symbols::kStartFolder)) input.remove_prefix(symbols::kStartFolder.size());
    return context_->folder / input;
  }

  [[nodiscard]] Digest keyWith(const Words& inputs) const {
    std::vector<fs::path> ownFolders = {(unit_->folder / unit_->source).parent_path()};
    for (const auto& folder : unit_->flags.includeFolders) ownFolders.push_back(unit_->folder / folder);
    Digest key = key_;
    for (const std::string& input : inputs) {
      key.add(input).addContent(located(input));
      for (const fs::path& folder : ownFolders) {  // a new header may hide the one that was read
        std::error_code ignored;
        key.add(exists(folder / fs::path(input).filename(), ignored) ? "+" : "-");
      }
    }
    return key;
  }

  /// An input that was saved while the compiler ran may not be the one that it read.
  [[nodiscard]] bool changedSince(const fs::path& earlier, const Words& inputs) const {
    const auto changeTime = [](const fs::path& file) {
      struct stat status{};
      ::stat(file.c_str(), &status);
      return std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    };
    const auto start = changeTime(earlier);
    return std::ranges::any_of(inputs, [&](const std::string& input) { return changeTime(located(input)) > start; });
  }

  const Unit* unit_;
  const BuildContext* context_;
  std::span<const std::string> otherPtx_;
  fs::path root_;  ///< what the compiler is told that relative paths count from
  bool isEmulatedCuda_;
  std::string text_;
  std::string registration_;
  Words forNvcc_;
  Words forHost_;
  Digest key_;  ///< of all but the headers
};

}  // namespace

std::optional<Object> findCompiled(const Unit& unit, const BuildContext& context,
                                   std::span<const std::string> otherPtx) {
  return Job(unit, context, otherPtx).find();
}

Object compile(const Unit& unit, const BuildContext& context, std::span<const std::string> otherPtx) {
  return Job(unit, context, otherPtx).run();
}

}  // namespace memlane::run
