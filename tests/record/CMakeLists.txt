# Sets `result` to the flags that build_flags.h lists under `name`, so that the subject is built as users' programs are.
function(read_build_flags name result)
  set(header ${PROJECT_SOURCE_DIR}/core/record/build_flags.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX MATCH "${name} = [^;]*" definition "${text}")
  string(REGEX MATCHALL "\"[^\"]*\"" flags "${definition}")
  string(REPLACE "\"" "" flags "${flags}")
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

read_build_flags(kHostCompilerFlags compilerFlags)
read_build_flags(kLinkerFlags linkerFlags)
list(TRANSFORM linkerFlags PREPEND LINKER:)

add_executable(record_subject subject/accesses.cpp subject/calls.cpp subject/endings.cpp subject/subject.cpp)
set_target_properties(record_subject PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(record_subject PRIVATE -O0 -g -w ${compilerFlags})
target_link_options(record_subject PRIVATE ${linkerFlags})
target_link_libraries(record_subject PRIVATE memlane::record)

memlane_test(record
  SOURCES capture_test.cpp ending_test.cpp host_access_test.cpp parts_test.cpp process_test.cpp recording.cpp
  LINK memlane::process memlane::record_parts memlane::ring)
add_dependencies(record_test record_subject)
target_compile_definitions(record_test PRIVATE
  RECORDER="$<TARGET_FILE:memlane_record>" SUBJECT="$<TARGET_FILE:record_subject>" READELF="${CMAKE_READELF}")
