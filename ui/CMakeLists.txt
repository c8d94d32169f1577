# memlane_embed(TARGET PREFIX PATH_SUFFIXES ... FILES ...): files that the distribution installs, as :/PREFIX/FILE.
function(memlane_embed target prefix)
  cmake_parse_arguments(arg "" "" "PATH_SUFFIXES;FILES" ${ARGN})
  foreach(name IN LISTS arg_FILES)
    string(MAKE_C_IDENTIFIER "MEMLANE_${name}" variable)
    find_file(${variable} ${name} PATHS /usr/share /usr/local/share PATH_SUFFIXES ${arg_PATH_SUFFIXES} REQUIRED)
    set_source_files_properties(${${variable}} PROPERTIES QT_RESOURCE_ALIAS ${name})
    list(APPEND files ${${variable}})
  endforeach()
  qt_add_resources(${target} ${prefix} PREFIX /${prefix} OPTIONS --no-compress FILES ${files})
endfunction()

add_subdirectory(paint)
add_subdirectory(window)
