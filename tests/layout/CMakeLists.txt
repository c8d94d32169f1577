memlane_test(layout SOURCES layout_test.cpp LINK memlane::layout)
