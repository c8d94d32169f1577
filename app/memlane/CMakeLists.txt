find_package(CLI11 REQUIRED)

add_executable(memlane command_line.cpp doctor.cpp explain.cpp lab.cpp lessons.cpp main.cpp report.cpp run.cpp run_traces.cpp window.cpp)
target_link_libraries(memlane PRIVATE memlane::lab memlane::lessons memlane::run memlane::report memlane::rules CLI11::CLI11 fmt::fmt)
set_property(SOURCE command_line.cpp PROPERTY COMPILE_DEFINITIONS MEMLANE_VERSION="${PROJECT_VERSION}")
set_property(SOURCE command_line.cpp PROPERTY COMPILE_OPTIONS -O1)  # CLI11 takes long to optimise, and runs once
