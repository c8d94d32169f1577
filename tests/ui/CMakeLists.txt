memlane_test(ui
  SOURCES application.cpp classroom_test.cpp export_test.cpp flaws.cpp geometry_test.cpp lab_page_test.cpp window_test.cpp
  LINK memlane::classroom memlane::fuzzing memlane::lab_page memlane::report memlane::window Qt6::Test
  PROPERTIES FIXTURES_REQUIRED case_traces)
target_compile_definitions(ui_test PRIVATE CASES="${PROJECT_SOURCE_DIR}/tests/cases" TRACES="${PROJECT_BINARY_DIR}/tests/traces")
add_dependencies(ui_test lessons memlane-gui)

# The tests above use Qt's offscreen platform; this repeats the window's on a real X server.
find_program(XVFB_RUN xvfb-run)
if(XVFB_RUN)
  add_test(NAME Window.UnderXvfb
    COMMAND ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1920x1080x24" $<TARGET_FILE:ui_test> --gtest_filter=Window.*)
  set_tests_properties(Window.UnderXvfb PROPERTIES LABELS ui ENVIRONMENT QT_QPA_PLATFORM=xcb FIXTURES_REQUIRED case_traces)
endif()
