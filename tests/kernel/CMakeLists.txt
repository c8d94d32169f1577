# Each file of kernels is tested as memlane builds it, and as an ordinary optimised build.
set(debug_flags -G)
set(optimized_flags -O3 -lineinfo)
foreach(name checks language)
  foreach(build debug optimized)
    add_custom_command(OUTPUT ${name}.${build}.ptx DEPENDS kernels/${name}.cu VERBATIM
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ptx -arch=compute_80 -std=c++17 ${${build}_flags}
        ${CMAKE_CURRENT_SOURCE_DIR}/kernels/${name}.cu -o ${name}.${build}.ptx)
    list(APPEND compiled_kernels ${name}.${build}.ptx)
  endforeach()
endforeach()
add_custom_target(test_kernels DEPENDS ${compiled_kernels})

memlane_library(probes SOURCES probe_table.cpp probes.cpp)
memlane_test(kernel
  SOURCES bounds_test.cpp launch_test.cpp module_test.cpp probes_test.cpp races_test.cpp
    random_programs_test.cpp unwritten_test.cpp
  LINK memlane::kernel memlane::probes memlane::ptx)
add_dependencies(kernel_test test_kernels)
target_compile_definitions(kernel_test PRIVATE
  KERNELS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}" SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

if(TARGET CUDA::cuda_driver)
  add_executable(record_probes EXCLUDE_FROM_ALL record_probes.cpp)
  set_target_properties(record_probes PROPERTIES SKIP_BUILD_RPATH ON)  # or it would find the toolkit's stub of the driver
  target_link_libraries(record_probes PRIVATE memlane::probes memlane::ptx CUDA::cuda_driver)
endif()
