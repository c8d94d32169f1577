#include "core/lab/lab.h"

#include <fmt/core.h>

#include <bit>
#include <sstream>

#include "core/matrix/hermitian.h"
#include "core/matrix/number.h"
#include "core/run/build/command.h"
#include "core/run/run.h"

namespace memlane::lab {
namespace {

using run::RequestError;

constexpr std::string_view kRatePrefix = "Measured upload of 4096 x 4000 floats in GB/s, ";
constexpr std::uint64_t kLargestAlignment = 4096;

layout::Shape shapeOf(const matrix::Matrix& matrix) {
  return {matrix.isComplex ? layout::Element::ComplexDouble : layout::Element::Double,
          static_cast<std::uint64_t>(matrix.rows), static_cast<std::uint64_t>(matrix.columns)};
}

trace::Bytes bytesOf(const std::vector<double>& values) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return {bytes, bytes + (values.size() * sizeof(double))};
}

void checkLimits(const RoundTrip& trip) {
  const layout::Region elements{0, trip.columns, trip.rows, trip.depth};
  if (elements.empty()) throw RequestError("a matrix needs at least one row, one column and one slice");
  if (elements.rowCount() > kMostRows) {
    throw RequestError(fmt::format("the lab takes at most {} rows, in all slices together", kMostRows));
  }
  if (elements.byteCount() > kMostBytes / infoOf(trip.element).size) {
    throw RequestError(fmt::format("the lab takes a matrix of at most {} GiB", kMostBytes >> 30));
  }
}

}  // namespace

Diagonal diagonalOf(const matrix::Matrix& matrix) {
  layout::Shape shape = shapeOf(matrix);
  shape.rowOffsets = matrix.rowOffsets;
  shape.columnIndices = matrix.columnIndices;
  return {std::move(shape), bytesOf(matrix.values), matrix.isCanonical()};
}

Eigenproblem eigenproblemOf(const matrix::Matrix& matrix) {
  requireHermitian(matrix);
  return {shapeOf(matrix), bytesOf(matrix.columnMajor())};
}

std::span<const double> doublesIn(const trace::Bytes& bytes) {
  return {reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double)};
}

std::vector<UploadRate> uploadRatesIn(const std::vector<std::string>& remarks) {
  std::vector<UploadRate> rates;
  for (std::string_view remark : remarks) {
    if (!remark.starts_with(kRatePrefix)) continue;
    remark.remove_prefix(kRatePrefix.size());
    const std::size_t colon = remark.find(": ");
    const auto rate = colon == std::string_view::npos ? std::nullopt : matrix::parseReal(remark.substr(colon + 2));
    if (rate) rates.push_back({std::string(remark.substr(0, colon)), *rate});
  }
  return rates;
}

Lab::Lab(const Settings& settings) : settings_(settings) {
  const std::uint64_t alignment = settings.pitchAlignment;
  if (alignment != 0 && settings.device == trace::DeviceKind::Gpu) {
    throw RequestError("a GPU chooses its own pitch; the pitch alignment is a model for the emulated device");
  }
  if (alignment != 0 && (!std::has_single_bit(alignment) || alignment < 16 || alignment > kLargestAlignment)) {
    throw RequestError(fmt::format("the pitch alignment must be a power of two from 16 to {}", kLargestAlignment));
  }
  process_ = std::make_unique<LabProcess>(settings_);
}

void Lab::keepSpare() {
  if (!spare_) spare_ = std::make_unique<LabProcess>(settings_);
}

void Lab::measureUploadRates() {
  if (settings_.device != trace::DeviceKind::Gpu) throw RequestError("upload rates can be measured only on a GPU");
  const run::CommandResult result =
      run::runCommand({.words = {labProgram(settings_.device), "--rates"}, .environment = gpuEnvironment()});
  if (!result.succeeded) throw RequestError("cannot measure upload rates: " + result.output);
  rateRemarks_.clear();
  std::istringstream lines(result.output);
  for (std::string way, rate; std::getline(lines, way, '\t') && std::getline(lines, rate);) {
    rateRemarks_.push_back(fmt::format("{}{}: {}", kRatePrefix, way, rate));
  }
}

Reply Lab::run(const Experiment& experiment, const std::filesystem::path& trace, const std::stop_token& stop) {
  if (const auto* trip = std::get_if<RoundTrip>(&experiment)) checkLimits(*trip);
  if (!process_->isAlive()) {
    process_ = std::make_unique<LabProcess>(settings_);
    if (spare_ && spare_->isAlive()) std::swap(process_, spare_);
  }
  trace::Writer writer(trace);
  writer.write(trace::Run{.device = settings_.device,
                          .program = "the lab",
                          .hasDebugInfo = true,
                          .checksKernels = settings_.device == trace::DeviceKind::Emulated});
  for (const std::string& remark : rateRemarks_) writer.write(trace::Remark{remark});
  Reply reply = process_->perform(experiment, writer, stop);
  if (!reply.error.empty()) throw RequestError(reply.error);
  writer.finish();
  return reply;
}

}  // namespace memlane::lab
