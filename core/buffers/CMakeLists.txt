# Links no CUDA runtime: each program chooses NVIDIA's or the emulated one.
memlane_library(buffers SOURCES block.cpp buffer.cpp copy.cpp PUBLIC memlane::layout CUDA::toolkit)
