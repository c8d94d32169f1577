# memlane's own end of the recording.
memlane_library(process
  SOURCES child.cpp chore.cpp input_pipe.cpp process_feed.cpp record_source.cpp scrubber.cpp users.cpp
          ${PROJECT_SOURCE_DIR}/core/run/process.cpp
  PUBLIC memlane::records
  PRIVATE memlane::ring)
