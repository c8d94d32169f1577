memlane_test(matrix SOURCES matrix_test.cpp LINK memlane::matrix)
