memlane_library(lessons
  SOURCES lesson.cpp library.cpp numbers.cpp recording.cpp script.cpp
  PUBLIC memlane::figure
  PRIVATE memlane::run fmt::fmt)
