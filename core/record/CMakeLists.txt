memlane_library(ring SOURCES ring.cpp PUBLIC memlane::records)

set(digests "")
foreach(header ring.h ../trace/calls.h ../trace/program.h ../trace/raw_records.h ../trace/records.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/${header} digest)
  string(APPEND digests ${digest})
endforeach()
memlane_library(stamp SOURCES stamp.cpp)
target_compile_definitions(memlane_stamp PRIVATE MEMLANE_RECORDS_DIGEST="${digests}")

memlane_library(ordering SOURCES ordering.cpp PUBLIC memlane::records)

# The recorder's data structures, which take over nothing in a program and so can be tested in one.
memlane_library(record_parts
  SOURCES arena.cpp cuda_blocks.cpp footprint.cpp heap_table.cpp mapping.cpp range_set.cpp sampling.cpp shadow.cpp
  PUBLIC memlane::ordering)

add_library(memlane_record SHARED
  allocator.cpp annotations.cpp call_effects.cpp calls.cpp capture.cpp channel.cpp compiler_hooks.cpp crash.cpp executable.cpp
  gpu.cpp guarded.cpp heap_steps.cpp host_access.cpp privacy.cpp recorder.cpp session.cpp signals.cpp sites.cpp steps.cpp
  unwind.cpp unwritten.cpp)
add_library(memlane::record ALIAS memlane_record)
target_link_libraries(memlane_record PUBLIC memlane::records PRIVATE memlane::record_parts memlane::ring
  $<LINK_LIBRARY:WHOLE_ARCHIVE,memlane::stamp>)
set_target_properties(memlane_record PROPERTIES OUTPUT_NAME memlane-record LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(memlane_record memlane_record_parts PROPERTIES CXX_VISIBILITY_PRESET hidden)
# Moving a Range through a vector register stalls the processor, in code that runs for each malloc and free.
set_property(SOURCE allocator.cpp heap_steps.cpp heap_table.cpp host_access.cpp
  PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
# It brings its own C++ library, so that it fits any program, and binds at once, so that it works on a wrecked stack.
target_link_options(memlane_record PRIVATE -static-libstdc++
  LINKER:--as-needed,--gc-sections,--no-undefined,--exclude-libs=ALL,-z,now
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_subdirectory(cupti)
add_subdirectory(drain)
