memlane_library(classroom
  SOURCES authoring.cpp gallery.cpp lessons_page.cpp player.cpp
  PUBLIC memlane::window)
