memlane_test(figure SOURCES figure_test.cpp LINK memlane::lessons)
add_dependencies(figure_test lessons)
