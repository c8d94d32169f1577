find_package(GTest REQUIRED)
include(GoogleTest)

# The unit tests.
add_subdirectory(fuzz)
add_subdirectory(kernel)
add_subdirectory(layout)
add_subdirectory(matrix)
add_subdirectory(memory)
add_subdirectory(ptx)
add_subdirectory(replay)
add_subdirectory(report)
add_subdirectory(scene)
add_subdirectory(trace)

# The other folders run recorded programs, and the recorder cannot share one with AddressSanitizer. These files do not.
if(MEMLANE_SANITIZERS)
  memlane_test(parts
    SOURCES record/parts_test.cpp rules/source_text_test.cpp run/cache_test.cpp run/compiler_messages_test.cpp
            symbols/names_test.cpp symbols/source_files_test.cpp
    LINK memlane::build memlane::record_parts memlane::ring memlane::rules memlane::symbols)
  return()
endif()
add_subdirectory(benchmarks)
add_subdirectory(emulator)
add_subdirectory(run)
add_subdirectory(symbols)
add_subdirectory(record)
add_subdirectory(rules)
add_subdirectory(cases)
add_subdirectory(mutation)
add_subdirectory(buffers)
add_subdirectory(kernels)
add_subdirectory(lab)
add_subdirectory(ui)
add_subdirectory(lessons)
add_subdirectory(figure)
add_subdirectory(manual)
add_subdirectory(foreign)
