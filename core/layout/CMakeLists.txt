memlane_library(layout SOURCES region.cpp)
