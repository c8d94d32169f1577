add_subdirectory(memlane)
add_subdirectory(memlane-gui)
