set(lane_loops
  checks/access_log.cpp checks/access_shape.cpp code/decoder.cpp code/lanes.cpp instructions/bit_operations.cpp
  instructions/comparisons.cpp instructions/conversions.cpp instructions/float_arithmetic.cpp
  instructions/float_values.cpp instructions/integer_arithmetic.cpp instructions/transfers.cpp
  instructions/warp_collectives.cpp)
set_source_files_properties(${lane_loops} PROPERTIES COMPILE_OPTIONS -O3)

find_package(Threads REQUIRED)
memlane_library(kernel
  SOURCES launch.cpp module.cpp ${lane_loops}
    checks/access_checker.cpp checks/bookkeeping.cpp checks/fault_log.cpp checks/race_detector.cpp checks/regions.cpp
    checks/taint_tracker.cpp checks/verdict.cpp
    code/linker.cpp code/optimizer.cpp code/storage_plan.cpp
    instructions/atomics.cpp instructions/control.cpp instructions/device_printf.cpp instructions/families.cpp
    instructions/half_floats.cpp instructions/memory_access.cpp instructions/special_registers.cpp
    instructions/synchronization.cpp instructions/system_calls.cpp instructions/texture_access.cpp
    run/barriers.cpp run/device_heap.cpp run/outcome.cpp run/rendezvous.cpp run/scheduler.cpp run/thread_block.cpp
    run/warp.cpp
  PUBLIC memlane::device_memory
  PRIVATE memlane::ptx Threads::Threads)
# Registers are read as whatever type an instruction names. The host's compiler must not fuse what the PTX keeps apart,
# and may vectorise square roots and selects only if it need not keep errno and the exception flags.
target_compile_options(memlane_kernel PRIVATE -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-trapping-math)
