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
read_build_flags(kInlineCheckFlags inlineFlags)

add_library(record_subject_base OBJECT subject/subject.cpp)
add_executable(record_subject subject/accesses.cpp subject/calls.cpp subject/endings.cpp)
add_executable(record_inline_subject subject/accesses.cpp)
target_compile_options(record_subject_base PRIVATE -O0 -g -w ${compilerFlags})
target_compile_options(record_subject PRIVATE -O0 -g -w ${compilerFlags})
target_compile_options(record_inline_subject PRIVATE -O0 -g -w ${compilerFlags} ${inlineFlags})
target_link_options(record_subject_base PUBLIC ${linkerFlags})
target_link_libraries(record_subject_base PUBLIC memlane::record)
foreach(subject record_subject record_inline_subject)
  set_target_properties(${subject} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${subject} PRIVATE record_subject_base)
endforeach()

# One library under the names of both the driver and a CUPTI newer than any real one, so that it is preferred to those.
set(mockToolkit ${CMAKE_CURRENT_BINARY_DIR}/toolkit)
add_library(record_mock_driver SHARED mock_gpu/mock_driver.cpp mock_gpu/mock_graphs.cpp mock_gpu/mock_library.cpp)
set_target_properties(record_mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${mockToolkit}/lib)
target_include_directories(record_mock_driver PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(record_mock_driver SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_INCLUDE_DIR})
target_compile_options(record_mock_driver PUBLIC -O0)
file(MAKE_DIRECTORY ${mockToolkit}/lib)
file(CREATE_LINK libcuda.so.1 ${mockToolkit}/lib/libcupti.so.99 SYMBOLIC)

add_executable(record_mock_program mock_gpu/mock_program.cpp)
set_target_properties(record_mock_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(record_mock_program PRIVATE record_mock_driver)
target_link_options(record_mock_program PRIVATE LINKER:--disable-new-dtags)  # comes before LD_LIBRARY_PATH

memlane_test(record
  SOURCES capture_test.cpp cupti_test.cpp ending_test.cpp host_access_test.cpp parts_test.cpp process_test.cpp
          recording.cpp
  LINK memlane::process memlane::record_parts memlane::ring)
add_dependencies(record_test memlane_cupti record_inline_subject record_mock_program record_subject)
target_compile_definitions(record_test PRIVATE
  RECORDER="$<TARGET_FILE:memlane_record>" SUBJECT="$<TARGET_FILE:record_subject>" READELF="${CMAKE_READELF}"
  CUPTI_FRONT_END="$<TARGET_FILE:memlane_cupti>" MOCK_PROGRAM="$<TARGET_FILE:record_mock_program>"
  INLINE_SUBJECT="$<TARGET_FILE:record_inline_subject>" MOCK_TOOLKIT="${mockToolkit}")

memlane_test(recorded_program SOURCES misbehaving_test.cpp program_test.cpp trace_limit_test.cpp
  LINK memlane::workspace memlane::report fmt::fmt)
add_dependencies(recorded_program_test memlane)
target_compile_definitions(recorded_program_test PRIVATE PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}")

add_test(NAME Gpu.RecordingDisturbsNothing COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu/undisturbed.sh $<TARGET_FILE:memlane>)
add_test(NAME Gpu.WiderInterfacesAreChecked COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu/interfaces.sh $<TARGET_FILE:memlane>)
add_test(NAME Gpu.KernelChecksDisturbNothing COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gpu/checked_kernels.sh $<TARGET_FILE:memlane>)
set_tests_properties(Gpu.KernelChecksDisturbNothing Gpu.RecordingDisturbsNothing Gpu.WiderInterfacesAreChecked
  PROPERTIES LABELS record SKIP_RETURN_CODE 77)
