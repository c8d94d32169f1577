find_path(CUPTI_INCLUDE_DIR cupti_callbacks.h REQUIRED
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)

# Only the toolkit's headers are used: the driver and CUPTI are found when a program runs.
add_library(memlane_cupti MODULE
  arrays.cpp graphs.cpp library_hooks.cpp owners.cpp routines.cpp
  callbacks.cpp device_reader.cpp driver.cpp driver_calls.cpp gpu_device.cpp injection.cpp kernels.cpp libraries.cpp
  checks/context_gpu.cpp checks/driver_launch.cpp checks/functions.cpp checks/kernel_checks.cpp checks/twin.cpp
  runtime_calls.cpp symbols.cpp ${PROJECT_SOURCE_DIR}/core/emulator/runtime/errors.cpp)
set_target_properties(memlane_cupti PROPERTIES OUTPUT_NAME memlane-cupti CXX_VISIBILITY_PRESET hidden)
target_include_directories(memlane_cupti SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_INCLUDE_DIR})
target_link_libraries(memlane_cupti PRIVATE memlane::gpu_checker memlane::record memlane::record_parts)
target_link_options(memlane_cupti PRIVATE -static-libstdc++
  LINKER:--as-needed,--gc-sections,--no-undefined,-z,nodelete,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# Linked into programs that are built for a GPU; see build_flags.h.
add_library(memlane_register STATIC register.cpp)
set_target_properties(memlane_register PROPERTIES
  OUTPUT_NAME memlane-register ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_link_libraries(memlane_register PRIVATE memlane::records)
