memlane_library(workspace SOURCES workspace.cpp PUBLIC memlane::run)
target_compile_options(memlane_workspace PRIVATE -O0)

memlane_test(run
  SOURCES cache_test.cpp command_line_test.cpp compiler_messages_test.cpp flags_test.cpp installation_test.cpp
          project_test.cpp sources_test.cpp
  LINK memlane::workspace memlane::symbols)
add_dependencies(run_test memlane)
set_property(SOURCE installation_test.cpp
  PROPERTY COMPILE_DEFINITIONS MEMLANE_CMAKE="${CMAKE_COMMAND}" MEMLANE_BUILD="${PROJECT_BINARY_DIR}")
set_property(SOURCE command_line_test.cpp PROPERTY COMPILE_DEFINITIONS MEMLANE_MANUAL="${PROJECT_SOURCE_DIR}/docs/debugging.md")
