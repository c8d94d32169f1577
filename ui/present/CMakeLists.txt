memlane_library(present SOURCES presentation.cpp slide_view.cpp PUBLIC memlane::export Qt6::Widgets)
