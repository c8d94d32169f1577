# The compiler wrapper links this part alone.
memlane_library(build
  SOURCES build/build.cpp build/cache.cpp build/checked_kernels.cpp build/command.cpp build/compile.cpp build/compiler_messages.cpp
          build/cuda_libraries.cpp build/flags.cpp build/link.cpp build/nvcc.cpp build/plan.cpp build/toolkit.cpp
          build/words.cpp project/project.cpp project/recipe.cpp project/watched_build.cpp gpu.cpp installation.cpp
          temporary_folder.cpp
  PUBLIC memlane::process memlane::trace
  PRIVATE memlane::instrument memlane::stamp memlane::symbols fmt::fmt PkgConfig::XXHASH)
set_property(SOURCE build/toolkit.cpp PROPERTY COMPILE_DEFINITIONS MEMLANE_TOOLKIT_BIN="${CUDAToolkit_BIN_DIR}")
configure_file(build/registration.h ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/registration.h COPYONLY)
foreach(file fetch-toolkit fetch_toolkit.py packages.txt)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${file} COPYONLY)
endforeach()

add_executable(memlane-gpu-probe helpers/gpu_probe.cpp)
target_include_directories(memlane-gpu-probe SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(memlane-gpu-probe PRIVATE ${CMAKE_DL_LIBS})

add_executable(memlane-compiler-wrapper helpers/compiler_wrapper.cpp)
target_link_libraries(memlane-compiler-wrapper PRIVATE memlane::build)

set_target_properties(memlane-gpu-probe memlane-compiler-wrapper
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

add_library(memlane-watch MODULE helpers/watch_build.cpp)
target_include_directories(memlane-watch PRIVATE ${PROJECT_SOURCE_DIR})
target_link_options(memlane-watch PRIVATE LINKER:--as-needed)

memlane_library(run SOURCES checkup.cpp process_trace.cpp run.cpp trace_limit.cpp
  PUBLIC memlane::build PRIVATE memlane::symbols fmt::fmt)
add_dependencies(memlane_run memlane_cupti memlane_register memlane_record memlane_emulator
  memlane-gpu-probe memlane-compiler-wrapper memlane-watch)
