foreach(device IN LISTS MEMLANE_DEVICES)
  memlane_library(kernels_${device} SOURCES eigen_solver.cpp PUBLIC memlane::buffers)
  memlane_cuda_sources(memlane_kernels_${device} ${device} diagonal.cu jacobi.cu)
endforeach()
