find_library(LAPACK lapack REQUIRED)
foreach(device IN LISTS MEMLANE_DEVICES)
  memlane_test(kernels_${device} SOURCES kernels_test.cpp LINK memlane::kernels_${device} memlane::matrix ${LAPACK}
    SUFFIX .${device})
endforeach()
