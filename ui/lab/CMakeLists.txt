memlane_library(lab_page
  SOURCES copy_form.cpp experimenter.cpp form.cpp lab_page.cpp matrix_form.cpp plot_export.cpp plots.cpp trip_view.cpp
  PUBLIC memlane::lab memlane::window)
