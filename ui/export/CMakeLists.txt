pkg_check_modules(CGIF REQUIRED IMPORTED_TARGET cgif)

memlane_library(export
  SOURCES exporter.cpp film.cpp gif.cpp stills.cpp video.cpp web_page.cpp
  PUBLIC memlane::figure memlane::paint
  PRIVATE Qt6::Svg fmt::fmt PkgConfig::CGIF)
qt_add_resources(memlane_export player PREFIX /export BASE ${PROJECT_SOURCE_DIR}/resources/export
  FILES ${PROJECT_SOURCE_DIR}/resources/export/player.html)
