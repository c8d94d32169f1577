#include "core/lab/saved_program.h"

#include <fmt/core.h>

#include <array>
#include <functional>
#include <sstream>

#include "core/lab/matrix_code.h"
#include "core/layout/transfer.h"

namespace memlane::lab {
namespace {

using buffers::Memory;
using fmt::format;
using layout::Kind;
using trace::Direction;

constexpr std::string_view kPreamble = R"(#include <cuComplex.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                          \
  if (cudaError_t status = (call)) {                                         \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(status));  \
    exit(1);                                                                 \
  }
)";

std::string indented(const std::string& code) {
  std::istringstream lines(code);
  std::string result;
  for (std::string line; std::getline(lines, line);) result += (line.empty() ? "" : "  ") + line + "\n";
  return result;
}

class ProgramWriter {
 public:
  explicit ProgramWriter(const RoundTrip& trip)
      : trip_(trip),
        element_(infoOf(trip.element)),
        host_("host", trip.host, trip.memory, trip),
        device_("device", trip.device, Memory::Device, trip),
        staging_("staging", trip.device, Memory::Pageable, trip),
        isStaged_(!planTransfers(device_.layout(), host_.layout())) {}

  [[nodiscard]] std::string program() const {
    return format("// A matrix of {}: {} in {} host memory, and {} on the device.\n{}\n{}\nint main() {{\n{}}}\n",
                  element_.typeName, infoOf(trip_.host).title, nameOf(trip_.memory), infoOf(trip_.device).title,
                  kPreamble, declarations(), indented(body()));
  }

 private:
  [[nodiscard]] std::string declarations() const {
    std::string code;
    if (trip_.element == layout::Element::Particle) {
      for (const layout::Field& field : element_.fields)
        code += format("  {} {};\n", infoOf(field.scalar).typeName, field.name);
      code = format("struct {} {{\n{}}};\n\n", element_.typeName, code);
    }
    code += format("const size_t rows = {}, columns = {}{};\n", trip_.rows, trip_.columns,
                   trip_.depth > 1 ? format(", depth = {}", trip_.depth) : "");
    if (trip_.ragged) code += "size_t length(size_t r) { return columns - r % columns; }\n";
    return code;
  }

  [[nodiscard]] std::string body() const {
    std::string code =
        tables() + host_.allocation() +
        eachField(host_, [&](std::size_t field) { return format("{} = {};\n", host_.field(field), value(field)); }) +
        "\n" + device_.allocation();
    const bool copiesRightly = !trip_.call || trip_.call->downloads();
    if (copiesRightly) code += upload() + "\n" + clear(host_);
    code += trip_.call ? editedCall(*trip_.call) : download() + "\n" + comparison();
    code += "\n" + (copiesRightly && isStaged_ ? staging_.release() : "") + device_.release() + host_.release();
    return trip_.call ? code : code + "return wrong != 0;\n";
  }

  [[nodiscard]] std::string tables() const {
    if (!host_.usesOffsets() && !device_.usesOffsets()) return "";
    const std::string length = trip_.ragged ? "length(r)" : "columns";
    std::string code = format(
        "std::vector<int> offsets{{0}};  // where each row starts\n"
        "for (size_t r = 0; r < {}; ++r) offsets.push_back(offsets.back() + {});\n",
        host_.rowCount(), length);
    if (trip_.host == Kind::Csr || trip_.device == Kind::Csr) {
      code += "std::vector<int> indices;  // each value's column\n" + eachElement(length, "indices.push_back(c);\n");
    }
    return code + "\n";
  }

  [[nodiscard]] std::string value(std::size_t field) const {
    const layout::ElementInfo& scalar = infoOf(element_.fields[field].scalar);
    const bool spells = trip_.spellsIndices();
    std::string number = format("({})(r * {} + c{})", scalar.typeName, spells ? "10" : "columns",
                                field == 0 ? "" : format(" + {}", spells ? field * 1000 : field));
    if (spells && scalar.isFloatingPoint()) number += " / 10";
    return trip_.ragged && !host_.isRagged() ? format("(c < length(r) ? {} : 0)", number) : number;
  }

  [[nodiscard]] std::string eachElement(const std::string& length, const std::string& statements) const {
    return format("for (size_t r = 0; r < {}; ++r) {{\n  for (size_t c = 0; c < {}; ++c) {{\n{}  }}\n}}\n",
                  host_.rowCount(), length, indented(indented(statements)));
  }

  /// For each element that `matrix` stores.
  [[nodiscard]] std::string eachField(const MatrixCode& matrix,
                                      const std::function<std::string(std::size_t)>& statement) const {
    std::string statements;
    for (std::size_t field = 0; field < element_.fields.size(); ++field) statements += statement(field);
    return eachElement(matrix.rowLength(), statements);
  }

  [[nodiscard]] std::string clear(const MatrixCode& matrix) const {
    return eachField(matrix, [&](std::size_t field) { return matrix.field(field) + " = 0;\n"; });
  }

