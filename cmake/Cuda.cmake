# CUDA sources are compiled by commands of our own, since CMake's CUDA language cannot build one source for two devices.
set(MEMLANE_DEVICES emulated gpu)

# memlane_cuda_sources(TARGET DEVICE SOURCE...): compiles the sources into TARGET, and links that device's runtime.
function(memlane_cuda_sources target device)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM stem)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.cuda/${stem})
    set(object ${folder}/${stem}.o)
    if(device STREQUAL "gpu")
      # Machine code for 8.0 runs on all of 8.x; later GPUs compile the PTX.
      set(flags -gencode=arch=compute_75,code=[sm_75,sm_80,sm_90,compute_75])
      file(MAKE_DIRECTORY ${folder})
    else()
      set(flags -arch=compute_80 --keep --keep-dir ${folder})
      file(CONFIGURE OUTPUT ${folder}/crt/host_runtime.h CONTENT [[
#define MEMLANE_PTX_FILE "${folder}/${stem}.ptx"
#include "${PROJECT_SOURCE_DIR}/core/run/build/registration.h"
]])
    endif()
    if(MEMLANE_WARNINGS_AS_ERRORS)
      list(APPEND flags -Werror all-warnings)
    endif()
    add_custom_command(OUTPUT ${object}
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O2 -g -ccbin ${CMAKE_CXX_COMPILER} -Xcompiler=-fPIC,-Wall,-Wextra
              ${flags} -I${PROJECT_SOURCE_DIR} -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
      DEPENDS ${source} ${PROJECT_SOURCE_DIR}/core/run/build/registration.h
      DEPFILE ${object}.d
      COMMENT "Building ${source} for the ${device} device"
      VERBATIM)
    target_sources(${target} PRIVATE ${object})
  endforeach()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  if(device STREQUAL "gpu")
    target_link_libraries(${target} PUBLIC CUDA::cudart CUDA::cusolver)
  else()
    target_link_libraries(${target} PUBLIC memlane_emulator)
  endif()
endfunction()
