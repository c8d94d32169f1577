# memlane records its own lessons, so that an installation plays them with no compiler. Their builds are cached by
# content: after a change to memlane or to a caption, a lesson is run again but not compiled again.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lessons)
file(MAKE_DIRECTORY ${folder})
file(GLOB stale ${folder}/*)

foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  set(lesson ${folder}/${stem}.mlesson)
  add_custom_command(OUTPUT ${lesson}
    COMMAND ${CMAKE_COMMAND} -E env XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache
            $<TARGET_FILE:memlane> lessons record ${source} -o ${lesson}
    DEPENDS ${source} memlane memlane_emulator memlane_record
    COMMENT "Recording the lesson ${stem}"
    VERBATIM)
  list(APPEND lessons ${lesson})
  list(REMOVE_ITEM stale ${lesson})
endforeach()

if(stale)
  file(REMOVE ${stale})
endif()
add_custom_target(lessons ALL DEPENDS ${lessons})
