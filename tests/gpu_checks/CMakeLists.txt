memlane_test(gpu_checks SOURCES twins_test.cpp LINK memlane::gpu_checker memlane::instrument memlane::kernel)
add_dependencies(gpu_checks_test test_kernels)
target_compile_definitions(gpu_checks_test PRIVATE
  KERNELS_FOLDER="${PROJECT_BINARY_DIR}/tests/kernel" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}/tests/kernel"
  HOOKS="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hooks.ptx")
