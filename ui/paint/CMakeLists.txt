memlane_library(paint
  SOURCES fonts.cpp painter.cpp theme.cpp
  PUBLIC memlane::scene Qt6::Gui)

# Embedded, so that figures match on a server with no fonts.
memlane_embed(memlane_paint fonts
  PATH_SUFFIXES fonts/opentype/inter fonts/truetype/inter fonts/truetype/jetbrains-mono
  FILES Inter-Regular.otf Inter-SemiBold.otf JetBrainsMono-Regular.ttf JetBrainsMono-SemiBold.ttf)
