pkg_check_modules(DW REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
memlane_library(symbols
  SOURCES declarations.cpp elf_file.cpp expression.cpp file_text.cpp module.cpp names.cpp resolver.cpp source_files.cpp
          stacks.cpp type_table.cpp
  PUBLIC memlane::records
  PRIVATE PkgConfig::DW)
