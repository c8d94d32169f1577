add_subdirectory(memory)
add_subdirectory(kernel)

# Only the toolkit's headers are used: the emulator links no NVIDIA library.
add_library(memlane_emulator SHARED
  libraries/cublas.cpp libraries/cublas_matrices.cpp libraries/cublas_vectors.cpp libraries/cusolver.cpp
  libraries/operands.cpp libraries/routine.cpp
  runtime/api/allocation.cpp runtime/api/copying.cpp runtime/api/device.cpp runtime/api/graphs.cpp
  runtime/api/launching.cpp runtime/api/ordering.cpp runtime/api/per_thread.cpp runtime/api/registration.cpp
  runtime/api/texturing.cpp
  runtime/call.cpp runtime/context.cpp runtime/device_model.cpp runtime/errors.cpp runtime/graph.cpp
  runtime/launches.cpp runtime/program_code.cpp runtime/streams.cpp runtime/texels.cpp runtime/texture_objects.cpp
  runtime/transfers.cpp runtime/work_queue.cpp)
set_target_properties(memlane_emulator PROPERTIES
  OUTPUT_NAME memlane-emulator
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
math(EXPR cuda_version "${CUDAToolkit_VERSION_MAJOR} * 1000 + ${CUDAToolkit_VERSION_MINOR} * 10")
target_compile_definitions(memlane_emulator PRIVATE MEMLANE_CUDA_VERSION=${cuda_version})
target_include_directories(memlane_emulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(memlane_emulator PRIVATE -fno-semantic-interposition)
target_link_options(memlane_emulator PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic-functions LINKER:--no-undefined)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
memlane_library(dense SOURCES libraries/dense.cpp PRIVATE Eigen3::Eigen)
target_compile_definitions(memlane_dense PRIVATE EIGEN_NO_DEBUG EIGEN_MPL2_ONLY)

target_link_libraries(memlane_emulator PRIVATE memlane::dense memlane::kernel memlane_record)
