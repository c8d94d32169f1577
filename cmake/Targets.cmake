# memlane_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]): the static library memlane::NAME.
function(memlane_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(memlane_${name} STATIC ${arg_SOURCES})
  add_library(memlane::${name} ALIAS memlane_${name})
  target_include_directories(memlane_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(memlane_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# memlane_test(NAME SOURCES ... LINK ... [SUFFIX TEXT] [PROPERTIES ...]): the GoogleTest program NAME_test, labelled NAME.
# The suffix tells apart tests that are built twice.
function(memlane_test name)
  cmake_parse_arguments(arg "" "SUFFIX" "SOURCES;LINK;PROPERTIES" ${ARGN})
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${name}_test PRIVATE -O0)  # test code takes far longer to optimise than to run
  target_link_libraries(${name}_test PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_SUFFIX "${arg_SUFFIX}"
    PROPERTIES LABELS ${name} ${arg_PROPERTIES})
endfunction()

# memlane_benchmark(NAME (SOURCES ... [LINK ...] | SCRIPT FILE)): a program that `./run bench NAME` runs, with the built
# memlane on its PATH. It prints its own figures, and says so when it needs a GPU that is not there.
function(memlane_benchmark name)
  cmake_parse_arguments(arg "" "SCRIPT" "SOURCES;LINK" ${ARGN})
  set(folder ${PROJECT_BINARY_DIR}/benchmarks)
  if(arg_SCRIPT)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${arg_SCRIPT} ${folder}/${name} SYMBOLIC)
    return()
  endif()
  add_executable(${name}_benchmark ${arg_SOURCES})
  set_target_properties(${name}_benchmark PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
  target_include_directories(${name}_benchmark PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_benchmark PRIVATE ${arg_LINK})
endfunction()
