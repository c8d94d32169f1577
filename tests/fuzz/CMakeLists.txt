memlane_library(fuzzing SOURCES tour.cpp trace_parts.cpp
  PUBLIC memlane::scene memlane::trace
  PRIVATE memlane::figure memlane::report PkgConfig::ZSTD)

memlane_test(nonsense SOURCES nonsense_test.cpp LINK memlane::fuzzing PROPERTIES TIMEOUT 300)
target_compile_definitions(nonsense_test PRIVATE RELEASED_TRACE="${PROJECT_SOURCE_DIR}/tests/trace/released/version-1.mlane")

# fuzzer(NAME SOURCE LIBRARY): the libFuzzer program NAME_fuzzer, which tests/fuzz/run runs. Without the sanitizers it is
# only listed, for the lint.
function(fuzzer name source library)
  add_executable(${name}_fuzzer ${source})
  target_link_libraries(${name}_fuzzer PRIVATE memlane::${library})
  if(MEMLANE_SANITIZERS)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    set_target_properties(${name}_fuzzer PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

function(matrix_fuzzer name parse)
  fuzzer(${name} matrix_fuzzer.cpp matrix)
  target_compile_definitions(${name}_fuzzer PRIVATE PARSE=${parse})
endfunction()

fuzzer(trace trace_fuzzer.cpp fuzzing)
fuzzer(ptx ptx_fuzzer.cpp ptx)
matrix_fuzzer(mtx parseMatrixMarket)
matrix_fuzzer(npy parseNpy)
matrix_fuzzer(table parse)

if(MEMLANE_SANITIZERS)
  foreach(library figure layout matrix ptx replay report rules scene trace)
    target_compile_options(memlane_${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_custom_command(OUTPUT kernel.ptx DEPENDS seeds/kernel.cu VERBATIM
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ptx -arch=compute_80 -G ${CMAKE_CURRENT_SOURCE_DIR}/seeds/kernel.cu)
  target_sources(ptx_fuzzer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/kernel.ptx)
endif()
