memlane_test(rules SOURCES explanations_test.cpp scenarios_test.cpp source_text_test.cpp
  LINK memlane::fuzzing memlane::report memlane::run)
target_compile_definitions(rules_test PRIVATE SCENARIOS="${CMAKE_CURRENT_SOURCE_DIR}/scenarios")
add_dependencies(rules_test memlane_emulator)
