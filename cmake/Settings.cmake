option(BUILD_TESTING "Build the tests" ON)
option(MEMLANE_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")  # assertions stay on
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${MEMLANE_WARNINGS_AS_ERRORS})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")

# The build folder is laid out like an installation, so the programs find their parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/memlane)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

if(EXISTS ${PROJECT_SOURCE_DIR}/.toolkit AND NOT DEFINED CUDAToolkit_ROOT)
  set(CUDAToolkit_ROOT ${PROJECT_SOURCE_DIR}/.toolkit)  # where ./run puts one
endif()

find_package(Boost 1.81 REQUIRED)
# Told that 3.25 is required, CMake 3.25's module deprecates nvToolsExt, and fails on toolkits that no longer have it.
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit 12.4 REQUIRED)
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.25)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Gui PrintSupport Svg Test Widgets)
find_package(QCustomPlotQt6 REQUIRED)
find_library(QSCINTILLA qscintilla2_qt6 REQUIRED)
