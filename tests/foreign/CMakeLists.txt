memlane_test(foreign SOURCES full_disk_test.cpp limits_test.cpp opening_test.cpp
  LINK memlane::fuzzing memlane::workspace fmt::fmt)
target_compile_definitions(foreign_test PRIVATE RELEASED_TRACE="${PROJECT_SOURCE_DIR}/tests/trace/released/version-1.mlane"
  RELEASED_LESSON="${PROJECT_SOURCE_DIR}/tests/lessons/stored/version-1.mlesson")
add_dependencies(foreign_test memlane memlane-gui)
