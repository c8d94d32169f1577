# The matrix itself is apart from its readers, because memlane-lab needs nothing else.
memlane_library(matrix SOURCES matrix.cpp)
memlane_library(matrix_files
  SOURCES cell.cpp file.cpp hermitian.cpp lines.cpp matrix_market.cpp npy.cpp number.cpp table.cpp
  PUBLIC memlane::matrix
  PRIVATE fmt::fmt)
