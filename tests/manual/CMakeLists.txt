file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  add_test(NAME Manual.Commands/${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_page.py ${page} ${PROJECT_BINARY_DIR} ${CUDAToolkit_NVCC_EXECUTABLE})
  set_tests_properties(Manual.Commands/${name} PROPERTIES LABELS manual TIMEOUT 600 ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endforeach()
