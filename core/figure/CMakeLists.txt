memlane_library(figure
  SOURCES charts.cpp comparison.cpp deck.cpp figure.cpp finding_panel.cpp listing.cpp plain_text.cpp view.cpp
  PUBLIC memlane::scene
  PRIVATE fmt::fmt)
