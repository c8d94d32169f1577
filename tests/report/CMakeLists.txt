find_package(nlohmann_json REQUIRED)
memlane_test(report SOURCES report_test.cpp LINK memlane::report memlane::trace nlohmann_json::nlohmann_json)
target_compile_definitions(report_test PRIVATE RELEASED_TRACES="${PROJECT_SOURCE_DIR}/tests/trace/released")
