memlane_library(window
  SOURCES
    cursor.cpp editor.cpp export_dialog.cpp finding_card.cpp inspector.cpp latest_job.cpp main_window.cpp memory_plot.cpp
    program_page.cpp project_folder.cpp run_options.cpp runner.cpp scene_view.cpp snippet.cpp source_pane.cpp style.cpp
    thread_bar.cpp timeline.cpp
  PUBLIC memlane::lessons memlane::present memlane::run Qt6::Widgets QCustomPlotQt6::QCustomPlotQt6 ${QSCINTILLA}
  PRIVATE memlane::report Qt6::Svg)
set_target_properties(memlane_window PROPERTIES AUTOMOC ON)

memlane_embed(memlane_window icons
  PATH_SUFFIXES bootstrap-icons/svg
  FILES
    arrow-repeat.svg check-circle-fill.svg exclamation-circle-fill.svg graph-up.svg pause-fill.svg play-fill.svg
    search.svg skip-end-fill.svg skip-start-fill.svg sliders.svg three-dots-vertical.svg)
qt_add_resources(memlane_window application PREFIX /application
  BASE ${PROJECT_SOURCE_DIR}/resources/desktop FILES ${PROJECT_SOURCE_DIR}/resources/desktop/memlane.svg)
