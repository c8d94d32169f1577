# memlane's own end of the recording.
memlane_library(process
  SOURCES child.cpp input_pipe.cpp record_source.cpp scrubber.cpp ${PROJECT_SOURCE_DIR}/core/run/process.cpp
  PUBLIC memlane::records
  PRIVATE memlane::ring)
