#include "app/memlane/lab.h"

#include <fmt/core.h>

#include "core/lab/lab.h"
#include "core/lab/placed_matrix.h"
#include "core/lab/saved_program.h"
#include "core/matrix/file.h"
#include "core/matrix/number.h"
#include "core/trace/output_file.h"

namespace memlane::cli {
namespace {

namespace fs = std::filesystem;

fs::path traceFor(const ExperimentOptions& options) {
  return options.trace.empty() ? namelessFile() : fs::path(options.trace);
}

void describe(std::string_view side, const lab::PlacedMatrix& matrix) {
  const layout::Layout& layout = matrix.layout();
  fmt::print("{}: {}, {} bytes in {} {}", side, infoOf(layout.kind()).title, matrix.footprint(), layout.partCount(),
             layout.partCount() == 1 ? "block" : "blocks");
  if (layout.kind() == layout::Kind::Pitched) fmt::print(", width {}, pitch {}", layout.width(), layout.pitch());
  fmt::print("\n");
}

matrix::Matrix readInput(const KernelOptions& options) {
  for (const std::string& output : {options.trace, options.vectors, options.report.json}) {
    refuseToOverwrite(output, options.matrix);
  }
  return matrix::readFile(options.matrix);
}

void printValues(const trace::Bytes& bytes, bool isComplex) {
  const auto values = lab::doublesIn(bytes);
  for (std::size_t index = 0; index < values.size() / (isComplex ? 2 : 1); ++index) {
    fmt::print("{}\n", matrix::format(matrix::valueAt(values, index, isComplex), isComplex));
  }
  flushOutput();
}

}  // namespace

int roundTrip(const LabOptions& options) {
  const bool needsModel = options.pitchAlignment != 0 && options.device == run::DeviceChoice::Auto;
  lab::Lab lab({needsModel ? trace::DeviceKind::Emulated : lab::deviceFor(options.device), options.pitchAlignment});
  if (options.measuresRates) lab.measureUploadRates();
  lab::RoundTrip trip = options.trip;
  if (options.mistake != nullptr) {
    trip = settingFor(*options.mistake, trip);
    trip = commit(*options.mistake, trip, lab.run(trip, namelessFile()));
  }
  const fs::path trace = traceFor(options);
  const lab::Reply reply = lab.run(trip, trace);
  if (!options.program.empty()) trace::writeFile(options.program, programFor(trip));

  describe("host", lab::PlacedMatrix::onHost(trip, reply));
  describe("device", lab::PlacedMatrix::onDevice(trip, reply));
  if (!trip.call) {
    fmt::print("upload: {} bytes in {} {}\nround trip: {}\n", reply.uploadedBytes, reply.uploadCalls,
               reply.uploadCalls == 1 ? "copy" : "copies",
               reply.cameBackIntact ? "every byte came back" : "some bytes came back changed");
  }
  flushOutput();
  const int status = report(trace, options.report);
  return status == 0 && !trip.call && !reply.cameBackIntact ? kCannotDoTheJob : status;
}

int diagonal(const KernelOptions& options) {
  lab::Lab lab({lab::deviceFor(options.device)});  // first, so that the device starts while the file is read
  const matrix::Matrix matrix = readInput(options);
  const fs::path trace = traceFor(options);
  printValues(lab.run(lab::diagonalOf(matrix), trace).values, matrix.isComplex);
  return report(trace, options.report);
}

int eigen(const KernelOptions& options) {
  lab::Lab lab({lab::deviceFor(options.device)});
  const matrix::Matrix matrix = readInput(options);
  const fs::path trace = traceFor(options);
  const lab::Reply reply = lab.run(lab::eigenproblemOf(matrix), trace);
  printValues(reply.values, false);
  if (!options.vectors.empty()) {
    trace::writeFile(options.vectors,
                     matrix::serialize(options.vectors, lab::doublesIn(reply.vectors), matrix.rows, matrix.isComplex));
  }
  return report(trace, options.report);
}

}  // namespace memlane::cli
