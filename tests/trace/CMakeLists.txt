memlane_test(trace SOURCES trace_file_test.cpp LINK memlane::trace)
