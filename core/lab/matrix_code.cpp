#include "core/lab/matrix_code.h"

#include <fmt/core.h>

namespace memlane::lab {

using buffers::Memory;
using fmt::format;
using layout::Kind;

MatrixCode::MatrixCode(std::string name, Kind kind, Memory memory, const RoundTrip& trip)
    : name_(std::move(name)), memory_(memory), layout_(kind, trip.shape()) {}

bool MatrixCode::usesOffsets() const { return layout_.part(0).role == layout::Role::RowOffsets; }

std::string MatrixCode::rowCount() const { return layout_.shape().depth > 1 ? "depth * rows" : "rows"; }

std::string MatrixCode::typeOf(std::size_t piece) const {
  return layout_.part(layout_.run(0, piece).first.part).typeName();
}

std::string MatrixCode::pointer(std::size_t piece) const {
  return layout_.pieces().size() == 1 ? name_
                                      : format("{}_{}", name_, infoOf(layout_.shape().element).fields[piece].name);
}

std::string MatrixCode::size(std::size_t piece) const {
  return format("{} * sizeof({})", usesOffsets() ? "offsets.back()" : rowCount() + " * columns", typeOf(piece));
}

std::string MatrixCode::pitch() const { return layout_.kind() == Kind::Pitched ? name_ + "Pitch" : rowSize(); }

std::string MatrixCode::rowSize() const { return format("{} * sizeof({})", rowLength(), typeOf(0)); }

std::string MatrixCode::row() const {
  if (layout_.kind() == Kind::Jagged) return name_ + (memory_ == Memory::Device ? "Rows[r]" : "[r]");
  if (layout_.kind() == Kind::Pitched) return format("({}*)((char*){} + r * {})", typeOf(0), name_, pitch());
  return name_ + (usesOffsets() ? " + offsets[r]" : " + r * columns");
}

std::string MatrixCode::field(std::size_t index) const {
  if (layout_.pieces().size() > 1) return pointer(index) + "[r * columns + c]";
  std::string element = name_ + (usesOffsets() ? "[offsets[r] + c]" : "[r * columns + c]");
  if (layout_.kind() == Kind::Jagged) element = row() + "[c]";
  if (layout_.kind() == Kind::Pitched) element = format("({})[c]", row());
  if (layout_.kind() == Kind::ColumnMajor) {
    element = name_ + (layout_.shape().depth > 1 ? "[(r / rows * columns + c) * rows + r % rows]" : "[c * rows + r]");
  }
  const std::string_view member = infoOf(layout_.shape().element).fields[index].name;
  return member.empty() ? element : format("{}.{}", element, member);
}

std::string MatrixCode::allocate(const std::string& target, const std::string& type, const std::string& size) const {
  if (memory_ == Memory::Pageable) return format("{} = ({}*)malloc({});\n", target, type, size);
  const char* function = memory_ == Memory::Pinned ? "cudaMallocHost" : "cudaMallocManaged";
  return format("CHECK({}(&{}, {}));\n", memory_ == Memory::Device ? "cudaMalloc" : function, target, size);
}

std::string MatrixCode::declare(const std::string& name, const std::string& type, const std::string& size) const {
  const std::string start = memory_ == Memory::Pageable ? type + "* " : format("{}* {};\n", type, name);
  return start + allocate(name, type, size);
}

std::string MatrixCode::free(const std::string& pointer) const {
  if (memory_ == Memory::Pageable) return format("free({});\n", pointer);
  return format("CHECK({}({}));\n", memory_ == Memory::Pinned ? "cudaFreeHost" : "cudaFree", pointer);
}

std::string MatrixCode::eachRow(const std::string& statement) const {
  return format("for (size_t r = 0; r < {}; ++r) {}", rowCount(), statement);
}

std::string MatrixCode::pitchedAllocation() const {
  if (memory_ != Memory::Device) {
    return format("const size_t {} = ({} + 63) / 64 * 64;\n", pitch(), rowSize()) +
           declare(name_, typeOf(0), format("{} * {}", rowCount(), pitch()));
  }
  if (layout_.shape().depth == 1) {
    return format("{0}* {1};\nsize_t {2};\nCHECK(cudaMallocPitch(&{1}, &{2}, {3}, rows));\n", typeOf(0), name_, pitch(),
                  rowSize());
  }
  return format(
      "cudaPitchedPtr block;\nCHECK(cudaMalloc3D(&block, make_cudaExtent({3}, rows, depth)));\n"
      "{0}* {1} = ({0}*)block.ptr;\nconst size_t {2} = block.pitch;\n",
      typeOf(0), name_, pitch(), rowSize());
}

std::string MatrixCode::allocation() const {
  const bool onDevice = memory_ == Memory::Device;
  if (layout_.kind() == Kind::Pitched) return pitchedAllocation();
  std::string code;
  if (layout_.kind() == Kind::Jagged) {
    code = declare(name_, typeOf(0) + "*", format("{} * sizeof({}*)", rowCount(), typeOf(0)));
    if (onDevice) {
      code += format("std::vector<{}*> {}Rows({});  // the host cannot reach into the device's table\n", typeOf(0),
                     name_, rowCount());
    }
    return code + eachRow(allocate(row(), typeOf(0), rowSize()));
  }
  if (onDevice && usesOffsets()) code += declare(name_ + "Offsets", "int", "offsets.size() * sizeof(int)");
  if (onDevice && layout_.kind() == Kind::Csr)
    code += declare(name_ + "Indices", "int", "indices.size() * sizeof(int)");
  for (std::size_t piece = 0; piece < layout_.pieces().size(); ++piece) {
    code += declare(pointer(piece), typeOf(piece), size(piece));
  }
  return code;
}

std::string MatrixCode::tableUploads() const {
  const auto upload = [&](std::string_view suffix, std::string_view table, std::string_view type) {
    return format("CHECK(cudaMemcpy({0}{1}, {2}.data(), {2}.size() * sizeof({3}), cudaMemcpyHostToDevice));\n", name_,
                  suffix, table, type);
  };
  if (layout_.kind() == Kind::Jagged) return upload("", name_ + "Rows", typeOf(0) + "*");
  return (usesOffsets() ? upload("Offsets", "offsets", "int") : "") +
         (layout_.kind() == Kind::Csr ? upload("Indices", "indices", "int") : "");
}

std::string MatrixCode::release() const {
  std::string code = layout_.kind() == Kind::Jagged ? eachRow(free(row())) : "";
  if (memory_ == Memory::Device && usesOffsets()) code += free(name_ + "Offsets");
  if (memory_ == Memory::Device && layout_.kind() == Kind::Csr) code += free(name_ + "Indices");
  for (std::size_t piece = 0; piece < layout_.pieces().size(); ++piece) code += free(pointer(piece));
  return code;
}

}  // namespace memlane::lab
