memlane_test(scene SOURCES diagram_test.cpp parts_test.cpp LINK memlane::scene memlane::trace)
