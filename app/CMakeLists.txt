add_subdirectory(memlane)
add_subdirectory(memlane-gui)
add_subdirectory(memlane-lab)
