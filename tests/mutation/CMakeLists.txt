add_test(NAME Mutation.SeededSample
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_mutants.py ${PROJECT_SOURCE_DIR}/tests/cases --sample 40
          --memlane ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/memlane)
set_tests_properties(Mutation.SeededSample PROPERTIES LABELS mutation ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
