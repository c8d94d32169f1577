# The explanations are part of the library, so that every front end has them wherever it is installed.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/rules/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(explanations "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND explanations "{.name = \"${name}\", .explanation = R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/rule_explanations.inc CONTENT "@explanations@" @ONLY)

file(GLOB checks CONFIGURE_DEPENDS checks/*.cpp)
memlane_library(rules
  SOURCES catalog.cpp consequences.cpp diagnose.cpp finding.cpp ledger.cpp rule.cpp ${checks}
    evidence/inquiry.cpp evidence/kernel_access.cpp evidence/miscount.cpp evidence/origins.cpp evidence/scanning.cpp
    evidence/snippet.cpp evidence/source_text.cpp evidence/stream_races.cpp evidence/target.cpp
    evidence/wording.cpp
  PUBLIC memlane::replay
  PRIVATE memlane::ordering fmt::fmt)
target_include_directories(memlane_rules PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
