add_subdirectory(memlane)
