memlane_library(replay
  SOURCES builtin_types.cpp contents.cpp fields.cpp history.cpp index.cpp moment.cpp record_repair.cpp
    step_table.cpp type_repair.cpp
  PUBLIC memlane::records
  PRIVATE memlane::trace fmt::fmt)
