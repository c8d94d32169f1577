# The record types and their encoding are headers alone, so the recorder can use them without zstd.
add_library(memlane_records INTERFACE)
add_library(memlane::records ALIAS memlane_records)
target_link_libraries(memlane_records INTERFACE memlane::layout Boost::headers)

pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
memlane_library(trace
  SOURCES format.cpp input_file.cpp output_file.cpp reader.cpp writer.cpp
  PUBLIC memlane::records
  PRIVATE PkgConfig::ZSTD PkgConfig::XXHASH)
