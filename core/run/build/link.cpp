#include "core/run/build/link.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/record/build_flags.h"
#include "core/run/build/cuda_libraries.h"
#include "core/run/build/nvcc.h"
#include "core/run/installation.h"
#include "core/symbols/elf_file.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEmulator = "libmemlane-emulator.so";

class Job {
 public:
  Job(const Plan& plan, std::span<const Object> objects, const BuildContext& context)
      : plan_(&plan), objects_(objects), context_(&context), given_(plan.prebuilt), forHost_(plan.link.forLinker) {
    for (const auto flag : record::kLinkerFlags) append(forHost_, {"-Xlinker", std::string(flag)});
    // memlane's libraries may have been built against a newer C library than a conda toolkit links with.
    append(forHost_, {"-pthread", "-Xlinker", "--allow-shlib-undefined"});
    for (const std::string& folder : plan.link.libraryFolders) append(forHost_, {"-L", folder});
    given_.push_back(installedPart("libmemlane-record.so"));
    if (isEmulated()) {
      given_.push_back(installedPart(kEmulator));
      forNvcc_ = {"--cudart=none", "--cudadevrt=none", "--no-device-link", "-ldl", "-lrt"};
    } else {
      given_.push_back(installedPart(record::kGpuArchive));
      forNvcc_ = {"-arch=" + context.target.gpuArchitecture};
      if (std::ranges::none_of(plan.units, [](const Unit& unit) { return unit.flags.relocatable; }) &&
          plan.prebuilt.empty()) {
        forNvcc_.emplace_back("--no-device-link");
      }
      for (const auto flag : record::kGpuLinkerFlags) append(forHost_, {"-Xlinker", std::string(flag)});
      searchAtRunTime(context.toolkit.folder("lib"));
    }
    for (const std::string& name : plan.link.libraries) {
      if (!(isEmulated() ? isCudaLibrary(name) : isCudaRuntime(name))) forNvcc_.push_back("-l" + name);
    }
  }

  [[nodiscard]] std::string key() const {
    Digest key = context_->toolkit.identity();
    for (std::size_t index = 0; index < objects_.size(); ++index) {
      key.add(objects_[index].path.filename().string()).add(std::to_string(plan_->units[index].library));
    }
    for (const fs::path& file : given_) key.addStamp(file);
    for (const fs::path& file : plan_->prebuilt) key.addContent(file);
    const Flags& flags = plan_->link;
    return key.add(forNvcc_).add(forHost_).add(flags.forNvcc).add(flags.forHost).add(flags.hostCompiler).name();
  }

  fs::path run(const std::string& name) {
    NvccCall call(*context_, plan_->link);
    stageObjects(call);
    stageGiven(call);
    const std::set<std::string> wanted = wantedCudaSymbols();
    if (isEmulated()) {
      if (!wanted.empty()) call.addForNvcc({call.stage("unsupported.c", unsupportedStubs(wanted))});
    } else {
      for (const std::string& symbol : wanted) {
        const std::string_view library = cudaLibraryOf(symbol).value_or("");
        const std::string flag = fmt::format("-l{}", library);
        if (!isCudaRuntime(library) && std::ranges::count(forNvcc_, flag) == 0) forNvcc_.push_back(flag);
      }
    }
    call.addForHost(forHost_);
    call.addForNvcc(forNvcc_);
    call.addForNvcc({"-o", call.staged("program")});
    call.run();
    return context_->cache->store(name, call.staged("program"));
  }

 private:
  [[nodiscard]] bool isEmulated() const { return context_->target.device == trace::DeviceKind::Emulated; }

  void searchAtRunTime(const fs::path& folder) { append(forHost_, {"-Xlinker", "-rpath", "-Xlinker", folder}); }

  /// A safe name for the linker's messages to show.
  static std::string stageLink(const NvccCall& call, const fs::path& file, std::string name, std::size_t index) {
    if (!isShellSafe(name) || name.find(',') != std::string::npos) name = "input" + file.extension().string();
    std::string link = call.staged(exists(fs::path(call.staged(name))) ? fmt::format("{}-{}", index, name) : name);
    create_symlink(file, link);
    return link;
  }

  void stageObjects(NvccCall& call) const {
    std::map<std::size_t, Words> libraries;
    for (std::size_t index = 0; index < objects_.size(); ++index) {
      const Unit& unit = plan_->units[index];
      const std::string name = fs::path(unit.source).filename().string() + ".o";
      libraries[unit.library].push_back(stageLink(call, objects_[index].path, name, index));
    }
    for (const auto& [library, members] : libraries) {
      if (library == 0) {
        call.addForNvcc(members);
        continue;
      }
      Command archive{{"ar", "qcs", call.staged(fmt::format("library-{}.a", library))}};
      append(archive.words, members);
      if (const CommandResult result = runCommand(archive); !result.succeeded) throw BuildError(result.output);
      call.addForNvcc({archive.words[2]});
    }
  }

  void stageGiven(NvccCall& call) {
    std::size_t index = objects_.size();
    for (const fs::path& file : given_) {
      if (file.extension() == ".o" || file.extension() == ".a") {
        call.addForNvcc({stageLink(call, file, file.filename(), index++)});
      } else {  // nvcc puts these before the objects that need them
        append(forHost_, {"-Wl,--push-state,--no-as-needed", "-Xlinker", file, "-Wl,--pop-state"});
        searchAtRunTime(file.parent_path());
      }
    }
  }

  /// The functions of NVIDIA's libraries that the program calls and nothing among the inputs defines.
  [[nodiscard]] std::set<std::string> wantedCudaSymbols() const {
    std::set<std::string> wanted;
    std::set<std::string> defined;
    const auto read = [&](const fs::path& file) {
      for (const symbols::ElfSymbol& symbol : symbols::ElfFile(file).symbols()) {
        if (!cudaLibraryOf(symbol.name)) continue;
        const bool registersBinary =
            symbol.name == "__cudaRegisterFatBinary" || symbol.name.starts_with("__cudaRegisterLinkedBinary");
        if (isEmulated() && registersBinary && !symbol.isDefined) {
          throw BuildError(file.string() +
                           " holds device code that was compiled elsewhere, which only a GPU can run. " +
                           "The emulated device needs its source.\n");
        }
        (symbol.isDefined ? defined : wanted).emplace(symbol.name);
      }
    };
    for (const Object& object : objects_) read(object.path);
    for (const fs::path& file : given_) read(file);
    std::erase_if(wanted, [&](const std::string& name) { return defined.contains(name); });
    return wanted;
  }

  /// With these the program links, and stops with the function's name only if it really calls one.
  static std::string unsupportedStubs(const std::set<std::string>& names) {
    std::string text = "void memlaneUnsupported(const char* name);\n";
    for (const std::string& name : names) {
      text += fmt::format("void {0}(void) {{ memlaneUnsupported(\"{0}\"); }}\n", name);
    }
    return text;
  }

  const Plan* plan_;
  std::span<const Object> objects_;
  const BuildContext* context_;
  std::vector<fs::path> given_;  ///< the user's prebuilt files, and memlane's own
  Words forHost_;
  Words forNvcc_;
};

}  // namespace

fs::path link(const Plan& plan, std::span<const Object> objects, const BuildContext& context) {
  Job job(plan, objects, context);
  const std::string key = job.key();
  if (auto program = context.cache->find(key)) return *program;
  fs::path program = job.run(key);
  context.cache->trim();
  return program;
}

}  // namespace memlane::run
