find_package(GTest REQUIRED)
include(GoogleTest)
add_subdirectory(benchmarks)
add_subdirectory(layout)
