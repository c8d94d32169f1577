memlane_test(lessons SOURCES files_test.cpp replay_test.cpp script_test.cpp LINK memlane::lessons memlane::report)
target_compile_definitions(lessons_test PRIVATE
  SOURCES="${PROJECT_SOURCE_DIR}/resources/lessons" STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored")
add_dependencies(lessons_test lessons)

add_test(NAME Manual.TeachingAndExport
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/docs)
set_tests_properties(Manual.TeachingAndExport PROPERTIES LABELS lessons)
