find_package(nlohmann_json REQUIRED)
memlane_library(report
  SOURCES json.cpp outcome.cpp terminal.cpp text.cpp
  PUBLIC memlane::rules
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(memlane_report PRIVATE MEMLANE_VERSION="${PROJECT_VERSION}")
