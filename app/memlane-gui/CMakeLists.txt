find_package(CLI11 REQUIRED)

add_executable(memlane-gui main.cpp)
target_link_libraries(memlane-gui PRIVATE memlane::classroom memlane::lab_page memlane::report memlane::window CLI11::CLI11)
# Its own work is parsing a few arguments, and CLI11 takes long to optimise.
target_compile_options(memlane-gui PRIVATE -O0)
