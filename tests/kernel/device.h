#pragma once

#include <cstring>

#include "core/emulator/kernel/launch.h"
#include "tests/support/scratch_folder.h"

namespace memlane::testing {

/// The PTX of a file in kernels/, as the build has made it: "language.debug" or "language.optimized".
inline const std::string& compiledKernels(const std::string& name) {
  static std::map<std::string, std::string> texts;
  if (!texts.contains(name)) texts[name] = contentsOf(std::filesystem::path(KERNELS_FOLDER) / (name + ".ptx"));
  return texts[name];
}

/// An emulated device with one module.
class Device {
 public:
  static constexpr std::uint64_t kCapacity = 1U << 30U;

  explicit Device(std::string_view ptx) { module.add(ptx); }

  /// Never written.
  Address allocate(std::uint64_t size, emulator::Rows rows = {}) {
    return memory.allocate(trace::MemoryKind::Device, size, rows)->range.address;
  }
  template <class T>
  Address upload(const std::vector<T>& values) {
    const Address address = allocate(values.size() * sizeof(T));
    memory.write(address, {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)});
    return address;
  }
  template <class T>
  std::vector<T> download(Address address, std::size_t count) {
    std::vector<T> values(count);
    memory.read(address, {reinterpret_cast<std::uint8_t*>(values.data()), count * sizeof(T)});
    return values;
  }

  /// Arguments are integers and addresses, each cut to its parameter's size.
  emulator::LaunchResult run(std::string_view name, unsigned blocks, unsigned threads,
                             const std::vector<std::uint64_t>& arguments = {}, emulator::Launch launch = {}) {
    launch.kernel = module.kernel(name);
    if (launch.kernel == nullptr) throw std::runtime_error("no kernel " + std::string(name));
    std::vector<std::uint8_t> bytes(launch.kernel->argumentBytes);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const emulator::KernelParameter parameter = launch.kernel->parameters.at(i);
      std::memcpy(&bytes[parameter.offset], &arguments[i], parameter.size);
    }
    launch.grid = {blocks, 1, 1};
    launch.block = {threads, 1, 1};
    launch.arguments = bytes;
    return processor.run(launch);
  }

  emulator::AddressSpace memory{kCapacity};
  emulator::Module module{memory};
  emulator::Processor processor{memory};
};

}  // namespace memlane::testing
