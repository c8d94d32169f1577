memlane_library(lab_messages SOURCES experiment.cpp mailbox.cpp PUBLIC memlane::records)

# What runs in memlane-lab.
memlane_library(lab_program
  SOURCES program/edited_copy.cpp program/kernel_runs.cpp program/round_trip.cpp program/serve.cpp
          program/upload_rates.cpp
  PUBLIC memlane::lab_messages
  PRIVATE memlane::buffers)
set_property(SOURCE program/edited_copy.cpp PROPERTY COMPILE_OPTIONS -g -O0)

# What drives it, from the command line or the window.
memlane_library(lab
  SOURCES lab.cpp lab_process.cpp lab_trace.cpp matrix_code.cpp mistakes.cpp placed_matrix.cpp saved_program.cpp
  PUBLIC memlane::lab_messages memlane::matrix memlane::run
  PRIVATE memlane::symbols fmt::fmt)
add_dependencies(memlane_lab memlane-lab-emulated memlane-lab-gpu)
set_property(SOURCE lab_process.cpp PROPERTY COMPILE_DEFINITIONS MEMLANE_CUDA_MAJOR="${CUDAToolkit_VERSION_MAJOR}")
