# Each memlane_benchmark() here is run by `./run bench`.
memlane_benchmark(source-to-report SCRIPT source_to_report.sh)
memlane_benchmark(recording SCRIPT recording.sh)

memlane_benchmark(buffer-copies SOURCES buffer_copies.cpp LINK memlane::kernels_gpu)
memlane_benchmark(cupy-diagonal SCRIPT cupy_diagonal.py)
memlane_benchmark(diagonal LINK memlane::kernels_gpu)
memlane_cuda_sources(diagonal_benchmark gpu diagonal.cu)
memlane_benchmark(eigen SOURCES eigen.cpp LINK memlane::kernels_gpu)
memlane_benchmark(lab-round-trips SCRIPT lab_round_trips.sh)
memlane_benchmark(picture SOURCES picture.cpp LINK memlane::window fmt::fmt)
target_compile_definitions(picture_benchmark PRIVATE PROGRAM="${CMAKE_CURRENT_SOURCE_DIR}/picture.cu")
memlane_benchmark(lab-edits SOURCES lab_edits.cpp LINK memlane::lab memlane::scene)
memlane_benchmark(emulated-kernels SCRIPT emulated_kernels/compare.sh)
