cmake_minimum_required(VERSION 3.25)
project(memlane VERSION 0.1.0 DESCRIPTION "A visual debugger for CUDA host and device memory" LANGUAGES CXX)

include(cmake/Settings.cmake)
include(cmake/Targets.cmake)
include(cmake/Cuda.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(kernels)
add_subdirectory(app)
add_subdirectory(resources/lessons)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
