// Runs the probes on a real GPU, and prints what belongs in recorded/probes.txt.
//   record_probes LANGUAGE.ptx [RAW]
// LANGUAGE.ptx is the optimised build of kernels/language.cu. RAW receives every result, for looking into a difference.
#include <cuda.h>

#include <fstream>
#include <iostream>

#include "core/ptx/module.h"
#include "tests/kernel/probes.h"
#include "tests/support/scratch_folder.h"

namespace memlane::testing {
namespace {

void check(CUresult result, const std::string& what) {
  const char* name = nullptr;
  cuGetErrorName(result, &name);
  if (result != CUDA_SUCCESS) throw std::runtime_error(what + ": " + (name != nullptr ? name : "no driver"));
}

class Recorder {
 public:
  explicit Recorder(const char* rawPath) : raw_(rawPath, std::ios::binary) {
    CUdevice device = 0;
    CUcontext context = nullptr;
    check(cuInit(0), "starting");
    check(cuDeviceGet(&device, 0), "finding a GPU");
    check(cuDevicePrimaryCtxRetain(&context, device), "making a context");
    check(cuCtxSetCurrent(context), "making a context");
    check(cuMemAlloc(&operands_, kOperandsInThread * kResultBytes), "allocating");
    check(cuMemAlloc(&results_, kResultBytes), "allocating");
    std::array<char, 256> name{};
    check(cuDeviceGetName(name.data(), name.size(), device), "naming the GPU");
    std::cout << "# Written by record_probes on an " << name.data() << ".\n" << std::hex;
  }

  void load(const std::string& ptx) { check(cuModuleLoadData(&module_, ptx.c_str()), "loading a module"); }

  void record(const Probe& probe, const std::string& kernel) {
    CUfunction function = nullptr;
    check(cuModuleGetFunction(&function, module_, kernel.c_str()), probe.code);
    check(cuMemcpyHtoD(operands_, probeOperands(probe).data(), kOperandsInThread * kResultBytes), probe.code);
    check(cuMemsetD8(results_, 0, kResultBytes), probe.code);
    std::array<void*, 2> arguments{&operands_, &results_};
    check(cuLaunchCooperativeKernel(function, kProbeBlocks, 1, 1, kProbeBlockSize, 1, 1, kProbeSharedBytes, nullptr,
                                    arguments.data()),
          probe.code);
    std::vector<std::uint64_t> results(kProbeThreads);
    check(cuMemcpyDtoH(results.data(), results_, kResultBytes), probe.code);
    raw_.write(reinterpret_cast<const char*>(results.data()), kResultBytes);
    std::cout << probe.name() << " =";
    for (const std::uint64_t value : summarize(probe, results)) std::cout << ' ' << value;
    std::cout << std::endl;  // NOLINT(performance-avoid-endl): the next kernel may hang
  }

 private:
  static constexpr std::size_t kResultBytes = kProbeThreads * sizeof(std::uint64_t);

  std::ofstream raw_;
  CUmodule module_ = nullptr;
  CUdeviceptr operands_ = 0;
  CUdeviceptr results_ = 0;
};

void recordAll(const std::string& language, const char* rawPath) {
  Recorder recorder(rawPath);
  const std::vector<Probe> probes = instructionProbes();
  recorder.load(probeModule(probes));
  for (std::size_t i = 0; i < probes.size(); ++i) recorder.record(probes[i], "probe" + std::to_string(i));
  recorder.load(language);
  const ptx::Module module(language);
  for (const ptx::Declaration& declaration : module.declarations()) {
    const std::string name(declaration.name);
    if (declaration.kind == ptx::Declaration::Kind::Kernel) recorder.record(languageProbe(name), name);
  }
}

}  // namespace
}  // namespace memlane::testing

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: record_probes LANGUAGE.ptx [RAW]");
  memlane::testing::recordAll(memlane::testing::contentsOf(argv[1]), argc > 2 ? argv[2] : "/dev/null");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
