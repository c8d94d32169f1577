// Built once for each format, with its reader as PARSE.
#include "core/matrix/file.h"
#include "core/matrix/formats.h"
#include "core/matrix/hermitian.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace memlane::matrix;
  constexpr std::int32_t kMostDenseRows = 64;
  try {
    const Matrix matrix = PARSE({reinterpret_cast<const char*>(data), size});
    if (std::max(matrix.rows, matrix.columns) > kMostDenseRows) return -1;  // slow, and no different
    std::ignore = matrix.isCanonical();
    std::ignore = matrix.columnMajor();
    requireHermitian(matrix);
  } catch (const MatrixError&) {
    return 0;
  }
  return 0;
}
