memlane_test(replay SOURCES history_test.cpp moment_test.cpp type_repair_test.cpp LINK memlane::replay memlane::trace)
