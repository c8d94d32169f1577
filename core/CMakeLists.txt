add_subdirectory(layout)
add_subdirectory(trace)
