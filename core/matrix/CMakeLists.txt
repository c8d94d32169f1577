memlane_library(matrix
  SOURCES cell.cpp file.cpp hermitian.cpp lines.cpp matrix.cpp matrix_market.cpp npy.cpp number.cpp table.cpp
  PRIVATE memlane::trace fmt::fmt)
