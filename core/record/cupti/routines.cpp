// SPDX-License-Identifier: MIT
#include "core/record/cupti/routines.h"

#include <ranges>

#include "core/emulator/libraries/shapes.h"
#include "core/record/address.h"
#include "core/record/cupti/driver.h"

namespace memlane::record::cupti {

using enum trace::Access;

/// Declares a call's buffers by the names of its parameters. A leading dimension or a stride follows its buffer.
class Routine::Operands {
 public:
  Operands(const Routine& routine, const Arguments& arguments, bool scalarsOnDevice)
      : routine_(routine), arguments_(arguments), scalarsOnDevice_(scalarsOnDevice) {}

  std::int64_t operator[](std::string_view name) const { return numberAt(placeOf(name)); }

  void matrix(std::string_view name, std::int64_t rows, std::int64_t columns, trace::Access access) {
    add(name, element(), emulator::matrixRegion(startOf(name), rows, columns, after(name), element().size), access);
  }
  /// Is `rows` by `columns` once the parameter `operation` has been applied.
  void factor(std::string_view name, std::string_view operation, std::int64_t rows, std::int64_t columns) {
    const bool isPlain = (*this)[operation] == 0;
    matrix(name, isPlain ? rows : columns, isPlain ? columns : rows, Read);
  }
  void vector(std::string_view name, std::int64_t count, trace::Access access) {
    add(name, element(), emulator::vectorRegion(startOf(name), count, after(name), element().size), access);
  }
  /// Has no elements unless its stride is positive.
  void forwardVector(std::string_view name, std::int64_t count, trace::Access access) {
    vector(name, after(name) > 0 ? count : 0, access);
  }
  /// `type` is a letter as in the routines' names, I for int, R for the real type, or 0 for the routine's own.
  void array(std::string_view name, std::int64_t count, trace::Access access, char type = 0, bool onDevice = true) {
    add(name, element(type), emulator::vectorRegion(startOf(name), count, 1, element(type).size), access, onDevice);
  }
  void scalar(std::string_view name) { array(name, 1, Read, 0, scalarsOnDevice_); }
  /// cuBLAS takes one on either side in either pointer mode, so only a device pointer mode says where it must be.
  void result(std::string_view name, char type = 0) {
    array(name, 1, Write, type,
          scalarsOnDevice_ || driver.blockAt(nullptr, nullptr, addressOf(startOf(name))) == CUDA_SUCCESS);
  }

  trace::LibraryCall call;

 private:
  struct Element {
    const char* name;
    std::uint32_t size;
  };

  [[nodiscard]] Element element(char type = 0) const {
    if (type == 'R') type = routine_.type_ == 'S' || routine_.type_ == 'C' ? 'S' : 'D';
    switch (type != 0 ? type : routine_.type_) {
      case 'S': return {"float", 4};
      case 'D': return {"double", 8};
      case 'C': return {"cuComplex", 8};
      case 'Z': return {"cuDoubleComplex", 16};
      default: return {"int", 4};
    }
  }

  [[nodiscard]] std::size_t placeOf(std::string_view name) const {
    return std::ranges::find(routine_.parameters_, name) - routine_.parameters_.begin();
  }
  [[nodiscard]] std::int64_t numberAt(std::size_t place) const { return static_cast<std::int32_t>(arguments_[place]); }
  [[nodiscard]] std::int64_t after(std::string_view name) const { return numberAt(placeOf(name) + 1); }
  [[nodiscard]] const void* startOf(std::string_view name) const { return pointerTo(arguments_[placeOf(name)]); }

  void add(std::string_view name, Element element, const Region& region, trace::Access access, bool onDevice = true) {
    if (!region.empty())
      call.operands.push_back({std::string(name), element.name, element.size, region, access, onDevice});
  }