  [[nodiscard]] std::string rearrange(const MatrixCode& to, const MatrixCode& from) const {
    return eachField(to, [&](std::size_t field) {
      const std::string value = from.field(field);
      return format("{} = {};\n", to.field(field), from.isRagged() ? format("c < length(r) ? {} : 0", value) : value);
    });
  }

  [[nodiscard]] std::string upload() const {
    const std::string staged = "// No copy can rearrange elements, so the host does that first.\n" +
                               staging_.allocation() + rearrange(staging_, host_);
    return (isStaged_ ? staged : "") + device_.tableUploads() +
           copy(device_, isStaged_ ? staging_ : host_, Direction::HostToDevice);
  }

  [[nodiscard]] std::string download() const {
    if (!isStaged_) return copy(host_, device_, Direction::DeviceToHost);
    return copy(staging_, device_, Direction::DeviceToHost) + rearrange(host_, staging_);
  }

  [[nodiscard]] std::string copy(const MatrixCode& to, const MatrixCode& from, Direction way) const {
    const bool isManaged = trip_.memory == Memory::Managed && !isStaged_;
    const std::string_view direction = spell(isManaged ? Direction::Inferred : way);
    const std::string wait = isManaged && way == Direction::DeviceToHost ? "CHECK(cudaDeviceSynchronize());\n" : "";
    if (to.layout().kind() == Kind::Jagged || from.layout().kind() == Kind::Jagged) {
      return format("for (size_t r = 0; r < {}; ++r) {{\n  CHECK(cudaMemcpy({}, {}, {}, {}));\n}}\n{}", to.rowCount(),
                    to.row(), from.row(), from.rowSize(), direction, wait);
    }
    const auto pitchOf = [&](const MatrixCode& side) { return side.isRagged() ? fullRow() : side.pitch(); };
    const int dimensions = planTransfers(to.layout(), from.layout())->front().dimensions();
    if (dimensions == 2) {
      return format("CHECK(cudaMemcpy2D({}, {}, {}, {}, {}, rows, {}));\n{}", to.pointer(0), pitchOf(to),
                    from.pointer(0), pitchOf(from), fullRow(), direction, wait);
    }
    if (dimensions == 3) {
      return format(
          "cudaMemcpy3DParms {0} = {{}};\n{0}.dstPtr = make_cudaPitchedPtr({1}, {2}, {5}, rows);\n"
          "{0}.srcPtr = make_cudaPitchedPtr({3}, {4}, {5}, rows);\n{0}.extent = make_cudaExtent({5}, rows, depth);\n"
          "{0}.kind = {6};\nCHECK(cudaMemcpy3D(&{0}));\n{7}",
          way == Direction::HostToDevice ? "upload" : "download", to.pointer(0), pitchOf(to), from.pointer(0),
          pitchOf(from), fullRow(), direction, wait);
    }
    std::string code;
    for (std::size_t piece = 0; piece < to.layout().pieces().size(); ++piece) {
      code += format("CHECK(cudaMemcpy({}, {}, {}, {}));\n", to.pointer(piece), from.pointer(piece), from.size(piece),
                     direction);
    }
    return code + wait;
  }

  [[nodiscard]] std::string fullRow() const { return format("columns * sizeof({})", element_.typeName); }

  [[nodiscard]] std::string editedCall(const CopyCall& call) const {
    const auto pointer = [&](Operand operand) {
      const bool isHosts = operand == Operand::Host || operand == Operand::AddressOfHost;
      return (spell(operand).starts_with('&') ? "&" : "") + (isHosts ? host_ : device_).pointer(0);
    };
    if (!call.is2d) {
      return format("CHECK(cudaMemcpy({}, {}, {}, {}));\n", pointer(call.destination), pointer(call.source), call.width,
                    spell(call.direction));
    }
    return format("CHECK(cudaMemcpy2D({}, {}, {}, {}, {}, {}, {}));\n", pointer(call.destination),
                  call.destinationPitch, pointer(call.source), call.sourcePitch, call.width, call.height,
                  spell(call.direction));
  }

  [[nodiscard]] std::string comparison() const {
    return "size_t wrong = 0;\n" +
           eachField(
               host_,
               [&](std::size_t field) { return format("wrong += {} != {};\n", host_.field(field), value(field)); }) +
           "printf(\"%zu values came back wrong\\n\", wrong);\n";
  }

  const RoundTrip& trip_;
  const layout::ElementInfo& element_;
  MatrixCode host_;
  MatrixCode device_;
  MatrixCode staging_;
  bool isStaged_;
};

}  // namespace

std::string programFor(const RoundTrip& trip) { return ProgramWriter(trip).program(); }

std::string_view spell(Operand operand) {
  return std::array{"host", "device", "&host", "&device"}.at(static_cast<std::size_t>(operand));
}

std::string_view spell(Direction direction) {
  constexpr std::array kNames{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                              "cudaMemcpyDeviceToDevice", "cudaMemcpyDefault"};
  return kNames.at(static_cast<std::size_t>(direction));
}

}  // namespace memlane::lab
