find_package(nlohmann_json REQUIRED)
memlane_test(cases SOURCES cases_test.cpp LINK memlane::report memlane::run memlane::trace nlohmann_json::nlohmann_json
  PROPERTIES FIXTURES_SETUP case_traces)
# The traces stay, for the tests of the picture.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests/traces)
target_compile_definitions(cases_test PRIVATE CASES="${CMAKE_CURRENT_SOURCE_DIR}" TRACES="${PROJECT_BINARY_DIR}/tests/traces")
add_dependencies(cases_test memlane_emulator)