  const Routine& routine_;
  const Arguments& arguments_;
  bool scalarsOnDevice_;
};

namespace {

using Operands = Routine::Operands;

void axpy(Operands& o) {
  o.scalar("alpha");
  o.vector("x", o["n"], Read);
  o.vector("y", o["n"], ReadWrite);
}

void scal(Operands& o) {
  o.scalar("alpha");
  o.forwardVector("x", o["n"], ReadWrite);
}

template <trace::Access kOfX, trace::Access kOfY>
void twoVectors(Operands& o) {
  o.vector("x", o["n"], kOfX);
  o.vector("y", o["n"], kOfY);
}

void dot(Operands& o) {
  twoVectors<Read, Read>(o);
  o.result("result");
}

template <char kResult>
void reduce(Operands& o) {
  o.forwardVector("x", o["n"], Read);
  o.result("result", kResult);
}

// What beta multiplies is not read if that is 0, so it counts as only written.
void gemv(Operands& o) {
  const bool isPlain = o["trans"] == 0;
  if (o["m"] <= 0 || o["n"] <= 0) return;
  o.scalar("alpha");
  o.scalar("beta");
  o.matrix("A", o["m"], o["n"], Read);
  o.vector("x", o[isPlain ? "n" : "m"], Read);
  o.vector("y", o[isPlain ? "m" : "n"], Write);
}

void ger(Operands& o) {
  o.scalar("alpha");
  o.vector("x", o["m"], Read);
  o.vector("y", o["n"], Read);
  o.matrix("A", o["m"], o["n"], ReadWrite);
}

void gemm(Operands& o) {
  o.scalar("alpha");
  o.scalar("beta");
  o.factor("A", "transa", o["m"], o["k"]);
  o.factor("B", "transb", o["k"], o["n"]);
  o.matrix("C", o["m"], o["n"], Write);
}

void syrk(Operands& o) {
  o.scalar("alpha");
  o.scalar("beta");
  o.factor("A", "trans", o["n"], o["k"]);
  o.matrix("C", o["n"], o["n"], Write);
}

void trsm(Operands& o) {
  const std::int64_t order = o[o["side"] == 0 ? "m" : "n"];
  o.scalar("alpha");
  o.matrix("A", order, order, Read);
  o.matrix("B", o["m"], o["n"], ReadWrite);
}

/// Works on a square matrix in place.
void potrf(Operands& o) {
  o.matrix("A", o["n"], o["n"], ReadWrite);
  o.array("work", o["lwork"], Write);
  o.array("devInfo", 1, Write, 'I');
}

void syevd(Operands& o) {
  potrf(o);
  o.array("W", o["n"], Write, 'R');
}

void potrs(Operands& o) {
  o.matrix("A", o["n"], o["n"], Read);
  o.matrix("B", o["n"], o["nrhs"], ReadWrite);
  o.array("devInfo", 1, Write, 'I');
}

void getrf(Operands& o) {
  o.matrix("A", o["m"], o["n"], ReadWrite);
  if (o["devIpiv"] != 0) o.array("devIpiv", std::min(o["m"], o["n"]), Write, 'I');
  o.array("devInfo", 1, Write, 'I');
}

void geqrf(Operands& o) {
  o.matrix("A", o["m"], o["n"], ReadWrite);
  o.array("TAU", std::min(o["m"], o["n"]), Write);
  o.array("work", o["lwork"], Write);
  o.array("devInfo", 1, Write, 'I');
}

struct Family {
  std::string_view name;  ///< with ? for the letter of the type
  std::string_view parameters;
  void (*declare)(Operands&);
};

constexpr Family kFamilies[] = {
    {"cublas?axpy_v2", "handle n alpha x incx y incy", axpy},
    {"cublas?scal_v2", "handle n alpha x incx", scal},
    {"cublas?copy_v2", "handle n x incx y incy", twoVectors<Read, Write>},
    {"cublas?swap_v2", "handle n x incx y incy", twoVectors<ReadWrite, ReadWrite>},
    {"cublas?dot_v2", "handle n x incx y incy result", dot},
    {"cublas?dotu_v2", "handle n x incx y incy result", dot},
    {"cublas?dotc_v2", "handle n x incx y incy result", dot},
    {"cublas?nrm2_v2", "handle n x incx result", reduce<'R'>},
    {"cublas?asum_v2", "handle n x incx result", reduce<'R'>},
    {"cublasI?amax_v2", "handle n x incx result", reduce<'I'>},
    {"cublasI?amin_v2", "handle n x incx result", reduce<'I'>},
    {"cublas?gemv_v2", "handle trans m n alpha A lda x incx beta y incy", gemv},
    {"cublas?ger_v2", "handle m n alpha x incx y incy A lda", ger},
    {"cublas?gemm_v2", "handle transa transb m n k alpha A lda B ldb beta C ldc", gemm},
    {"cublas?syrk_v2", "handle uplo trans n k alpha A lda beta C ldc", syrk},
    {"cublas?trsm_v2", "handle side uplo trans diag m n alpha A lda B ldb", trsm},
    {"cusolverDn?syevd", "handle jobz uplo n A lda W work lwork devInfo", syevd},
    {"cusolverDn?heevd", "handle jobz uplo n A lda W work lwork devInfo", syevd},
    {"cusolverDn?syevj", "handle jobz uplo n A lda W work lwork devInfo params", syevd},
    {"cusolverDn?heevj", "handle jobz uplo n A lda W work lwork devInfo params", syevd},
    {"cusolverDn?potrf", "handle uplo n A lda work lwork devInfo", potrf},
    {"cusolverDn?potrs", "handle uplo n nrhs A lda B ldb devInfo", potrs},
    {"cusolverDn?getrf", "handle m n A lda work devIpiv devInfo", getrf},
    {"cusolverDn?getrs", "handle trans n nrhs A lda devIpiv B ldb devInfo", potrs},
    {"cusolverDn?geqrf", "handle m n A lda TAU work lwork devInfo", geqrf},
};

}  // namespace

std::optional<Routine> Routine::named(std::string_view function) {
  for (const Family& family : kFamilies) {
    const auto matches = [](char pattern, char letter) { return pattern == '?' || pattern == letter; };
    if (!std::ranges::equal(family.name, function, matches)) continue;
    Routine routine;
    routine.name_ = function.substr(0, function.find("_v2"));
    routine.type_ = static_cast<char>(std::toupper(function[family.name.find('?')]));
    for (const auto word : std::views::split(family.parameters, ' '))
      routine.parameters_.emplace_back(word.begin(), word.end());
    routine.declare_ = family.declare;
    return routine;
  }
  return std::nullopt;
}

trace::LibraryCall Routine::describe(const Arguments& arguments, bool scalarsOnDevice) const {
  Operands operands(*this, arguments, scalarsOnDevice);
  declare_(operands);
  return std::move(operands.call);
}

}  // namespace memlane::record::cupti
