#pragma once

#include "core/lab/lab_process.h"
#include "core/matrix/matrix.h"

namespace memlane::lab {

inline constexpr std::uint64_t kMostRows = 1 << 16;  ///< in all slices together
inline constexpr std::uint64_t kMostBytes = 1 << 30;

/// Throws MatrixError for a matrix that has no such experiment.
Diagonal diagonalOf(const matrix::Matrix& matrix);
Eigenproblem eigenproblemOf(const matrix::Matrix& matrix);
/// A Reply's values or vectors.
std::span<const double> doublesIn(const trace::Bytes& bytes);

struct UploadRate {
  std::string way;  ///< "pitched, pinned"
  double gigabytesPerSecond = 0;
};

/// The rates among a trace's remarks.
std::vector<UploadRate> uploadRatesIn(const std::vector<std::string>& remarks);

/// Runs experiments, one at a time, in a memlane-lab that stays alive between them.
class Lab {
 public:
  /// Throws RequestError for settings that contradict each other.
  explicit Lab(const Settings& settings);

  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// Starts a second process, to take over at once when a mistake has damaged the first.
  void keepSpare();
  /// Times uploads on the GPU, with no recorder in the way. Later traces carry the rates as remarks.
  /// Throws RequestError on the emulated device, whose speed says nothing about a GPU's.
  void measureUploadRates();

  /// Writes the trace. Throws an exception that names the cause if the experiment cannot be carried out; a mistake in
  /// an edited call is no such cause.
  Reply run(const Experiment& experiment, const std::filesystem::path& trace, const std::stop_token& stop = {});

 private:
  Settings settings_;
  std::vector<std::string> rateRemarks_;
  std::unique_ptr<LabProcess> process_;
  std::unique_ptr<LabProcess> spare_;
};

}  // namespace memlane::lab
