memlane_library(device_memory
  SOURCES address_space.cpp arena.cpp block.cpp byte_set.cpp free_list.cpp mapping.cpp
  PUBLIC memlane::records)
