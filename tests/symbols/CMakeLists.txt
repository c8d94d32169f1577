memlane_test(symbols SOURCES source_files_test.cpp names_test.cpp resolver_test.cpp LINK memlane::symbols memlane::workspace)
set_property(SOURCE resolver_test.cpp PROPERTY COMPILE_DEFINITIONS MEMLANE_SCOPES="${CMAKE_CURRENT_SOURCE_DIR}/scopes.cu")
