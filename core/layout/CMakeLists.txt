memlane_library(layout SOURCES element.cpp layout.cpp region.cpp transfer.cpp)
