set(hooks ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hooks.ptx)
set(host_compiler $<IF:$<BOOL:${MEMLANE_SANITIZERS}>,g++,${CMAKE_CXX_COMPILER}>)  # their clang is too new for nvcc
add_custom_command(OUTPUT ${hooks}
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O3 -ccbin ${host_compiler} -rdc=true -ptx -arch=compute_75
          -I${PROJECT_SOURCE_DIR} -MD -MF hooks.d ${CMAKE_CURRENT_SOURCE_DIR}/device/hooks.cu -o ${hooks}
  DEPENDS device/hooks.cu DEPFILE hooks.d VERBATIM)
add_custom_target(memlane_hooks DEPENDS ${hooks})

memlane_library(instrument
  SOURCES instrument/access_checks.cpp instrument/accesses.cpp instrument/code.cpp instrument/hooks.cpp
          instrument/definitions.cpp
          instrument/instrument.cpp
          instrument/roots.cpp instrument/survey.cpp instrument/taints.cpp instrument/twin.cpp
  PRIVATE memlane::ptx memlane::records fmt::fmt)
add_dependencies(memlane_instrument memlane_hooks)

memlane_library(gpu_checker
  SOURCES host/blocks.cpp host/checker.cpp host/effects.cpp host/scratch.cpp host/verdict.cpp
  PUBLIC memlane::device_memory)
