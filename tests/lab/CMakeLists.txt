memlane_test(lab SOURCES lab_test.cpp saved_program_test.cpp LINK memlane::lab memlane::rules memlane::workspace)
