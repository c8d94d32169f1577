memlane_test(ptx SOURCES module_test.cpp passes_test.cpp LINK memlane::ptx)
