memlane_test(device_memory SOURCES address_space_test.cpp LINK memlane::device_memory)
